"""Cells that say nothing, cells that say yes or no, and cells that hold a list."""

import html
import re
from collections import Counter
from collections.abc import Collection

from kxsite.engine.formats.csv_writer import unguarded
from kxsite.engine.text.words import STOP_WORDS
from rdfsearch.engine.parsers import shares

_UNKNOWN = re.compile(
    r"\?+|[-–—.…]+|NA|N[aA]N|nan|NULL|null|\\N|#[A-Z/0]+[!?]|#N/A"
    r"|(?i:n/a|n\.[ad]\.?|k\. ?a\.|tb[cd]|unknown|unbekannt|no data|not (known|recorded|available|applicable))"
)
_TAG = re.compile(r"(?i)</?(?:(p|br|div|li|[uo]l|h[1-6])|[abiu]|em|strong|span|su[bp])(?:\s+\w+=[^<>]*|\s*/)?>")
_QUOTED = r"'[^'\\]*'" r'|"[^"\\]*"'
_CODED_LIST = re.compile(rf"\[(?:(?:{_QUOTED}),? ?)*+\]")  # as pandas and JSON write one
_ENTITY = re.compile(r"&#?\w{2,8};")
_TICKS = frozenset("x × ✓ ✔ ✔️ ☑ ✅ • ●".split())
_YES = _TICKS | frozenset("yes y true t 1 + ja j wahr oui vrai sí si present".split())
_NO = frozenset("no n false f 0 - – — ✗ ✘ ❌ ☐ nein falsch non faux absent".split())
_SURE_SEPARATORS = ";|\n；、"
_MAX_ITEM_LENGTH = 8  # words; more is a clause
_PLURAL = re.compile(r"(?i)(?!.*(note|remark|comment|detail|coordinate)s).*([^sui]s|\(s\))")
_ONE_THING = re.compile(
    r"(?i)\b(address|name|title|author|editor|artist|creator|maker|collector|owner|by|locality)s?\b"
)


def plain(cell: str) -> str:
    """Without the apostrophes that guard against formulas, and without the HTML that shops and catalogues export."""
    if "'" in cell:
        cell = unguarded(cell).strip()
    if cell[:1] == "[" and _CODED_LIST.fullmatch(cell):
        cell = "; ".join(item[1:-1] for item in re.findall(_QUOTED, cell))
    if "<" in cell or "&" in cell:
        cell = _TAG.sub(lambda tag: "\n" if tag[1] else "", cell)
        cell = _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\xa0", " "), cell).strip()
    return cell


def known(cells: Counter[str]) -> Counter[str]:
    """The cells that say something. Among two-letter codes, NA is North America or Namibia."""
    kept = Counter({cell: count for cell, count in cells.items() if cell and not _UNKNOWN.fullmatch(cell)})
    if "NA" in cells and kept and all(re.fullmatch("[A-Z]{2}", cell) for cell in kept):
        kept["NA"] = cells["NA"]
    return kept


def answers(cells: Collection[str]) -> dict[str, bool]:
    """What each cell that is a yes or a no means. Where there are only ticks, an empty cell is a no."""
    found = {cell: cell.lower() in _YES for cell in cells if cell.lower() in _YES | _NO}
    spelled = {cell.lower() for cell in found}
    if spelled and spelled <= _TICKS:
        found[""] = False
    elif (spelled & _NO) - set("-–—"):  # beside a plain "no", a dash is unknown
        found = {cell: answer for cell, answer in found.items() if cell not in "-–—"}
    return found


def is_yes_no(cells: Collection[str]) -> bool:
    """For cells that are known. Lone letters are as often grades, sexes or chromosomes, so they must come in pairs."""
    spelled = {cell.lower() for cell in cells}
    letters = {cell for cell in spelled if re.fullmatch("[a-z01]", cell)}
    is_paired = letters in ({"x"}, {"y", "n"}, {"j", "n"}, {"t", "f"}, {"0", "1"}, {"y"}, {"x", "y", "n"})
    return bool(spelled) and spelled <= _YES | _NO and (is_paired or not letters or len(spelled) > len(letters))


def items(cell: str, separators: str) -> list[str]:
    """The parts of a list. A separator in brackets, or a comma between digits, parts nothing."""
    if not any(separator in cell for separator in separators):
        return [cell]
    pattern = rf"(?:\([^()]*\)|(?<=\d),(?=\d)|[^{re.escape(separators)}])+"
    parts = [part.strip() for part in re.findall(pattern, cell)]
    if "," in separators:
        parts = [re.sub(r"^(and|or|&) ", "", part) for part in parts]
    return [part for part in parts if part and (part == "NA" or not _UNKNOWN.fullmatch(part))]


def list_separators(label: str, cells: Collection[str]) -> str:
    """The characters that part a column's cells into several values; none if it has no lists."""
    cells = [cell for cell in cells if "://" not in cell or "; " in cell]
    if lists := [items(cell, _SURE_SEPARATORS) for cell in cells if re.search(f"[{_SURE_SEPARATORS}]", cell)]:
        return _SURE_SEPARATORS if 2 * sum(map(_is_prose, lists)) < len(lists) else ""
    if any("," in cell and _lists_shares(items(cell, ",")) for cell in cells):
        return ","
    return "" if _ONE_THING.search(label) else "".join(mark for mark in ",/" if _parts_lists(mark, label, cells))


def forced_separators(cells: Collection[str]) -> str:
    """For a column that is known to hold lists."""
    return next((marks for marks in (_SURE_SEPARATORS, ",") if any(set(marks) & set(cell) for cell in cells)), "/")


def with_shares(values: Collection[str]) -> dict[str, tuple[str, float]]:
    """Those of a column's values that say how often they are seen, as the bare value and its share.

    "Sometimes a Great Notion", "usually not" and "Rarely seen." say no such thing.
    """
    found = {value: parts for value in values if (parts := shares.bracketed(value))}
    worded = {value: parts for value in values if (parts := shares.prefixed(value)) and _is_value(parts[0])}
    uses = Counter((found.get(value) or worded.get(value) or [value])[0].casefold() for value in values if worded)
    return found | {
        value: (bare, share)
        for value, (bare, share) in worded.items()
        if value not in found and (uses[bare.casefold()] > 1 or (bare.islower() and bare.split()[0] not in STOP_WORDS))
    }


def _is_value(text: str) -> bool:
    is_remark = text.endswith((".", "!", "?")) or text.split()[0].lower() in ("seen", "found", "recorded", "observed")
    return not is_remark and text.split()[0].lower() not in ("no", "not", "never", "without")


def _lists_shares(parts: list[str]) -> bool:
    return len(parts) > 1 and not _is_prose(parts) and set(parts[1:]) <= with_shares(parts).keys()


def _is_prose(parts: list[str]) -> bool:
    words = [part.split() for part in parts]
    is_sentence = bool(parts) and re.search(r"[a-z]{4}[.!?]$", parts[-1]) is not None
    return is_sentence or sum(map(len, words)) > _MAX_ITEM_LENGTH * len(parts)


def _parts_lists(mark: str, label: str, cells: Collection[str]) -> bool:
    """A list's items stand alone or change places in other cells. Those of "Smith, John" and "Lyon, France" do not."""
    split = [items(cell.casefold(), mark) for cell in cells]
    lists = [parts for parts in split if len(parts) > 1]
    if not lists or 5 * sum(_is_prose(parts) or _runs_on(parts) for parts in lists) > len(lists):
        return False
    if mark == "," and (_PLURAL.fullmatch(label) or all(cell.islower() for cell in cells if mark in cell)):
        return True
    alone = {parts[0] for parts in split if len(parts) == 1}
    if mark == "/":
        return 2 * sum(not alone.isdisjoint(parts) for parts in lists) > len(lists)
    moving = alone | ({parts[0] for parts in lists} & {part for parts in lists for part in parts[1:]})
    uses = Counter(part for parts in lists for part in parts)
    return 2 * sum(parts[0] in moving or (len(parts) > 2 and uses[parts[0]] > 1) for parts in lists) >= len(lists)


def _runs_on(parts: list[str]) -> bool:
    return any(len(words := part.split()) > 4 or (len(words) > 1 and words[0] in STOP_WORDS) for part in parts[1:])
