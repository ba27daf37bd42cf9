"""Correct typos to words that the dataset has."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kxsite.engine.text.lexicon import WordNet
from kxsite.engine.text.query import NEGATIONS
from kxsite.engine.text.units import is_unit
from kxsite.engine.text.words import STOP_WORDS
from rdfsearch.engine.features.texts import EntityTexts
from rdfsearch.engine.query.tokens import tokens

MIN_LENGTH = 4
LONG = 8  # letters, from which a word may have two typos
MAX_TRIED = 8
# English words that WordNet, which has only nouns, verbs, adjectives and adverbs, lacks.
_GRAMMAR = frozenset(
    "against although among because could either else every everything him himself itself might must others ours "
    "shall should since something such themselves though toward towards unless until upon whereas whether whom would "
    "anything cannot dont cant during without within between through around".split()
)


def corrected(texts: EntityTexts, wordnet: WordNet, text: str) -> tuple[str, list[tuple[str, str]]]:
    """The text with its typos corrected, and each (typed, meant). A word of the dataset or of English is never one."""
    unknown = [token for token in tokens(text) if _may_be_typo(texts, wordnet, token.word)][:MAX_TRIED]
    corrections = []
    for token in reversed(unknown):
        follows_number = text[: token.start].rstrip()[-1:].isdigit()
        if not (follows_number and is_unit(token.word)) and (meant := _nearest(texts, token.word)):
            corrections.append((text[token.start : token.end], meant))
            text = text[: token.start] + meant + text[token.end :]
    return text, corrections[::-1]


def is_known(texts: EntityTexts, word: str) -> bool:
    return texts.keywords.document_frequency(word) > 0


def _may_be_typo(texts: EntityTexts, wordnet: WordNet, word: str) -> bool:
    if len(word) < MIN_LENGTH or not word.isalpha() or word in STOP_WORDS or word in NEGATIONS or word in _GRAMMAR:
        return False
    return not is_known(texts, word) and not wordnet.all_senses(word)


def _nearest(texts: EntityTexts, word: str) -> str | None:
    max_typos = 2 if len(word) >= LONG else 1
    near = process.extract(word, texts.spellings.unpacked, scorer=OSA.distance, score_cutoff=max_typos, limit=20)

    def unlikeliness(meant: str, distance: int) -> tuple[int, bool, bool, int]:
        # People drop, double and swap letters more often than they type a wrong one, and seldom miss the first.
        return distance, meant[0] != word[0], set(meant) != set(word), -texts.keywords.document_frequency(meant)

    return min(near, key=lambda found: unlikeliness(*found[:2]))[0] if near else None
