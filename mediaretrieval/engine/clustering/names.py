"""Names for clusters: the few words that many of the members have, and few other items."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from kxsite.engine.text.lexicon import NOUN
from kxsite.engine.text.terms import MAX_COMPOUND_LENGTH, Terms
from kxsite.engine.text.words import folded, stems
from mediaretrieval.engine import vocabulary
from mediaretrieval.engine.clustering.items import Items

MAX_WORDS = 3
MAX_WORD_LENGTH = 60
# People chose their tags as names, and a thing names a picture better than what it does.
TAG_WEIGHT, NOUN_WEIGHT, OTHER_WEIGHT = 1.0, 0.7, 0.3
# What the model sees in a picture: a "heron", which is a "bird", by a "lake".
SEEN_WEIGHTS = SUBJECT_WEIGHT, BASIC_WEIGHT, SETTING_WEIGHT = 0.6, 0.4, 0.15
NEARLY_AS_GOOD = 0.7
# A word or a year, and no stray number or letter.
_TELLING = re.compile(r"[^\W\d_]{2}|[^\x00-\x7f]|^[A-Z]\W*$|\b(?:1[5-9]|20)\d\d\b")

Key = tuple[str, ...]  # stems, so that "dog" and "Dogs" are one word


class NameCandidates:
    """The tags and described things of each item, and what its picture is of."""

    def __init__(self, items: Items, top_terms: Terms) -> None:
        self.items, self.top_terms = items, top_terms
        self.key = cache(lambda text: tuple(stems(folded(text).split())))
        terms = top_terms.names.unpacked
        weights = [self._weight(term) for term in range(len(terms))]
        seen = [[]] * len(items.documents) if items.pictures is None else vocabulary.load().best(items.pictures)
        self.words: list[dict[Key, tuple[float, str]]] = [
            self._seen(seen[item])
            | {self.key(terms[term]): (weights[term], terms[term]) for term in top_terms.held[item].tolist()}
            | {self.key(tag): (TAG_WEIGHT, tag) for tag in document.tags}
            for item, document in enumerate(items.documents)
        ]
        self.document_frequency = Counter(key for words in self.words for key in words)

    def _seen(self, labels: list[vocabulary.Label]) -> dict[Key, tuple[float, str]]:
        if not labels:
            return {}
        subject = labels[0]
        words = [(SETTING_WEIGHT, label.word) for label in labels if label.heading != subject.heading]
        words += [(BASIC_WEIGHT, subject.basic), (SUBJECT_WEIGHT, subject.word)]
        return {self.key(word): (weight, word) for weight, word in words}

    def _weight(self, term: int) -> float:
        senses = self.top_terms.senses
        if not senses.sizes[term]:  # most likely a name
            return OTHER_WEIGHT if self.top_terms.names[term].isdigit() else NOUN_WEIGHT
        commonest = senses[term][senses.values_of(term).argmax()]
        return NOUN_WEIGHT if self.items.wordnet.parts[commonest] == NOUN else OTHER_WEIGHT

    def ranked(self, members: list[int]) -> Iterator[tuple[float, str]]:
        """The members' words, the most telling first, without those that repeat a part of a better one."""
        held: Counter[Key] = Counter()
        weight: dict[Key, float] = {}
        for member in members:
            held.update(self.words[member].keys())
            for key, (worth, _) in self.words[member].items():
                weight[key] = weight.get(key, 0) + worth
        # How many members have the word counts for more than how few others do.
        scores = {key: weight[key] * (held[key] / self.document_frequency[key]) ** 0.4 for key in held if key}
        outsiders = len(self.words) - len(members) + 1
        for key in scores:  # but a tag that the whole library has tells no cluster from another
            scores[key] *= 1 - ((self.document_frequency[key] - held[key]) / outsiders) ** 2
        said: set[str] = set()
        # What only one member has says nothing of the rest, so such a word is a last resort, and stands alone.
        # A setting only tells two clusters of one subject apart.
        settings = {key for key in scores if math.isclose(weight[key], SETTING_WEIGHT * held[key])}
        for key in sorted(scores, key=lambda key: (key in settings, held[key] == 1, -scores[key], key)):
            if said and held[key] == 1 < len(members):
                continue
            if said.isdisjoint(key) and _TELLING.search(word := self._spelling(key, members)):
                said.update(key)
                yield 0 if key in settings else scores[key], word

    def _spelling(self, key: Key, members: list[int]) -> str:
        uses = [(self.words[member][key], member) for member in members if key in self.words[member]]
        (weight, word), _ = Counter(use for use, _ in uses).most_common(1)[0]
        if weight in (TAG_WEIGHT, *SEEN_WEIGHTS):
            return word
        document = next(self.items.documents[member] for use, member in uses if use[1] == word)
        # A title's capitals say nothing of how a word is spelt, so it comes last.
        return _as_written(word, "\n".join([document.description, *document.blocks, document.title]))


def names(items: Items, top_terms: Terms, clusters: Sequence[np.ndarray]) -> list[str]:
    """A name for each cluster of positions; empty if nothing is known of them. Of two alike, the later says more."""
    candidates = NameCandidates(items, top_terms)
    taken: set[str] = set()
    found = []
    for members in clusters:
        found.append(_name(candidates.ranked(members.tolist()), taken))
        taken.add(found[-1].casefold())
    return found


def _name(ranked: Iterator[tuple[float, str]], taken: set[str]) -> str:
    chosen: list[str] = []
    best = 0.0
    for score, word in ranked:
        best = max(best, score)
        if score < NEARLY_AS_GOOD * best and " · ".join(chosen).casefold() not in taken:
            break
        chosen.append(word[:MAX_WORD_LENGTH])
        if len(chosen) == MAX_WORDS:
            break
    name = " · ".join(chosen)
    return name[0].upper() + name[1:] if chosen and chosen[0].islower() else name


def _as_written(term: str, text: str) -> str:
    """A folded term with the accents and capitals that it has in a text."""
    spans = [word.span() for word in re.finditer(r"[\w'’]+", text)]
    for length in range(1, MAX_COMPOUND_LENGTH + 1):
        for (start, _), (_, end) in zip(spans, spans[length - 1 :], strict=False):
            if folded(written := text[start:end]) == term:
                return written
    return term
