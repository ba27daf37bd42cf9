"""How long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, float], None]


def between(progress: Progress, start: float, end: float) -> Progress:
    return lambda stage, done: progress(stage, start + (end - start) * done)
