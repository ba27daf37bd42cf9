import math

import numpy as np
import pytest

from kxsite.engine.text.bm25 import Field, KeywordIndex
from kxsite.engine.text.words import content_words, words


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Darwin’s FINCH", ["darwins", "finch"]),
        ("He\u0301ron Straße Tromsø", ["heron", "strasse", "tromso"]),
        ("MUS:ent:42", ["mus", "ent", "42"]),
        ("緑茶 tea", ["緑", "茶", "tea"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
    ],
)
def test_words_are_folded(text, found):
    assert words(text) == found


def test_stop_words_are_dropped_unless_they_are_all_there_is():
    assert (content_words("the bill of a duck"), content_words("The Who")) == (["bill", "duck"], ["the", "who"])


def test_one_field_scores_as_bm25():
    index = KeywordIndex.of(3, ["owls and owl", "barn", "barn owl"], [Field(np.arange(3), np.arange(3), 1.0)])
    idf = math.log(1 + 1.5 / 2.5)
    expected = [idf * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 2)), 0, idf]
    assert index.scores("owl").tolist() == pytest.approx(expected)
    assert index.words_in(1, "barns owl") == ["barns"]
