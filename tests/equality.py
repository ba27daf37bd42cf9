"""Comparing what was updated with what is made from scratch."""

from dataclasses import fields, is_dataclass

import numpy as np


def assert_same(found, wanted, path=""):
    if is_dataclass(wanted):
        for part in fields(wanted):
            assert_same(getattr(found, part.name), getattr(wanted, part.name), f"{path}.{part.name}")
    elif isinstance(wanted, dict):
        assert_same(list(found.items()), list(wanted.items()), path)
    elif isinstance(wanted, list | tuple):
        for at, pair in enumerate(zip(found, wanted, strict=True)):
            assert_same(*pair, f"{path}.{at}")
    elif isinstance(wanted, np.ndarray):
        assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype), path
        # A product of matrices is rounded differently for a few rows and for many.
        assert np.allclose(found, wanted, atol=1e-5) if wanted.dtype.kind == "f" else (found == wanted).all(), path
    else:
        assert found == wanted, path
