"""What the parts of a page for browsing show. Each has a template in templates/parts/browse/.

The page keeps its filters in a `#filters` and its list in a `#listing`, inside the `#browse` that links replace.
"""

from dataclasses import dataclass, field

PAGE_SIZE = 48  # fills the last row of a gallery of two, three, four or six columns
VALUES_SHOWN, ALL_VALUES = 6, 500  # of one facet, at first and on request
GALLERY, TABLE = "gallery", "table"

Parameters = list[tuple[str, str]]


@dataclass
class Link:
    """One side of a switch, such as Gallery or Table."""

    name: str
    url: str
    is_current: bool = False


@dataclass
class Chip:
    facet: str
    name: str
    remove: str
    deny: str = ""
    absent: bool = False
    label: str = ""  # for screen readers, where the name alone would not do
    edit: str = ""  # the id of the element that changes it
    other: str = ""  # the search with the next likeliest reading of its words
    other_name: str = ""


@dataclass
class Count:
    """A facet's value, or a histogram's bar. Its address chooses it, or takes it back."""

    id: str
    name: str
    count: int
    url: str
    is_chosen: bool = False


@dataclass
class Range:
    """The form under a histogram. It sends `from.KEY` and `to.KEY`, with the rest of the address."""

    low: str
    high: str
    others: Parameters


@dataclass
class FacetList:
    """A list of values or, with a range, a histogram. A closed one has no counts until its `url` is fetched."""

    key: str
    label: str
    url: str
    heading: str = ""
    is_open: bool = False
    counts: list[Count] = field(default_factory=list)
    range: Range | None = None
    more: int = 0
    more_url: str = ""  # none where the rest are too many to list

    @property
    def highest(self) -> int:
        return max((each.count for each in self.counts), default=0)


@dataclass
class SortControl:
    """It sends `sort`, with the rest of the address."""

    choices: list[tuple[str, str]]  # the parameter and its words
    current: str
    others: Parameters


@dataclass
class Column:
    id: str
    label: str
    url: str  # sorts by it, or reverses it; none if it cannot be sorted by
    direction: str = ""  # "ascending" or "descending", if the table is sorted by it
    is_numeric: bool = False


@dataclass
class Cell:
    text: str
    is_numeric: bool = False


@dataclass
class Row:
    name: str
    url: str
    cells: list[Cell]


@dataclass
class Table:
    """The first column has the rows' names."""

    columns: list[Column]
    rows: list[Row]
