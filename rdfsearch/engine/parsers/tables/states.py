"""Cells that hold several states of a character without being a list: "1/3", "2&3" and "violet or yellow"."""

import re
from collections.abc import Collection, Iterable

from kxsite.engine.formats.csv_writer import Verbatim
from kxsite.engine.text.words import STOP_WORDS
from rdfsearch.engine.parsers import shares

_MAX_CODE = 20
_MAX_WORDS = 3  # of a state that no cell has by itself
_CODE = r"(?:1?\d|20)"
_SPAN = rf"{_CODE}(?: ?[-–] ?{_CODE})?"
_CODES = re.compile(rf"\(?{_SPAN}(?:(?: ?[,/&+;|] ?| (?:or|and) ){_SPAN}){{0,{_MAX_CODE}}}\)?")
_NO_DECIMAL = re.compile(r"\d ?[/&+|] ?\d|\d,\d+,\d|\b[01],? (?:or |and )?\d|\(\d+,")
_DECIMAL_OR_PAIR = re.compile(r"(\d+),(\d+)")

_EITHER = r",? (?:or|and/or|oder|ou|o|oppure|eller) "
_LOOSELY = r" ?& ?| (?:\+|to|bis|à) "
_BOTH = r",? (?:and|und|et|y) "
_JOINT = re.compile(f"(?i){_EITHER}|{_LOOSELY}|{_BOTH}|, ")
_ANY_JOINT = re.compile(f"(?i){_EITHER}|{_LOOSELY}|{_BOTH}")
_DEGREE = re.compile(r"pale|light|dark|deep|bright|dull|very|\w+(?:ly|ish)")
_IDIOM = re.compile(r"(?i)\b(?:more|less|fewer|so|not|without|mehr|weniger|plus|moins|m[aá]s|menos|ohne|sans)\b")


def codes_in(cell: str) -> list[str]:
    """The numbered states in "1,3", "2&3" or "1-3"; none if the cell holds anything else."""
    if isinstance(cell, Verbatim) or not _CODES.fullmatch(cell):
        return []
    spans = ([int(end) for end in re.findall(r"\d+", span)] for span in re.findall(r"\d+(?: ?[-–] ?\d+)?", cell))
    return [str(code) for ends in spans for code in range(min(ends), max(ends) + 1)]


def surely_codes(cells: Collection[str]) -> bool:
    """Whether some cell joins codes as no number is written. "3/5" and "4/5" alone are scores."""
    coded = [cell for cell in cells if codes_in(cell)]
    joined = [codes_in(cell) for cell in coded if _NO_DECIMAL.search(cell)]
    is_score = all("/" in cell for cell in coded) and len({codes[-1] for codes in joined}) == 1
    return bool(joined) and not is_score and all(len(set(codes)) == len(codes) for codes in joined)


def decimals_or_pairs(cells: Collection[str]) -> list[str]:
    """The cells such as "1,3", if each could be two states: those rise, and "2,0" and "2,2" do not."""
    found = [pair for cell in cells if (pair := _DECIMAL_OR_PAIR.fullmatch(cell))]
    return [pair[0] for pair in found] if all(codes_in(p[0]) and int(p[1]) < int(p[2]) for p in found) else []


def alternatives(values: Iterable[str], need_precedent: bool = False) -> dict[str, list[str]]:
    """The states in those of a column's values that join several by a word.

    Other cells show what a state is: "black and white" is two only where black and white each stand alone.
    """
    values = set(values)
    joined = {value for value in values if _ANY_JOINT.search(value)}
    alone = {_bare(value) for value in values - joined} if joined else set()
    found = {}
    for value in joined:
        parts = split_at_joints(value)
        if all(parts) and _are_states(value, list(map(_bare, parts)), alone, need_precedent):
            found[value] = parts
    return found


def split_at_joints(value: str) -> list[str]:
    """All the states that a value could be taken for."""
    return codes_in(value) or [part.strip() for part in _JOINT.split(value)]


def _bare(value: str) -> str:
    return (shares.bracketed(value) or shares.prefixed(value) or (value,))[0].casefold()


def _are_states(value: str, parts: list[str], alone: set[str], need_precedent: bool) -> bool:
    if alone.issuperset(parts):
        return True
    words = [part.split() for part in parts]
    if re.search(_BOTH, value) or _IDIOM.search(value) or re.search(r"[\d.]", "".join(parts)):
        return False
    if any(len(part) > _MAX_WORDS for part in words):
        return False
    if any(part.count("(") != part.count(")") for part in parts) or any(each[0] in STOP_WORDS for each in words):
        return False
    if not alone.isdisjoint(parts):
        return True
    # In "red or black spots" the first lacks its noun, and "Trick or Treat" is a title.
    lacks_noun = len(words[0]) < len(words[-1]) and " or " in value and not _DEGREE.fullmatch(words[-1][0])
    return value[1:].islower() and not (lacks_noun or need_precedent or re.search(_LOOSELY, value))
