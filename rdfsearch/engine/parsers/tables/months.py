"""Months and spans of months, as floras and faunas write them: Mar-May, (II-)III-V, Nov to Feb."""

import re
from collections import Counter
from collections.abc import Collection

from kxsite.engine.text.words import folded

_NAMES = [
    names.split()
    for names in (
        "January February March April May June July August September October November December",
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
        "januari februari maart april mei juni juli augustus september oktober november december",
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    )
]
ENGLISH_NAMES = _NAMES[0]
# By language: a name, folded, or its first letters → the month, from 0.
_SPELLINGS = [
    {folded(name)[:end]: month for month, name in enumerate(names) for end in range(3, len(name) + 1)}
    for names in _NAMES
]
_SPELLINGS[1]["mrz"] = _SPELLINGS[5]["mrt"] = 2
_NAMED = {spelling: month for spellings in _SPELLINGS for spelling, month in spellings.items()}
_ROMAN = {numeral: month for month, numeral in enumerate("i ii iii iv v vi vii viii ix x xi xii".split())}
_FIGURES = {f"{month + 1:0{width}}": month for month in range(12) for width in (1, 2)}
_MAX_LENGTH = 200
_TO = re.compile(r"(?i) ?[-–—] ?| (?:to|through|till|until|bis|à|a|tot|t/m) ")
_BETWEEN_SPANS = re.compile(r"(?i)[,;|/&+\n]| (?:and|or|und|oder|et|ou|y|e|en) ")
_ASIDE = re.compile(r"(?i)\([^()]*\)|\b(?:early|mid|late|from|anfang|mitte|ende|von|de|début|fin)\b-?")
_ALL_YEAR = re.compile(r"(?i)all (the )?year( round| long)?|year[- ]round|ganzjährig|toute l.année|todo el año")


def month_named(word: str) -> int | None:
    """From 1."""
    month = _NAMED.get(folded(word))
    return None if month is None else month + 1


def spans_in(cell: str, numerals: bool = False) -> list[list[int]]:
    """The months of each of a cell's spans, from 0; none if it holds anything else. A span may pass the new year."""
    if len(cell) > _MAX_LENGTH:
        return []
    if _ALL_YEAR.fullmatch(cell):
        return [list(range(12))]
    spans = []
    for span in _BETWEEN_SPANS.split(_ASIDE.sub("", cell)):
        ends = [_month(folded(end), numerals) for end in _TO.split(span.strip())]
        if len(ends) > 2 or ends[0] is None or ends[-1] is None:
            return []
        spans.append([(ends[0] + step) % 12 for step in range((ends[-1] - ends[0]) % 12 + 1)])
    return spans


def names_for(cells: Collection[str]) -> list[str]:
    """The months' names in the language that most of the cells' words are in."""
    words = Counter(word for cell in cells for word in folded(cell).split())
    uses = [sum(count for word, count in words.items() if word in spellings) for spellings in _SPELLINGS]
    return _NAMES[uses.index(max(uses))]


def _month(word: str, numerals: bool) -> int | None:
    return _NAMED.get(word, _ROMAN.get(word, _FIGURES.get(word)) if numerals else None)
