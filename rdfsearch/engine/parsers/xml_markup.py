"""Ill-formed XML made well-formed, with every line left where it was.

libxml2's own recovery drops the text after a bare ampersand, and answers a stray end tag by closing the wrong
element, which gives later properties to the wrong subject.
"""

import re
from collections import Counter
from dataclasses import dataclass
from html.entities import html5

from lxml.html import defs

from rdfsearch.engine.parsers.notes import Notes

# Put on an element that cannot be trusted; its value says why.
FAULT_ATTRIBUTE = "kx-fault"

_NAME = r"[^\W\d][\w.:-]*+"
_ATTRIBUTE = rf"""\s++({_NAME})\s*+=\s*+("[^"<]*+"|'[^'<]*+')"""
_PIECE = re.compile(
    rf"""
      (?P<aside><!--.*?(?:-->|\Z) | <\?[^<>]*+> | <!DOCTYPE[^\[<>]*+(?:\[.*?(?:\]\s*+>|\Z)|>))
    | (?P<cdata><!\[CDATA\[.*?(?:\]\]>|\Z))
    | </(?P<end>{_NAME})\s*+>
    | <(?P<start>{_NAME})(?P<attributes>(?:{_ATTRIBUTE})*+\s*+)/?>
    | <(?P<garbled>{_NAME})(?=[\s/])[^<>]*+>
    | (?P<cut><[^<>]*+\Z)
    | (?P<text>[^<]++|<)
    """,
    re.VERBOSE | re.DOTALL,
)
_ILLEGAL = re.compile(rf"&(?:#[0-9]{{1,7}};|#x[0-9A-Fa-f]{{1,6}};|{_NAME};)?|<|\]\]>|[\x00-\x08\x0b\x0c\x0e-\x1f]")
_INTERNAL_ENTITY = re.compile(rf"""<!ENTITY\s++({_NAME})\s++["']""")
_UNDECODED = re.compile("[\ud800-\udfff\ufffe\uffff]")


def well_formed(text: str, notes: Notes) -> str:
    return _Repair(text, notes).result()


@dataclass
class _OpenElement:
    name: str
    attributes: dict[str, str]  # by local name
    slot: int  # where in the output a fault attribute can go
    line: int
    is_markup: bool  # part of a text, not of RDF's structure
    has_text: bool = False
    has_children: bool = False

    @property
    def parse_type(self) -> str:
        return self.attributes.get("parseType", "").strip("\"'")


class _Repair:
    def __init__(self, text: str, notes: Notes) -> None:
        self.text = text
        self.notes = notes
        self.entities = {"amp", "lt", "gt", "quot", "apos", *_INTERNAL_ENTITY.findall(text)}
        self.output: list[str] = []
        self.open: list[_OpenElement] = []
        self.open_names: Counter[str] = Counter()
        self.line = 1

    def result(self) -> str:
        for piece in _PIECE.finditer(self.text):
            if piece["start"] or piece["garbled"]:
                self._start(piece)
            elif piece["end"]:
                self._end(piece["end"])
                self.output.append("\n" * piece[0].count("\n"))
            elif piece["aside"]:
                self.output.append(piece[0] if piece[0].startswith("<!D") else "\n" * piece[0].count("\n"))
            elif self.open and not piece["cut"]:
                self._characters(piece)
            else:
                self._outside(piece)
            self.line += piece[0].count("\n")
        self._finish()
        return _UNDECODED.sub("?", "".join(self.output))

    def _start(self, piece: re.Match[str]) -> None:
        name = piece["start"] or piece["garbled"]
        pairs = re.findall(_ATTRIBUTE, piece["attributes"] or "")
        attributes = {key.rpartition(":")[2]: value for key, value in pairs}
        parent = self.open[-1] if self.open else None
        is_markup = name.lower() in defs.tags or name.startswith(("html:", "xhtml:"))
        is_markup |= parent is not None and parent.parse_type == "Literal"
        while not is_markup and len(self.open) > 1 and _must_end_before(self.open[-1], attributes):
            self._close_unclosed()
        if self.open:
            self.open[-1].has_children = True
        self.output += [f"<{name}", ""]
        self.open.append(_OpenElement(name, attributes, len(self.output) - 1, self.line, is_markup))
        self.open_names[name] += 1
        if piece["start"] and len(dict(pairs)) == len(pairs):
            self.output.append(self._escaped(piece["attributes"]) + ">")
        else:
            self.output.append("\n" * piece[0].count("\n") + ">")
            if not is_markup:
                self._mark_faulty("its attributes are malformed")
        if piece[0].endswith("/>") or name.lower() in ("br", "hr", "img"):
            self._close()

    def _end(self, name: str) -> None:
        if self.open_names[name]:
            while self.open[-1].name != name:
                self._close_unclosed()
            self._close()
        elif self.open and self.open[-1].has_text and not self.open[-1].has_children and name not in defs.tags:
            self.notes.repaired(f"</{name}> was read as </{self.open[-1].name}>", self.line)
            self._close()
        else:
            self.notes.repaired(f"</{name}> closes nothing and was left out", self.line)

    def _characters(self, piece: re.Match[str]) -> None:
        self.open[-1].has_text |= not piece[0].isspace()
        if piece["cdata"]:
            content = piece[0].removeprefix("<![CDATA[").removesuffix("]]>")
            self.output.append(self._escaped(content.replace("&", "&amp;").replace("<", "&lt;")))
        else:
            self.output.append(self._escaped(piece[0]))

    def _outside(self, piece: re.Match[str]) -> None:
        if not piece[0].isspace() and not self.open:
            self.notes.skipped(f"text outside the document: {piece[0].strip()}", self.line)
        self.output.append("\n" * piece[0].count("\n"))

    def _escaped(self, text: str) -> str:
        if _UNDECODED.search(text):
            self._mark_faulty("its text is not in the file's declared encoding; save the file as UTF-8")
        line, position = self.line, 0

        def replace(found: re.Match[str]) -> str:
            nonlocal line, position
            line, position = line + text.count("\n", position, found.start()), found.start()
            return self._legal(found[0], line)

        return _ILLEGAL.sub(replace, text)

    def _legal(self, written: str, line: int) -> str:
        if written[1:-1] in self.entities or (written.startswith("&#") and _is_xml_character(written[2:-1])):
            return written
        if written in ("&", "<", "]]>"):
            self.notes.repaired(f"a bare {written} was read as text", line)
            return "".join(f"&#{ord(character)};" for character in written)
        if len(written) == 1 or written.startswith("&#"):
            self.notes.repaired("a character that XML does not allow was read as a space", line)
            return " "
        if written[1:] in html5:
            self.notes.repaired(f"{written} was read as in HTML", line)
            return "".join(f"&#{ord(character)};" for character in html5[written[1:]])
        self._mark_faulty(f"the entity {written[1:-1]} is not defined in the file itself, and nothing else is read")
        return ""

    def _mark_faulty(self, reason: str) -> None:
        self.output[self.open[-1].slot] = f' {FAULT_ATTRIBUTE}="{reason}"'

    def _close(self) -> None:
        element = self.open.pop()
        self.open_names[element.name] -= 1
        self.output.append(f"</{element.name}>")

    def _close_unclosed(self) -> None:
        element = self.open[-1]
        self.notes.repaired(f"<{element.name}> was never closed", element.line)
        # The layout before the next tag is not part of the value.
        text = self.output[-1].rstrip()
        layout, self.output[-1] = self.output[-1][len(text) :], text
        self._close()
        self.output.append(layout)

    def _finish(self) -> None:
        if self.open:
            self.notes.skipped("the file is cut short; only what comes before the cut is read", self.line)
        while self.open:
            element = self.open[-1]
            is_partial = element.has_text or element.is_markup or element.parse_type in ("Literal", "Collection")
            if len(self.open) > 1 and (is_partial or not (element.has_children or "about" in element.attributes)):
                self._mark_faulty("the file ends in the middle of it")
            self._close()


def _must_end_before(element: _OpenElement, attributes: dict[str, str]) -> bool:
    """Whether RDF/XML's structure leaves no room in `element` for the tag that starts now."""
    if element.is_markup:
        return False
    if "about" in element.attributes:
        return "about" in attributes
    is_value = element.has_text and not element.has_children and "about" not in attributes
    return is_value or "resource" in element.attributes


def _is_xml_character(number: str) -> bool:
    code = int(number[1:], 16) if number.startswith("x") else int(number)
    return code in (9, 10, 13) or 0x20 <= code < 0xD800 or 0xE000 <= code < 0xFFFE or 0x10000 <= code <= 0x10FFFF
