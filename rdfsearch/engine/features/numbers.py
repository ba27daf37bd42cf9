"""Literals as numbers, and the scale on which two numbers are near each other."""

import math
import re
from dataclasses import dataclass

import numpy as np

from rdfsearch.engine.graph.terms import datatype_of, text_of

DATE_TYPES = ("date", "dateTime", "dateTimeStamp", "gYear", "gYearMonth")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
YEAR_PATTERN = "^((-[0-9]{4,9})|.*?([0-9]{4,9})).*$"  # museums put "ca. 1920" in date fields; SPARQL shares this
WITH_UNIT_PATTERN = "^(-?[0-9]{1,15}([.][0-9]+)?) ?([A-Za-zµ°%][A-Za-z/²³]*)$"
BRACKETED_UNIT = re.compile(r" ?\(([^()]+)\)$")  # as in "Body mass (g)"
_PLAIN_DATE = re.compile(r"\d{4}-\d\d-\d\d(T.*)?", re.ASCII)
_IDENTIFIER_NAME = re.compile(
    r"\b(id|identifier|code|isbn|issn|zip|postcode|phone|telephone|notation)\b", re.IGNORECASE
)
LARGEST = 1e100
MAX_POSITION = 1e8  # positions are float32, and their distances are raised to the fourth power
STRAY_NEGATIVES = 0.01  # a few, such as -999 for "not recorded", do not make an amount a signed quantity


def number_in(literal: str) -> tuple[float, bool]:
    """A literal's value, or NaN, and whether it is the year of a date."""
    if literal[1] not in "0123456789+-. " and not literal.endswith(">"):
        return math.nan, False
    text, datatype = text_of(literal).strip(), datatype_of(literal)
    if datatype in DATE_TYPES or _PLAIN_DATE.fullmatch(text):
        year = re.match(YEAR_PATTERN, text, re.DOTALL)
        return (float(year[2] or year[3]), True) if year else (math.nan, False)
    is_padded_code = not datatype and re.match(r"0\d", text)
    if _NUMBER.fullmatch(text) and not is_padded_code and abs(float(text)) < LARGEST:
        return float(text), False
    return math.nan, False


def names_identifier(label: str) -> bool:
    """Whether a predicate's name says that its numbers are not amounts."""
    return _IDENTIFIER_NAME.search(label) is not None


def with_unit(label: str) -> str:
    """A name made from `body_mass_g` reads "Body mass (g)"."""
    return re.sub(r"(?<! per)(?<! in) (mg|g|kg|mm|cm|m|km|ml|l|s|h|d|y|n)$", r" (\1)", label)


@dataclass
class Scale:
    """Maps numbers to positions, where a distance of 0.1 is a rough guess: 10% of a mass, or some years of a date."""

    logarithmic: bool
    shift: float
    unit: float

    @classmethod
    def of(cls, values: np.ndarray) -> "Scale":
        if np.mean(values < 0) > STRAY_NEGATIVES or not values.any():
            return cls(False, 0.0, max(_robust_width(values) or 1.0, 1 / LARGEST))
        values = values[values >= 0]
        shift = 0.0 if values.all() else float(values[values > 0].min()) / 2
        # Where values differ by little, as years do, nobody is 10% out.
        return cls(True, shift, min(1.0, _robust_width(np.log(values + shift))) or 1.0)

    def position(self, values: np.ndarray | float) -> np.ndarray:
        if self.logarithmic:
            values = np.log(np.maximum(np.add(values, self.shift), 1 / LARGEST))
        return np.clip(np.divide(values, self.unit), -MAX_POSITION, MAX_POSITION)

    def position_of(self, number: float) -> float:
        """The same for one number, in a tenth of the time. numpy's logarithm may differ from math's in the last bit."""
        if self.logarithmic:
            number = float(np.log(max(number + self.shift, 1 / LARGEST)))
        return min(max(number / self.unit, -MAX_POSITION), MAX_POSITION)

    def number(self, position: float) -> float:
        return math.exp(position * self.unit) - self.shift if self.logarithmic else position * self.unit


def written(number: float) -> str:
    """A number as people read it. Years get no separator."""
    if abs(number) >= 10_000:
        return f"{number:,.0f}" if abs(number) < 1e15 else f"{number:.4g}"
    return np.format_float_positional(number, precision=5, fractional=False, trim="-")


def _robust_width(values: np.ndarray) -> float:
    """About two standard deviations, whatever a few mistyped values are."""
    return float(np.ptp(np.quantile(values, [0.02, 0.98]))) / 2 or 2 * float(values.std())
