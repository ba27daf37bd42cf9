"""How many threads torch uses for the small networks."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch

_SETTING = threading.Lock()  # or one search could save another's 1, and restore it for good


@contextmanager
def one_thread() -> Iterator[None]:
    """The layers are so small that threads spend longer waiting for each other than working."""
    with _SETTING:
        before = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(before)
