"""Round ranges to count some numbers in."""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np

MAX_BINS = 12
TAIL = 0.005  # the share at each end that may be slips of the pen, and so must not stretch the bins
SMALLEST = 1e-100  # of a spread that is worth dividing
WIDE = 100  # the ratio of the ends from which bins grow by a factor


def bins_for(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each bin's lowest and highest number, both of which are in it. The outer bins are open if they must be.

    Whole numbers get bins that do not touch, such as 1900 to 1909 and 1910 to 1919.
    """
    ordered = np.sort(numbers)
    tail = int(TAIL * len(ordered))
    low, high = float(ordered[tail]), float(ordered[-1 - tail])
    if math.isclose(low, high):
        low, high = float(ordered[0]), float(ordered[-1])
    if math.isclose(low, high, abs_tol=SMALLEST):
        return ordered[:1], ordered[-1:]
    is_whole = bool((ordered == ordered.round()).all()) and max(-low, high) < 2**52
    least = max(low, float(ordered[ordered > 0][0])) if high > 0 else 0.0
    is_wide = low >= 0 and high >= WIDE * least
    choices = _growing(least, high) if is_wide else _even(low, high, is_whole)
    edges = next(each for each in choices if len(each) <= MAX_BINS + 1)
    lows, highs = np.array(edges[:-1]), np.array(edges[1:]) - is_whole
    if len(lows) == 1:
        return ordered[:1], ordered[-1:]
    if ordered[0] < lows[0]:
        lows[0] = -math.inf
    if ordered[-1] > highs[-1]:
        highs[-1] = math.inf
    return lows, highs


def _even(low: float, high: float, is_whole: bool) -> Iterator[list[float]]:
    """Ever coarser edges."""
    finest = math.floor(math.log10((high - low) / MAX_BINS))
    for power in count(max(finest, 0) if is_whole else finest):
        for digit in (1, 2, 5):
            step = digit * 10.0**power
            last = math.floor(high / step) + 1 if is_whole else math.ceil(high / step)
            yield [float(f"{digit * at}e{power}") for at in range(math.floor(low / step), last + 1)]


def _growing(low: float, high: float) -> Iterator[list[float]]:
    first, last = math.floor(math.log10(low)), math.floor(math.log10(high)) + 1
    yield [float(f"{digit}e{power}") for power in range(first, last + 1) for digit in (1, 3)][:-1]
    for stride in count(1):
        yield [float(f"1e{power}") for power in range(first, last + stride, stride)]
