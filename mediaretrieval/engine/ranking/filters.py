"""The `tag:` and `site:` parts of a query, which choose items without scoring them."""

import re
from dataclasses import dataclass

import numpy as np

from mediaretrieval.engine.ranking.index import LibraryIndex

_QUOTED = r'["“„«][^"“”»]*["“”»]'
# A phrase is matched too, so that a filter inside it stays a part of the phrase.
FILTER_OR_PHRASE = re.compile(
    rf"(?<![^\s,;])(?P<minus>[-−])?(?P<field>tag|site):(?P<value>{_QUOTED}|[^\s,;]+)|(?<!\w){_QUOTED}", re.IGNORECASE
)
_HOST = re.compile(r"(?:\w+://)?(?:www\.|\*?\.)?([^/:?#]*)")


@dataclass(frozen=True)
class Filter:
    field: str  # "tag" or "site"
    value: str
    minus: bool

    def items(self, index: LibraryIndex) -> np.ndarray:
        """The items that have the tag, or are from the site or a subdomain of it."""
        if self.field == "site":
            ending = f".{_host(self.value)}"
            sites = [bool(site) and f".{_host(site)}".endswith(ending) for site in index.sites.names.unpacked]
            return np.array(sites, bool)[index.sites.fields[0].columns]
        tags = np.zeros(len(index.tag_names), bool)
        tags[index.tags_spelt(self.value)] = True
        owners = index.item_tags.cell_rows()
        return np.bincount(owners[tags[index.item_tags.columns]], minlength=len(index)) > 0

    @property
    def reason(self) -> str:
        what = f"tagged “{self.value}”" if self.field == "tag" else f"from {self.value}"
        return f"Is not {what}" if self.minus else f"Is {what}"


def split_filters(text: str) -> tuple[str, list[Filter]]:
    """The query without its filters, and those."""
    found = [
        Filter(match["field"].lower(), match["value"].strip('"“”„«»'), bool(match["minus"]))
        for match in FILTER_OR_PHRASE.finditer(text)
        if match["field"]
    ]
    return FILTER_OR_PHRASE.sub(lambda match: " " if match["field"] else match[0], text), list(dict.fromkeys(found))


def passing(index: LibraryIndex, filters: list[Filter]) -> np.ndarray:
    """An item needs every tag, but only one of the sites, since no page is from two."""
    sites = [each for each in filters if each.field == "site" and not each.minus]
    conditions = [each.items(index) != each.minus for each in filters if each not in sites]
    if sites:
        conditions.append(np.any([site.items(index) for site in sites], axis=0))
    return np.all([np.ones(len(index), bool), *conditions], axis=0)


def _host(address: str) -> str:
    match = _HOST.match(address.lower())
    return match[1].rstrip(".") if match else ""
