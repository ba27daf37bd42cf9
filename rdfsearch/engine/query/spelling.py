"""Correct typos, and names typed as one word or as two, to words that the dataset has."""

from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kxsite.engine.text import wordnet
from kxsite.engine.text.units import is_unit
from kxsite.engine.text.words import stems
from rdfsearch.engine.features.texts import EntityTexts
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.dimensions import GRADES
from rdfsearch.engine.query.tokens import is_function_word, word_spans

MIN_LENGTH = 4
LONG = 8  # letters, from which a word may have two typos
MAX_TRIED = 8
MIN_PART = 3  # letters in each half of a compound
# English words that are neither in WordNet, which has only open classes, nor of use to the grammar.
_GRAMMAR = frozenset("else himself others ours since themselves unless anybody somebody someone anyone".split())

Change = tuple[int, int, str]


def corrected(index: DatasetIndex, text: str) -> tuple[str, list[tuple[str, str]]]:
    """The text as it was meant, and each (typed, meant). A word of the dataset or of English is never a typo."""
    spans = word_spans(text)
    changes = _joined(index, text, spans)
    unknown, tried = 0, 0
    for word, start, end in spans:
        follows_number = text[:start].rstrip()[-1:].isdigit()
        if any(first <= start < last for first, last, _ in changes) or (follows_number and is_unit(word)):
            continue
        if len(word) < MIN_LENGTH or not word.isalpha() or is_function_word(word) or _is_in_data(index, word):
            continue
        is_english = is_english_word(word)
        if (tried := tried + (not is_english)) > MAX_TRIED:
            break
        if meant := _split(index, word, is_english) or (not is_english and _nearest(index, word)):
            changes.append((start, end, meant))
        unknown += not (meant or is_english)
    if unknown > 1 and 2 * unknown >= sum(len(word) >= MIN_LENGTH for word, _, _ in spans):
        return text, []  # it is another language, in which a near miss means nothing
    corrections = [(text[start:end], meant) for start, end, meant in sorted(changes)]
    for start, end, meant in sorted(changes, reverse=True):
        text = text[:start] + meant + text[end:]
    return text, corrections


def is_known(texts: EntityTexts, word: str) -> bool:
    return texts.keywords.document_frequency(word) > 0


def is_english_word(word: str) -> bool:
    return is_function_word(word) or word in _GRAMMAR or word in GRADES or bool(wordnet.load().all_senses(word))


def _is_in_data(index: DatasetIndex, word: str) -> bool:
    return is_known(index.texts, word) or bool(index.gazetteer.facets_with(stems([word])[0]))


def _joined(index: DatasetIndex, text: str, spans: list[tuple[str, int, int]]) -> list[Change]:
    """A king fisher is a kingfisher, unless the data has the two words together. A black bird is no blackbird."""
    changes: list[Change] = []
    keywords, lexicon = index.texts.keywords, wordnet.load()
    for (first, start, middle), (second, later, end) in pairwise(spans):
        is_pair = text[middle:later] in (" ", "-") and not (is_function_word(first) or is_function_word(second))
        if (
            is_pair
            and (not changes or changes[-1][1] <= start)
            and index.texts.spellings.find(first + second) is not None
        ):
            is_adjective = lexicon.parts[next(iter(senses))] == "a" if (senses := lexicon.all_senses(first)) else False
            if not is_adjective and not (keywords.scores(first) * keywords.scores(second)).any():
                changes.append((start, end, first + second))
    return changes


def _split(index: DatasetIndex, word: str, is_english: bool) -> str | None:
    """An English word is split only into a name. Any other is also split if that reveals a word of the data."""
    halves = [(word[:at], word[at:]) for at in range(MIN_PART, len(word) - MIN_PART + 1)]
    for first, second in halves:
        if _is_in_data(index, first) and _is_in_data(index, second):
            keywords = index.texts.keywords
            if index.texts.starting(f"{first} {second}", 1) or (
                not is_english and (keywords.scores(first) * keywords.scores(second)).any()
            ):
                return f"{first} {second}"
    return None


def _nearest(index: DatasetIndex, word: str) -> str | None:
    texts, max_typos = index.texts, 2 if len(word) >= LONG else 1
    vocabularies = texts.spellings.unpacked, index.gazetteer.spoken_words
    near = [
        found
        for words in vocabularies
        for found in process.extract(word, words, scorer=OSA.distance, score_cutoff=max_typos, limit=20)
    ]

    def unlikeliness(meant: str, distance: int) -> tuple[int, bool, bool, int]:
        # People drop, double and swap letters more often than they type a wrong one, and seldom miss the first.
        return distance, meant[0] != word[0], set(meant) != set(word), -texts.keywords.document_frequency(meant)

    return min(near, key=lambda found: unlikeliness(*found[:2]))[0] if near else None
