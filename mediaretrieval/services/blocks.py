"""A page's blocks as they now stand: the segmenter's verdicts, with curators' corrections laid over them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from mediaretrieval.models import Correction, Extraction, Item


@dataclass(frozen=True)
class JudgedBlock:
    key: str
    kind: str
    text: str
    kept: bool
    is_corrected: bool

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def rows(self) -> list[list[str]]:
        from mediaretrieval.engine.baps.page import CELL_SEPARATOR  # the admin imports this module at every start

        return [line.split(CELL_SEPARATOR) for line in self.lines]


def blocks_of(page: Item) -> list[JudgedBlock]:
    return dict(_by_page(Item.objects.filter(pk=page.pk))).get(page.pk, [])


def kept_texts(pages: QuerySet[Item]) -> dict[int, list[str]]:
    """Each page's content below its title."""
    return {pk: [each.text for each in blocks if each.kept and each.kind != "title"] for pk, blocks in _by_page(pages)}


def _by_page(pages: QuerySet[Item]) -> Iterator[tuple[int, list[JudgedBlock]]]:
    corrections: dict[int, dict[str, bool]] = defaultdict(dict)
    for page, key, kept in Correction.objects.filter(item__in=pages).values_list("item", "key", "kept"):
        if kept is not None:
            corrections[page][key] = kept
    for page, blocks in Extraction.objects.filter(item__in=pages).values_list("item", "blocks").iterator(100):
        yield page, [_judged(block, corrections[page].get(block["key"])) for block in blocks]


def _judged(block: dict, correction: bool | None) -> JudgedBlock:
    kept = block["kept"] if correction is None else correction
    return JudgedBlock(block["key"], block["kind"], block["text"], kept, is_corrected=kept != block["kept"])
