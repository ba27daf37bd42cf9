"""A column's heading as a label and a unit."""

import re
import unicodedata
from typing import NamedTuple

from kxsite.engine.text import units

CURRENCY = r"[$€£¥₹]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR"
_BRACKETED = re.compile(r"(?P<before>.*?) ?[(\[](?:in )?(?P<unit>[^()\[\]]{1,30}?)\.?[)\]](?P<after>[^()\[\]]*)")
_QUALIFIED = re.compile(r"(?P<before>[^(]+?) ?\((?P<detail>[^()]+)[,;] ?(?:in )?(?P<unit>[^(),;]+)\)")
_INCHES = re.compile(r"(?i)(.*(?:length|width|height|depth|diameter|span|size)) in")
_ANNOUNCED = re.compile(r"(?P<before>.+?)(?: [Ii][Nn] |, | / )(?P<unit>\S{1,20})")
# pint knows "a", "in", "min" and "point", which at the end of a heading are more often words.
_SUFFIX = re.compile(
    r"(?P<before>.+?)(?<! per)[ /-](?P<unit>(?i:[mck]m[23]?|μm|um|nm|m[23]|mg|kg|ml|ha|ft|lbs?|oz|mph|kph|km/h|m/s"
    r"|kcal|kj|kw|[km]?hz|secs?|yrs?|inches|feet|grams|metres|meters|seconds|minutes|hours|days|weeks|months|years"
    rf"|percent|pct)|[mglshdy%]|°[CF]|(?i:{CURRENCY}))"
)
_COUNTED = re.compile(r"(?i).*\b(of|in|per|vitamin)$")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")


class Heading(NamedTuple):
    label: str
    unit: str = ""


def worded(heading: str) -> str:
    """`adult_body_mass` and `AdultBodyMass` read "Adult body mass"."""
    text = " ".join(unicodedata.normalize("NFKC", heading).replace("_", " ").split()).rstrip("*†‡: ") or heading
    if " " not in text:
        first, *rest = _CAMEL.split(re.sub(r"(?<=[^\W\d])\.(?=[^\W\d])", " ", text))
        text = " ".join([first, *(word if word.isupper() else word.lower() for word in rest)])
    if text.isupper() and len(text) > 4:
        text = text.lower()
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def measured(heading: str) -> Heading:
    """The heading of a column of numbers."""
    text = worded(heading)
    if (found := _BRACKETED.fullmatch(text)) and found["before"] and (unit := unit_named(found["unit"])):
        return Heading(found["before"] + found["after"], unit)
    if (found := _QUALIFIED.fullmatch(text)) and (unit := unit_named(found["unit"])):
        return Heading(f"{found['before']}, {found['detail']}", unit)
    if found := _INCHES.fullmatch(text):
        return Heading(found[1], "in")
    if (found := _ANNOUNCED.fullmatch(text)) and found["unit"] != "min" and (unit := unit_named(found["unit"])):
        return Heading(found["before"], unit)
    if (found := _SUFFIX.fullmatch(text)) and not _COUNTED.fullmatch(found["before"]):
        return Heading(found["before"], unit_named(found["unit"].lower()) or unit_named(found["unit"]))
    return Heading(text)


def unit_named(text: str) -> str:
    """The one spelling of a unit or a currency, or nothing if the text is neither."""
    if re.fullmatch(CURRENCY, text.upper()):
        return text.upper()
    if text in ("M", "F", "in"):  # as likely male and female; and pint's symbol for inches is this one
        return text
    text = {"pct": "%", "°c": "°C", "°f": "°F", "Mm": "mm", "Cm": "cm", "Ml": "ml", "Gr": "g", "GR": "g"}.get(
        text, text
    )
    if not units.is_unit(text):
        return ""
    # To pint, "AD" is an attoday and "US" a microsecond.
    is_initials = text.isupper() and len(text) > 1 and units.symbol(text) != text and not _SUFFIX.fullmatch(f"a {text}")
    return "" if is_initials else units.symbol(text)
