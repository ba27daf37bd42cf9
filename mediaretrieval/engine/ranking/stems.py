"""How often each item has each stem, which is kept so that BM25 can be worked out again without the texts."""

from collections.abc import Iterable, Sequence

from kxsite.engine.arrays import Strings
from kxsite.engine.text.bm25 import Field, KeywordIndex, count_stems
from mediaretrieval.engine.splice import Bags, rows_of


def stems_by_field(size: int, texts: Sequence[str], fields: Sequence[Field]) -> Bags:
    vocabulary, counts = count_stems(texts)
    return Bags(Strings.of(vocabulary), [rows_of(field.counts(size, counts)) for field in fields])


def stems_of_each(texts: Sequence[str]) -> Bags:
    vocabulary, counts = count_stems(texts)
    return Bags(Strings.of(vocabulary), [rows_of(counts)])


def keyword_index(stems: Bags, weights: Iterable[float] = (1.0,)) -> KeywordIndex:
    return KeywordIndex.of_counts(len(stems.fields[0]), stems.names, zip(stems.matrices(), weights, strict=True))
