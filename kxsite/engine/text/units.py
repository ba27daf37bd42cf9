"""Units of measurement as people and vocabularies write them."""

import re
import threading
from functools import cache, lru_cache
from typing import Any

# UN/CEFACT codes (schema.org) and QUDT names, and spellings that pint reads as something else or not at all.
_SPELLINGS = {
    "KGM": "kg", "GRM": "g", "MGM": "mg", "TNE": "tonne", "LBR": "lb", "ONZ": "oz", "MTR": "m", "CMT": "cm",
    "MMT": "mm", "KMT": "km", "INH": "inch", "FOT": "ft", "LTR": "l", "MLT": "ml", "SEC": "s", "MIN": "min",
    "HUR": "h", "DAY": "day", "ANN": "year", "CEL": "°C", "FAH": "°F",
    "KiloGM": "kg", "GM": "g", "MilliGM": "mg", "M": "m", "CentiM": "cm", "MilliM": "mm", "KiloM": "km",
    "MilliL": "ml", "HR": "h", "YR": "year", "DEG_C": "°C", "DEG_F": "°F",
    "y": "year", "yrs": "year", "kilo": "kg", "kilos": "kg", "ton": "tonne", "tons": "tonne", "kph": "km/h",
    "gr": "g", "grs": "g", "gm": "g", "gms": "g", "kgs": "kg", "cms": "cm",
    "C": "°C", "F": "°F", "KG": "kg", "Kg": "kg", "G": "g", "CM": "cm", "MM": "mm", "KM": "km", "Km": "km",
}  # fmt: skip
_EVERYDAY = ("kg", "m", "s", "°C", "m**2", "l", "m/s", "J", "W", "Hz", "V")
_THINGS = frozenset("point pica cup hand rod link chain grain stone bag barrel slug pinch shake dot pixel".split())
_UNIT = re.compile(r"(?:[^\W\d]|[°%]){1,24}[23]?(?:/[^\W\d]{1,12})?")
_ONE_REGISTRY = threading.Lock()


def is_unit(text: str) -> bool:
    return _unit(text) is not None


def is_everyday_unit(text: str) -> bool:
    """In a sentence, "points", "bars" and "cups" are more often things."""
    unit = _unit(text)
    return (
        unit is not None
        and (text in ("%", "percent") or any(map(unit.is_compatible_with, _EVERYDAY)))
        and text.lower().removesuffix("s") not in _THINGS
    )


def symbol(text: str) -> str:
    """A unit's short form, or the text itself where it names none that is known."""
    unit = _unit(text)
    if unit is None:
        return text
    return "years" if unit == _unit("year") else f"{unit:~P}"


def conversion(source: str, target: str) -> tuple[float, float] | None:
    """The factor and offset that turn one unit into another, if they measure the same thing."""
    if source == target:
        return 1.0, 0.0
    given, wanted = _unit(source), _unit(target)
    if given is None or wanted is None or not given.is_compatible_with(wanted):
        return None
    offset = _registry().convert(0.0, given, wanted)
    return _registry().convert(1.0, given, wanted) - offset, offset


@lru_cache(maxsize=4096)
def _unit(text: str) -> Any:
    spelling = _SPELLINGS.get(text, text)
    if not _UNIT.fullmatch(spelling):  # pint would evaluate any expression
        return None
    import pint

    for candidate in (spelling, spelling.lower()):
        try:
            return _registry().Unit(re.sub(r"([23])(?=/|$)", r"**\1", candidate))
        except (pint.PintError, ValueError):
            continue
    return None


def _registry() -> Any:
    with _ONE_REGISTRY:  # `cache` alone lets two threads make one each, and pint refuses to compare their units
        return _new_registry()


@cache
def _new_registry() -> Any:
    import pint  # with its registry, half a second that data without units should not pay

    return pint.UnitRegistry()
