"""The words that a dataset knows, and to which a query's typos are corrected."""

from kxsite.engine.text import spelling
from kxsite.engine.text.words import stems
from rdfsearch.engine.features.texts import EntityTexts
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.dimensions import GRADES
from rdfsearch.engine.query.tokens import is_function_word, word_spans


def corrected(index: DatasetIndex, text: str) -> tuple[str, spelling.Corrections]:
    return _Speller(index).corrected(text, word_spans(text))


def is_known(texts: EntityTexts, word: str) -> bool:
    return texts.keywords.document_frequency(word) > 0


def is_english_word(word: str) -> bool:
    return is_function_word(word) or word in GRADES or spelling.is_english_word(word)


class _Speller(spelling.Speller):
    def __init__(self, index: DatasetIndex) -> None:
        super().__init__(index.texts.keywords, index.texts.spellings, index.gazetteer.spoken_words)
        self.index = index

    def has(self, word: str) -> bool:
        return super().has(word) or bool(self.index.gazetteer.facets_with(stems([word])[0]))

    def is_function_word(self, word: str) -> bool:
        return is_function_word(word)

    def is_word(self, word: str) -> bool:
        return is_english_word(word)

    def starts_name(self, words: str) -> bool:
        return bool(self.index.texts.starting(words, 1))
