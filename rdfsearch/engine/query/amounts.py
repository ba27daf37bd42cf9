"""Amounts as people write them: "about nine kilos", "500 g to 2 kg", "heavier than 5 lb", "the 1920s"."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from text_to_num import text2num

from kxsite.engine.text import units
from rdfsearch.engine.query.dimensions import GRADES
from rdfsearch.engine.query.lookup import NUMBER, amount_in

_NUMBER_WORD = (
    "(?:zero|one|two|three|(?:four|six|seven|nine)(?:teen)?|five|eight(?:een|y)?|ten|eleven|twelve|(?:thir|fif)teen"
    r"|(?:twen|thir|for|fif|six|seven|nine)ty|hundred|thousand|million|billion)\b"
)
_LOOSE_NUMBERS = {"half a": 0.5, "half an": 0.5, "a dozen": 12, "a couple of": 2, "a": 1, "an": 1}
_LOOSE_NUMBERS |= {
    word: at for at, word in enumerate("first second third fourth fifth sixth seventh eighth ninth tenth".split(), 1)
}
_NUMBER = (
    rf"(?:{NUMBER})(?: (?:thousand|million|billion)\b)?"
    rf"|(?:a )?{_NUMBER_WORD}(?:[ -](?:(?<=hundred )and )?{_NUMBER_WORD}){{0,8}}"
    rf"|(?:{'|'.join(_LOOSE_NUMBERS)})\b"
)
_UNIT = r"(?:[^\W\d_]|[°%]){1,24}(?:/[^\W\d_]{1,12})?"
_COMPARATIVES = "|".join(word for word, grade in GRADES.items() if grade.degree == 1)
_LIMIT = (
    r"(?:(?P<most>under|below|up to|at most|before|until|<=?)|(?P<least>over|above|at least|after|since|>=?)"
    rf"|(?P<grade>{_COMPARATIVES}) than)(?: the)? ?"
)
_ROUGHLY = r"(?:about|around|roughly|approximately|approx\.?|nearly|almost|between|ca\.?|~) ?"
_START = rf"(?<![\w:.,/-])(?:{_LIMIT})?(?P<roughly>{_ROUGHLY})?"
_AMOUNT = re.compile(
    rf"{_START}(?P<low>{_NUMBER})(?: ?(?P<low_unit>{_UNIT})?? ?(?:[-–]|\b(?P<joint>to|and|or)\b) ?(?P<high>{_NUMBER}))?"
    rf"(?![\d:]|[.,]\d)(?P<tail>[ -]?(?P<unit>{_UNIT}))?(?P<open> or (?:more|less|so)\b)?",
    re.IGNORECASE,
)
_ORDINALS = "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first".split()
_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties".split()
_PERIOD = re.compile(
    rf"{_START}(?:(?P<part>early|mid|late)[ -])?"
    rf"(?:(?P<century>\d\d?(?=st|nd|rd|th)|{'|'.join(_ORDINALS)})\w{{0,2}}[ -]century"
    rf"|(?P<decade>(?:1\d|20)\d0|(?:(?<=the )|')[2-9]0)['’]?s|(?P<worded>{'|'.join(_DECADES)}))\b",
    re.IGNORECASE,
)
_PARTS = {"early": (0, 0.4), "mid": (0.3, 0.7), "late": (0.6, 1), "": (0, 1)}


@dataclass(frozen=True)
class Amount:
    start: int
    end: int
    low: float
    high: float
    unit: str = ""
    grade: str = ""  # the comparative in "heavier than 5 kg"
    may_be_years: bool = False
    is_bare: bool = False  # nothing but a number, which may as well be part of a name

    def opposite(self) -> "Amount":
        """Of one that is open at one end."""
        low, high = (self.high, math.inf) if math.isinf(self.low) else (-math.inf, self.low)
        return replace(self, low=low, high=high)


def amounts(text: str, is_unit: Callable[[str], bool]) -> Iterator[Amount]:
    """In their order."""
    position, period = 0, _PERIOD.search(text)
    while True:
        period = _PERIOD.search(text, position) if period and period.start() < position else period
        number = _AMOUNT.search(text, position)
        if period and (not number or period.start() <= number.end("low")):
            found: Amount | None = _period(period)
            position = period.end()
        elif number:
            found = _amount(number, is_unit)
            position = found.end if found else number.end("low")
        else:
            return
        if found:
            yield found


def _amount(match: re.Match[str], is_unit: Callable[[str], bool]) -> Amount | None:
    unit, low_unit = (match[name] if match[name] and is_unit(match[name]) else "" for name in ("unit", "low_unit"))
    low, high, end = _number(match["low"]), _number(match["high"] or match["low"]), match.end()
    is_range = not (match["low_unit"] and not low_unit) and (match["joint"] != "and" or bool(match["roughly"]))
    if match["high"] and (not is_range or (match["high"].lower() in _LOOSE_NUMBERS and not unit)):
        high, unit, end = low, low_unit, match.end("low_unit" if low_unit else "low")
    elif match["tail"] and not unit:
        end = match.start("tail")
    is_joined = match.string[end : end + 1].isalnum()  # "3D", "19th"
    is_article = match["low"].lower() in ("a", "an") and not (unit and (match["roughly"] or _is_limit(match)))
    if low is None or high is None or is_joined or is_article or (match["low"].lower() == "one" and not unit):
        return None
    if rule := units.conversion(low_unit, unit) if low_unit and unit else None:  # "500 g to 2 kg"
        low = low * rule[0] + rule[1]
    is_years = not unit and all(re.fullmatch(r"\d{4}", number) for number in (match["low"], match["high"] or "0000"))
    is_bare = not (unit or match["roughly"] or _is_limit(match))
    amount = Amount(match.start(), end, min(low, high), max(low, high), unit, may_be_years=is_years, is_bare=is_bare)
    ending = (match["open"] or "").lower() if end == match.end() else ""
    amount = replace(amount, high=math.inf) if "more" in ending else amount
    return _limited(replace(amount, low=-math.inf) if "less" in ending else amount, match)


def _period(match: re.Match[str]) -> Amount:
    if century := (match["century"] or "").lower():
        first, length = 100 * ((int(century) if century.isdigit() else _ORDINALS.index(century) + 15) - 1), 100
    elif match["worded"]:
        first, length = 1920 + 10 * _DECADES.index(match["worded"].lower()), 10
    else:
        first = int(match["decade"].lstrip("'"))
        first, length = first + 1900 * (first < 100), 100 if first % 100 == 0 and first < 2000 else 10
    start, stop = (round(first + share * length) for share in _PARTS[(match["part"] or "").lower()])
    return _limited(Amount(match.start(), match.end(), start, stop - 1, may_be_years=True), match)


def _is_limit(match: re.Match[str]) -> bool:
    return bool(match["most"] or match["least"] or match["grade"])


def _limited(amount: Amount, match: re.Match[str]) -> Amount:
    """Open at one end, if it follows a word such as "under"."""
    if not _is_limit(match):
        return amount
    grade, is_more = (match["grade"] or "").lower(), bool(match["least"])
    if grade:  # older than 1900 is before it
        is_more = GRADES[grade].is_more != (
            amount.may_be_years and any(each.of_years for each in GRADES[grade].dimensions)
        )
    if amount.may_be_years and (match["most"] or match["least"] or "").lower() in ("before", "after"):
        amount = replace(amount, low=amount.high + 1, high=amount.low - 1)
    return replace(amount, high=math.inf, grade=grade) if is_more else replace(amount, low=-math.inf, grade=grade)


def _number(written: str) -> float | None:
    written = written.lower()
    digits, _, scale = written.partition(" ")
    if written in _LOOSE_NUMBERS:
        return _LOOSE_NUMBERS[written]
    try:
        if bounds := amount_in(digits):
            return bounds[0] * (text2num(scale, "en") if scale else 1)
        return float(text2num(written.removeprefix("a "), "en"))
    except ValueError:  # "two three"
        return None
