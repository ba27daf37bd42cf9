"""The paper's preprocessing: drop stop words, lemmatise and singularise."""

from functools import lru_cache

from nltk.stem.snowball import EnglishStemmer

from kxsite.engine.text import wordnet
from kxsite.engine.text.words import STOP_WORDS, without_stop_words

# NLTK's older Snowball rules differ from `words.stems` on a few words, and stored vocabularies hold these stems.
_STEMMER = EnglishStemmer()


def kept(found: list[str], preprocess: bool) -> list[str]:
    return without_stop_words(found) if preprocess else found


def token(word: str, preprocess: bool) -> str:
    return _base_form(word) if preprocess else word


@lru_cache(maxsize=1 << 15)
def synonyms(word: str) -> tuple[str, ...]:
    """Single words for a word's likely senses. A name has none: "Paris" is no "genus Paris"."""
    lexicon = wordnet.load()
    if word in STOP_WORDS or lexicon.is_name(word):
        return ()
    return tuple(other for other in lexicon.synonyms(word) if other.isalpha() and other not in STOP_WORDS)


@lru_cache(maxsize=1 << 15)
def alternatives(word: str) -> tuple[str, ...]:
    """A word's synonyms, and the words that it is a synonym of: "role" may be put as "office", though rarely back."""
    lexicon = wordnet.load()
    sharing = {lexicon.names[lemma] for sense in lexicon.all_senses(word) for lemma in lexicon.members[sense]}
    forms = set(lexicon.lemmas(word))
    return (*synonyms(word), *(other for other in sharing if other.isalpha() and forms.intersection(synonyms(other))))


@lru_cache(maxsize=1 << 17)
def _base_form(word: str) -> str:
    """WordNet knows that "geese" is "goose". The stemmer reaches the plurals of words that WordNet lacks."""
    return _STEMMER.stem(next(iter(wordnet.load().lemmas(word)), word))
