"""English words for how much of something there is, and what datasets call the measurements behind them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dimension:
    plural: str  # as in "this data has no sizes"
    nouns: str  # that a facet's name may have, the best first
    more: str = ""
    less: str = ""
    verbs: str = ""
    unit: str = ""  # of a facet that measures it, whatever its name
    of_years: bool = False  # the nouns name a date, of which the earlier is the more


WEIGHT = Dimension("weights", "mass weight", "heavy", "light", "weigh", "kg")
LENGTH = Dimension("lengths", "length distance duration span", "long", "short", unit="m")
HEIGHT = Dimension("heights", "height elevation altitude", "tall high", "low short")
SIZE = Dimension(
    "sizes",
    "size mass weight area volume length height diameter span population",
    "big large huge enormous giant gigantic massive great",
    "small little tiny minute miniature petite",
    unit="kg",
)
DIMENSIONS = [
    SIZE,
    WEIGHT,
    LENGTH,
    HEIGHT,
    Dimension("widths", "width breadth diameter", "wide broad thick", "narrow thin"),
    Dimension("depths", "depth", "deep", "shallow"),
    Dimension("speeds", "speed velocity", "fast quick", "slow", unit="m/s"),
    Dimension("temperatures", "temperature", "hot warm", "cold cool", unit="°C"),
    Dimension("prices", "price cost", "expensive costly", "cheap", "cost"),
    Dimension("ages", "age longevity lifespan", "old", "young", "live"),
    Dimension("ages", "birth born date year", "old early ancient", "young new recent late", of_years=True),
]
# These lie further out than "big" and "small".
EXTREME = frozenset("huge enormous giant gigantic massive tiny minute miniature".split())
MIDDLING = frozenset("medium middle mid average moderate".split())
# These say only which end of a scale, and the noun after them says which scale.
MORE, LESS = (
    frozenset("more most maximum greater greatest top best strongest".split()),
    frozenset("less least fewer fewest minimum worst weakest".split()),
)


@dataclass(frozen=True)
class Grade:
    """What a word such as "heavier" says."""

    base: str
    is_more: bool
    degree: int  # 0 for "heavy", 1 for "heavier" and 2 for "heaviest"
    dimensions: tuple[Dimension, ...]


def _forms(base: str) -> list[tuple[str, int]]:
    stem = f"{base[:-1]}i" if base.endswith("y") else base.removesuffix("e")
    stem += stem[-1] if base in ("big", "hot", "thin") else ""
    return [(base, 0), (f"{stem}er", 1), (f"{stem}est", 2)]


def _grades() -> dict[str, Grade]:
    found: dict[str, Grade] = {}
    for dimension in DIMENSIONS:
        for bases, is_more in ((dimension.more, True), (dimension.less, False)):
            for base in bases.split():
                for form, degree in _forms(base):
                    earlier = found[form].dimensions if form in found else ()
                    found[form] = Grade(base, is_more, degree, (*earlier, dimension))
    for word in MORE | LESS:
        found[word] = Grade(word, word in MORE, 1 if word in ("more", "less", "fewer", "greater") else 2, ())
    return found


GRADES = _grades()


def dimensions_named(word: str) -> tuple[Dimension, ...]:
    """By an adjective, a noun or a verb."""
    if word in GRADES:
        return GRADES[word].dimensions
    forms = {word, word.removesuffix("s"), word.removesuffix("d"), word.removesuffix("ed"), word.removesuffix("ing")}
    return tuple(each for each in DIMENSIONS if forms & {each.nouns.split()[0], each.plural[:-1], *each.verbs.split()})
