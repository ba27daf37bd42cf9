"""Context features for stacking: what the round before predicted of a passage's neighbours and containers."""

from collections.abc import Iterator

import numpy as np

from mediaretrieval.engine.baps.layout import Layout, near


def wording_context(layout: Layout, scores: np.ndarray) -> np.ndarray:
    """Columns from the linear model's scores."""
    total = scores.sum(axis=0)
    heading = _heading_above(layout)
    columns = [*scores, total, scores[0][heading], np.arange(len(total)) - heading]
    columns += [layout.mean_within(scores[0])[layout.ancestors[:, level]] for level in range(2)]
    columns += [scores[0][layout.starts[layout.ancestors[:, level]]] for level in range(3)]
    columns += [layout.mean_near(total, *span) for span in ((-3, -1), (1, 3))]
    columns += [layout.mean_by(layout.slots, total), total - np.average(total, weights=layout.sizes)]
    return np.array(columns, dtype=np.float32).T


def prediction_context(layout: Layout, probabilities: np.ndarray) -> np.ndarray:
    """Columns from each passage's probability of being content."""
    columns = [
        probabilities,
        *_neighbours(layout, probabilities),
        *_containers(layout, probabilities),
        *_main(layout, probabilities),
    ]
    return np.array(columns, dtype=np.float32).T


def _heading_above(layout: Layout) -> np.ndarray:
    return np.maximum.accumulate(np.where(layout.is_heading, np.arange(len(layout.sizes)), 0))


def _neighbours(layout: Layout, probabilities: np.ndarray) -> Iterator[np.ndarray]:
    for span in ((-1, -1), (1, 1), (-3, -1), (1, 3), (-10, -1), (1, 10)):
        yield layout.mean_near(probabilities, *span)
    yield near(probabilities, -2, 2)
    yield probabilities[_heading_above(layout)]
    for group in (layout.styles, layout.slots, layout.families, np.cumsum(layout.is_heading)):
        yield layout.mean_by(group, probabilities)


def _containers(layout: Layout, probabilities: np.ndarray) -> Iterator[np.ndarray]:
    mass = probabilities * layout.sizes
    means, shares = layout.mean_within(probabilities), layout.within(mass) / mass.sum()
    for level in range(4):
        yield means[layout.ancestors[:, level]]
        yield shares[layout.ancestors[:, level]]
    yield (np.cumsum(mass) - mass) / mass.sum()
    yield 1 - np.cumsum(mass) / mass.sum()
    for value in (mass.sum(), probabilities.max(), np.average(probabilities, weights=mass)):
        yield np.full(len(mass), value)


def _main(layout: Layout, probabilities: np.ndarray) -> Iterator[np.ndarray]:
    """Where a passage lies in relation to the one container, and the one stretch, that best hold the content."""
    gains = (probabilities - probabilities.max() / 2) * layout.sizes
    main = layout.within(gains).argmax()
    running = np.concatenate([[0], np.cumsum(gains)])
    # The stretch is the maximum-sum subarray, found from prefix sums.
    stop = (running - np.minimum.accumulate(running)).argmax()
    places = np.arange(len(gains))
    for first, last in ((layout.starts[main], layout.stops[main] - 1), (running[: stop + 1].argmin(), stop - 1)):
        yield np.minimum(places - first, last - places)
    is_main = layout.ancestors == main
    yield np.where(is_main.any(axis=1), is_main.argmax(axis=1), 99)
    yield np.full(len(gains), layout.within(probabilities * layout.sizes)[main] / (probabilities @ layout.sizes))
