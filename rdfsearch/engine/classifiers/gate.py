"""The one test that a model must pass, on held-back queries, before it answers in place of another."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the admin imports this file, and numpy would slow down every command's start
    import numpy as np

CLEAR_GAIN = 3  # standard errors; the best of several challengers is often two ahead by luck
MIN_QUERIES = CLEAR_GAIN**2 + 1  # fewer cannot pass, however much each of them gains
ROUNDING = 1e-9


def is_clear(gains: "np.ndarray") -> bool:
    """Whether a challenger's gains on independent queries are more than luck.

    This is a paired sign-flip test. If each gain could as well have been a loss, their sum has the standard error
    √Σg². Unlike a t-test, it is not impressed by a handful of queries that all gain the same.
    """
    return bool(gains.sum() > CLEAR_GAIN * (gains @ gains) ** 0.5 + ROUNDING)
