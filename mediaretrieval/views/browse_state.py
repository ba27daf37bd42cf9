"""A list of items as its URL holds it: a parameter for each facet, `from.date`, `to.date`, `sort` and `view`."""

from dataclasses import dataclass, replace
from urllib.parse import urlencode

from django.http import QueryDict

from kxsite.collections.browsing import GALLERY, TABLE, Parameters
from mediaretrieval.engine.catalogue import Choice
from mediaretrieval.engine.dates import iso_date
from mediaretrieval.services.catalogue import FACETS

DATE = "date"
MAX_CHOSEN = 50  # values of one facet
SORTS = {
    "-added": "Added: last first",
    "added": "Added: first to last",
    "-date": "Date: latest first",
    "date": "Date: earliest first",
    "name": "Name: A to Z",
    "-name": "Name: Z to A",
}
DEFAULT_SORT = "-added"


@dataclass(frozen=True)
class BrowseState:
    choice: Choice
    sort: str = DEFAULT_SORT
    view: str = GALLERY

    @classmethod
    def read(cls, query: QueryDict) -> tuple["BrowseState", list[str]]:
        """The state, and what to tell the visitor about the parts that could not be used."""
        values = {facet: list(dict.fromkeys(filter(None, query.getlist(facet))))[:MAX_CHOSEN] for facet in FACETS}
        typed = [query.get(f"{end}.{DATE}", "").strip() for end in ("from", "to")]
        first, last = dates = list(map(iso_date, typed))
        if last and first[: len(last)] > last:
            first, last = last, first
        problems = [
            f"“{text[:40]}” is not a date such as 2012, June 2012 or 2012-06-03."
            for text, date in zip(typed, dates, strict=True)
            if text and not date
        ]
        sort, view = query.get("sort", ""), TABLE if query.get("view") == TABLE else GALLERY
        return cls(Choice(values, first, last), sort if sort in SORTS else DEFAULT_SORT, view), problems

    def toggled(self, facet: str, value: str) -> "BrowseState":
        return replace(self, choice=self.choice.toggled(facet, value))

    def between(self, first: str, last: str) -> "BrowseState":
        return replace(self, choice=replace(self.choice, first=first, last=last))

    @property
    def parameters(self) -> Parameters:
        chosen = [(facet, value) for facet, values in self.choice.values.items() for value in values]
        others = {
            f"from.{DATE}": self.choice.first,
            f"to.{DATE}": self.choice.last,
            "sort": "" if self.sort == DEFAULT_SORT else self.sort,
            "view": "" if self.view == GALLERY else self.view,
        }
        return chosen + [(name, value) for name, value in others.items() if value]

    def query(self, **more: str | int) -> str:
        return "?" + urlencode([*self.parameters, *more.items()])
