"""Cells that say nothing, cells that say yes or no, and cells that hold a list."""

import re
from collections import Counter
from collections.abc import Collection

from kxsite.engine.formats.csv_writer import unguarded
from kxsite.engine.text.entities import unescaped
from kxsite.engine.text.words import STOP_WORDS
from rdfsearch.engine.parsers import shares

_UNKNOWN = re.compile(
    r"\?+|[-–—.…]+|NA|N[aA]N|nan|NULL|null|\\N|#[A-Z/0]+[!?]|#N/A"
    r"|(?i:n/a|n\.[ad]\.?|k\. ?a\.|tb[cd]|unknown|unbekannt|no data|not (known|recorded|available|applicable))"
)
_TAG = re.compile(r"(?i)</?(?:(p|br|div|li|[uo]l|h[1-6])|[abiu]|em|strong|span|su[bp])(?:\s+\w+=[^<>]*|\s*/)?>")
_QUOTED = r"'[^'\\]*'" r'|"[^"\\]*"'
_CODED_LIST = re.compile(rf"(?:\[|c\()(?:(?:{_QUOTED}),? ?)*+[\])]")  # as pandas, JSON and R write one
_BRACKETED = re.compile(r"(?:\[([^\[\]]*)\]|\{([^{}]*)\}|c\(([\d., ]+)\))((?<=\d\]) ?[^\W\d]{1,3})?")
_TICKS = frozenset("x × ✓ ✔ ✔️ ☑ ✅ • ●".split())
_YES = _TICKS | frozenset("yes y true t 1 + ja j wahr oui vrai sí si present".split())
_NO = frozenset("no n false f 0 - – — ✗ ✘ ❌ ☐ nein falsch non faux absent".split())
_HEDGED = frozenset(f"({yes})" for yes in _YES)
_SURE_SEPARATORS = ";|\n；、"
_MAX_ITEM_LENGTH = 8  # words; more is a clause
_QUALIFIER = r"(?:but|with|without|not|except|though|although|aber|mit|mais|avec|pero|con) "
_PLURAL = re.compile(r"(?i)(?!.*(note|remark|comment|detail|coordinate)s).*([^sui]s|\(s\))")
_ONE_THING = re.compile(
    r"(?i)\b(address|name|title|author|editor|artist|creator|maker|collector|owner|by|locality)s?\b"
)


def plain(cell: str) -> str:
    """Without the apostrophes that guard against formulas, and without the HTML that shops and catalogues export."""
    if "'" in cell:
        cell = unguarded(cell).strip()
    if cell.startswith(("[", "{", "c(")):
        if _CODED_LIST.fullmatch(cell):
            cell = "; ".join(item[1:-1] for item in re.findall(_QUOTED, cell))
        elif "," in cell or ";" in cell:
            cell = _unbracketed(cell)
    if "<" in cell or "&" in cell:
        cell = _TAG.sub(lambda tag: "\n" if tag[1] else "", cell)
        cell = unescaped(cell).strip()
    return cell


def plain_column(cells: list[str]) -> list[str]:
    """Among lists in brackets, "[brown]" is a list of one. Among titles, "[Untitled]" is as its cataloguer meant it."""
    bracketed = [cell for cell in cells if cell and cell[-1] in "]}" and _BRACKETED.fullmatch(cell)]
    if any("," in cell for cell in bracketed) or (bracketed and 2 * len(bracketed) > known(Counter(cells)).total()):
        return [_unbracketed(plain(cell)) for cell in cells]
    return list(map(plain, cells))


def _unbracketed(cell: str) -> str:
    if not (found := _BRACKETED.fullmatch(cell)):
        return cell
    inner = found[1] or found[2] or found[3] or ""
    separator = next((mark for mark in (";", ", ") if mark in inner), ",")
    return "; ".join(filter(None, map(str.strip, inner.split(separator)))) + (found[4] or "")


def known(cells: Counter[str]) -> Counter[str]:
    """The cells that say something. Among two-letter codes, NA is North America or Namibia."""
    kept = Counter({cell: count for cell, count in cells.items() if cell and not _UNKNOWN.fullmatch(cell)})
    if "NA" in cells and kept and all(re.fullmatch("[A-Z]{2}", cell) for cell in kept):
        kept["NA"] = cells["NA"]
    return kept


def answers(cells: Collection[str]) -> dict[str, bool]:
    """What each cell that is a yes or a no means. Where there are only ticks, an empty cell is a no."""
    found = {cell: _unhedged(cell) in _YES for cell in cells if _unhedged(cell) in _YES | _NO}
    spelled = set(map(_unhedged, found))
    if spelled and spelled <= _TICKS:
        found[""] = False
    elif (spelled & _NO) - set("-–—"):  # beside a plain "no", a dash is unknown
        found = {cell: answer for cell, answer in found.items() if cell not in "-–—"}
    return found


def is_yes_no(cells: Collection[str]) -> bool:
    """For cells that are known. Lone letters are as often grades, sexes or chromosomes, so they must come in pairs."""
    spelled = set(map(_unhedged, cells))
    letters = {cell for cell in spelled if re.fullmatch("[a-z01]", cell)}
    is_paired = letters in ({"x"}, {"y", "n"}, {"j", "n"}, {"t", "f"}, {"0", "1"}, {"y"}, {"x", "y", "n"})
    return bool(spelled) and spelled <= _YES | _NO and (is_paired or not letters or len(spelled) > len(letters))


def is_tick(cell: str) -> bool:
    return _unhedged(cell) in _TICKS


def is_hedged(cell: str) -> bool:
    """Whether it is a yes in brackets, which says "sometimes"."""
    return cell.lower() in _HEDGED


def _unhedged(cell: str) -> str:
    cell = cell.lower()
    return cell[1:-1] if cell in _HEDGED else cell


def items(cell: str, separators: str) -> list[str]:
    """The parts of a list. A separator in brackets parts nothing, nor does a comma in "1,5" or before "but"."""
    if not any(separator in cell for separator in separators):
        return [cell]
    pattern = rf"(?:\([^()]*\)|(?<=\d),(?=\d)|,(?= {_QUALIFIER})|[^{re.escape(separators)}])+"
    parts = [part.strip() for part in re.findall(pattern, cell)]
    if "," in separators:
        parts = [re.sub(r"^(and|or|&) ", "", part) for part in parts]
    return [part for part in parts if part and (part == "NA" or not _UNKNOWN.fullmatch(part))]


def list_separators(label: str, cells: Collection[str]) -> str:
    """The characters that part a column's cells into several values; none if it has no lists."""
    cells = [cell for cell in cells if "://" not in cell or "; " in cell]
    if lists := [items(cell, _SURE_SEPARATORS) for cell in cells if re.search(f"[{_SURE_SEPARATORS}]", cell)]:
        is_prose = 2 * sum(map(_is_prose, lists)) >= len(lists) and not _recur(lists, cells)
        return "" if is_prose else _SURE_SEPARATORS
    if any("," in cell and _lists_shares(items(cell, ",")) for cell in cells):
        return ","
    return "" if names_one_thing(label) else "".join(mark for mark in ",/" if _parts_lists(mark, label, cells))


def names_one_thing(label: str) -> bool:
    """Whether a heading promises names or addresses, whose commas and "and"s are their own."""
    return _ONE_THING.search(label) is not None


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


def _recur(lists: list[list[str]], cells: Collection[str]) -> bool:
    """However long they are, items that other cells have too are states and not clauses."""
    uses = Counter(part for parts in lists for part in set(parts))
    return 2 * sum(part in cells or count > 1 for part, count in uses.items()) >= len(uses) > 1


def _parts_lists(mark: str, label: str, cells: Collection[str]) -> bool:
    """A list's items stand alone or change places in other cells. Those of "Smith, John" and "Lyon, France" do not."""
    split = [items(cell.casefold(), mark) for cell in cells]
    lists = [parts for parts in split if len(parts) > 1]
    alone = {parts[0] for parts in split if len(parts) == 1}
    unlikely = [parts for parts in lists if (_is_prose(parts) or _runs_on(parts)) and not alone.issuperset(parts)]
    if not lists or 5 * len(unlikely) > len(lists):
        return False
    if mark == "," and (_PLURAL.fullmatch(label) or all(cell.islower() for cell in cells if mark in cell)):
        return True
    if mark == "/":
        return 2 * sum(not alone.isdisjoint(parts) for parts in lists) > len(lists)
    moving = alone | ({parts[0] for parts in lists} & {part for parts in lists for part in parts[1:]})
    uses = Counter(part for parts in lists for part in parts)
    return 2 * sum(parts[0] in moving or (len(parts) > 2 and uses[parts[0]] > 1) for parts in lists) >= len(lists)


def _runs_on(parts: list[str]) -> bool:
    """So does "2 upper, 2 lower, and 2 lateral ranks", whose last item has the noun for all."""
    if all(re.match(r"\d+ ", part) for part in parts) and parts[-1].count(" ") > parts[0].count(" "):
        return True
    return any(len(words := part.split()) > 4 or (len(words) > 1 and words[0] in STOP_WORDS) for part in parts[1:])
