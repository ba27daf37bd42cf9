"""Correct typos, and names typed as one word or as two, to words that a collection has."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kxsite.engine.arrays import Strings
from kxsite.engine.text import wordnet
from kxsite.engine.text.bm25 import KeywordIndex
from kxsite.engine.text.query import NEGATIONS
from kxsite.engine.text.terms import FUNCTION_WORDS
from kxsite.engine.text.units import is_unit

MIN_LENGTH = 4
LONG = 8  # letters, from which a word may have two typos
MAX_TRIED = 8
MIN_PART = 3  # letters in each half of a compound
CORRECTED_SHARE = 0.9  # of a query's coverage, since another collection may have the words as typed
# More English words that are not in WordNet, which has only open classes.
_GRAMMAR = frozenset(
    "although amid amongst anybody anyone anything because beneath cannot couldnt didnt dont else everybody everyone "
    "everything hasnt havent hers herself himself itself myself onto others ought ours ourselves shall since somebody "
    "someone something thats theirs themselves theyre unless until versus wasnt werent whenever whereas whereby "
    "wherein whether whichever whilst whoever whom wouldnt yours yourself".split()
)

Span = tuple[str, int, int]  # a folded word, and where it starts and ends
Change = tuple[int, int, str]
Corrections = list[tuple[str, str]]  # what was typed, and what was meant


def is_english_word(word: str) -> bool:
    return word in FUNCTION_WORDS or word in NEGATIONS or word in _GRAMMAR or bool(wordnet.load().all_senses(word))


@dataclass
class Speller:
    """Each app has a subclass, which says what else its collections know."""

    keywords: KeywordIndex
    spellings: Strings  # the collection's words, sorted
    other_words: Sequence[str]  # that a search understands though no text has them

    def has(self, word: str) -> bool:
        return self.keywords.document_frequency(word) > 0

    def is_function_word(self, word: str) -> bool:
        return word in FUNCTION_WORDS or word in NEGATIONS

    def is_word(self, word: str) -> bool:
        return is_english_word(word)

    def starts_name(self, words: str) -> bool:
        return False

    def corrected(self, text: str, spans: list[Span]) -> tuple[str, Corrections]:
        """The text as it was meant, as far as these words go. A word of the collection or of English is no typo."""
        changes = self._joined(text, spans)
        unknown, tried = 0, 0
        for word, start, end in spans:
            follows_number = text[:start].rstrip()[-1:].isdigit()
            if any(first <= start < last for first, last, _ in changes) or (follows_number and is_unit(word)):
                continue
            if len(word) < MIN_LENGTH or not word.isalpha() or self.is_function_word(word) or self.has(word):
                continue
            is_english = self.is_word(word)
            if (tried := tried + (not is_english)) > MAX_TRIED:
                break
            if meant := self._split(word, is_english) or (not is_english and self._nearest(word)):
                changes.append((start, end, meant))
            unknown += not (meant or is_english)
        if unknown > 1 and 2 * unknown >= sum(len(word) >= MIN_LENGTH for word, _, _ in spans):
            return text, []  # it is another language, in which a near miss means nothing
        corrections = [(text[start:end], meant) for start, end, meant in sorted(changes)]
        for start, end, meant in sorted(changes, reverse=True):
            text = text[:start] + meant + text[end:]
        return text, corrections

    def _joined(self, text: str, spans: list[Span]) -> list[Change]:
        """A king fisher is a kingfisher, unless some text has both words. A black bird is no blackbird."""
        changes: list[Change] = []
        lexicon = wordnet.load()
        for (first, start, middle), (second, later, end) in pairwise(spans):
            is_pair = text[middle:later] in (" ", "-") and not any(map(self.is_function_word, (first, second)))
            is_free = not changes or changes[-1][1] <= start
            if is_pair and is_free and self.spellings.find(first + second) is not None and self.has(first + second):
                senses = lexicon.all_senses(first)
                is_adjective = bool(senses) and lexicon.parts[next(iter(senses))] == "a"
                if not is_adjective and not self._share_a_text(first, second):
                    changes.append((start, end, first + second))
        return changes

    def _split(self, word: str, is_english: bool) -> str | None:
        """An English word is split only into a name. Any other is also split if some text has both halves."""
        for at in range(MIN_PART, len(word) - MIN_PART + 1):
            first, second = word[:at], word[at:]
            if not (self.has(first) and self.has(second)):
                continue
            if self.starts_name(f"{first} {second}") or (not is_english and self._share_a_text(first, second)):
                return f"{first} {second}"
        return None

    def _share_a_text(self, first: str, second: str) -> bool:
        return bool((self.keywords.scores(first) * self.keywords.scores(second)).any())

    def _nearest(self, word: str) -> str | None:
        def near(words: Sequence[str]) -> list[tuple[str, float]]:
            max_typos = 2 if len(word) >= LONG else 1
            found = process.extract(word, words, scorer=OSA.distance, score_cutoff=max_typos, limit=20)
            return [(meant, distance) for meant, distance, _ in found]

        def unlikeliness(meant: str, distance: float) -> tuple[float, ...]:
            # People drop, double and swap letters more often than they type a wrong one, and seldom miss the first.
            wrong, dropped = set(word) - set(meant), set(meant) - set(word)
            in_collection, in_english = self.keywords.document_frequency(meant), wordnet.load().commonness(meant)
            return distance, meant[0] != word[0], bool(wrong), bool(dropped), -in_collection, -in_english

        found = [each for each in near(self.spellings.unpacked) if self.has(each[0])] + near(self.other_words)
        return min(found, key=lambda each: unlikeliness(*each))[0] if found else None
