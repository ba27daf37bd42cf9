"""Pages with their true main text, and the labels that this gives their passages."""

import json
import re
import tarfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from mediaretrieval.engine.baps.layout import near

SHINGLE = 4


class CorpusError(Exception):
    pass


@dataclass(frozen=True)
class KnownPage:
    html: bytes
    text: str
    site: str
    page_type: str


def read_corpus(archive: Path) -> list[KnownPage]:
    """A tar of NAME.html files and a truth.json of {NAME: {"text", "site", "page_type"}}."""
    try:
        with tarfile.open(archive) as tar:
            files = {PurePosixPath(entry.name).name: file.read() for entry in tar if (file := tar.extractfile(entry))}
        return [
            KnownPage(files[f"{name}.html"], known["text"], known.get("site", name), known.get("page_type", "page"))
            for name, known in sorted(json.loads(files["truth.json"]).items())
        ]
    except KeyError as error:
        raise CorpusError(f"{archive} lacks {error}.") from error
    except (OSError, EOFError, tarfile.TarError, ValueError) as error:
        raise CorpusError(f"{archive} could not be read: {error}") from error


def tokens(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def shingles(words: list[str]) -> list[tuple[str, ...]]:
    return [tuple(words[start : start + SHINGLE]) for start in range(max(len(words) - SHINGLE + 1, bool(words)))]


def label(texts: list[str], truth: str) -> np.ndarray:
    """The share of each passage that is in the true text."""
    passages = [tokens(text.lower()) for text in texts]
    true_words = tokens(truth.lower())
    wanted = Counter(shingles(true_words))
    lines = Counter(tuple(tokens(line)) for line in truth.lower().splitlines())
    # Shingles run across passages, so that a short heading is found by the words beside it.
    stream = [word for words in passages for word in words]
    hits = np.zeros(len(stream))
    found = [shingle in wanted for shingle in shingles(stream)]
    hits[: len(found)] = found
    covered = near(hits, 1 - SHINGLE, 0) > 0
    stops = np.cumsum([len(words) for words in passages])
    shares, support = np.zeros(len(texts)), np.zeros(len(texts))
    copies = defaultdict(list)
    for place, (words, stop) in enumerate(zip(passages, stops, strict=True)):
        if words:
            shares[place] = 1 if tuple(words) in lines else covered[stop - len(words) : stop].mean()
            support[place] = hits[max(stop - len(words) - SHINGLE, 0) : stop + 1].sum()
            copies[tuple(words)].append(place)
    # Of a repeated paragraph the first copy is meant. Of a heading, which a menu may repeat, the one that fits in.
    spaced = f" {'  '.join(true_words)} "
    for copy, places in copies.items():
        if len(places) > 1:
            meant = lines[copy] or max(spaced.count(f" {'  '.join(copy)} "), 1)
            ranked = places if len(copy) > 3 * SHINGLE else sorted(places, key=lambda place: -support[place])
            shares[ranked[meant:]] = 0
    return shares
