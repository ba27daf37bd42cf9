"""The few lines of a page that show why it was found, with the places of the words that matched."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

from kxsite.engine.text.words import spans, stems, words
from mediaretrieval.engine.documents import SENTENCE_END

LENGTH = 280  # characters
LEAD = 100  # the most that is shown before the first match

Span = tuple[int, int]


@dataclass(frozen=True)
class Snippet:
    text: str  # plain text, with an ellipsis where a sentence is cut
    highlights: list[Span]  # start and end in `text`, in order and apart

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The text in runs, each with whether it is highlighted."""
        edges = [0, *(edge for span in self.highlights for edge in span), len(self.text)]
        runs = [(self.text[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1)]
        return [run for run in runs if run[0]]


@dataclass(frozen=True)
class _Mark:
    start: int
    end: int
    matched: str  # a stem or a phrase
    is_phrase: bool = False


def snippet(text: str, sought: Collection[str], phrases: Sequence[str] = ()) -> Snippet:
    """The part of a text that has most of these folded words, in any inflection, and folded phrases."""
    marks = _marks(text, sought, phrases)
    windows = [_window(text, mark.start) for mark in marks] or [_window(text, 0)]
    start, end = max(dict.fromkeys(windows), key=lambda window: _worth(_within(marks, *window)))
    opening = "… " if start and not _begins_sentence(text, start) else ""
    closing = " …" if text[end:].strip() else ""
    shift = len(opening) - start
    highlights = _united([(mark.start + shift, mark.end + shift) for mark in _within(marks, start, end)])
    return Snippet(opening + re.sub(r"\s", " ", text[start:end]).rstrip() + closing, highlights)


def _marks(text: str, sought: Collection[str], phrases: Sequence[str]) -> list[_Mark]:
    placed = [(word, start, end, stem) for start, end in spans(text) for word, stem in _stemmed(text[start:end])]
    wanted = set(stems(list(sought)))
    marks = [_Mark(start, end, stem) for _, start, end, stem in placed if stem in wanted]
    for phrase in phrases:
        parts, running = phrase.split(), [word for word, *_ in placed]
        starts = (at for at in range(len(running)) if running[at : at + len(parts)] == parts)
        marks += [_Mark(placed[at][1], placed[at + len(parts) - 1][2], phrase, True) for at in starts]
    return sorted(marks, key=lambda mark: mark.start)


@lru_cache(4096)  # a list of results has thousands of words, most of them the same few
def _stemmed(written: str) -> list[tuple[str, str]]:
    found = words(written)
    return list(zip(found, stems(found), strict=True))


def _window(text: str, match: int) -> Span:
    """From the start of the match's sentence if that is near, and between words where the text has spaces."""
    earliest = max(match - LEAD, 0)
    sentences = [found.end() for found in SENTENCE_END.finditer(text, earliest, match)]
    start = sentences[-1] if sentences else earliest and max(text.find(" ", earliest, match) + 1, earliest)
    if len(text) <= start + LENGTH:
        return start, len(text)
    space = text.rfind(" ", start + LENGTH - LEAD, start + LENGTH)
    return start, space if space > 0 else start + LENGTH


def _begins_sentence(text: str, start: int) -> bool:
    return any(found.end() == start for found in SENTENCE_END.finditer(text, max(start - LEAD, 0), start))


def _within(marks: list[_Mark], start: int, end: int) -> list[_Mark]:
    """A phrase that runs past the end is marked as far as it is shown."""
    inside = (mark for mark in marks if start <= mark.start < end)
    return [_Mark(mark.start, min(mark.end, end), mark.matched, mark.is_phrase) for mark in inside]


def _worth(marks: list[_Mark]) -> tuple[int, int]:
    return len({mark.matched for mark in marks if mark.is_phrase}), len({mark.matched for mark in marks})


def _united(highlights: list[Span]) -> list[Span]:
    united: list[Span] = []
    for start, end in highlights:
        if united and start <= united[-1][1]:
            united[-1] = united[-1][0], max(end, united[-1][1])
        else:
            united.append((start, end))
    return united
