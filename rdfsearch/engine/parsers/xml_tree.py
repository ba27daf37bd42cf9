"""RDF/XML's elements, put right before pyoxigraph sees them: it stops at its first error and names no line."""

import re
from html import escape
from typing import cast

import rdflib
from lxml import etree
from lxml.etree import _Element as Element
from lxml.html import defs
from pyoxigraph import RdfFormat, parse

from rdfsearch.engine.parsers import iris
from rdfsearch.engine.parsers.notes import Notes, Unreadable
from rdfsearch.engine.parsers.statements import Statements, cause
from rdfsearch.engine.parsers.xml_markup import FAULT_ATTRIBUTE

RDF = f"{{{rdflib.RDF}}}"  # as lxml writes a namespace
_XHTML = "{http://www.w3.org/1999/xhtml}"
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_IRI_ATTRIBUTES = (RDF + "about", RDF + "resource", RDF + "datatype", RDF + "type", _XML_BASE)
_WORD_BREAKS = defs.block_tags | {"br"}
_BREAK = "\0"  # no XML text holds it


def flatten_markup(node: Element, notes: Notes) -> None:
    """Turn the markup in the node's values, and in those of the nodes within it, into text."""
    for prop in node:
        parse_type = prop.get(RDF + "parseType")
        if parse_type == "Resource":
            flatten_markup(prop, notes)
        elif parse_type is None and _holds_markup(prop):
            _flatten(prop)
            notes.repaired(f"the HTML in <{_name(prop)}> was read as plain text", _line(prop))
        elif parse_type in (None, "Collection"):
            for inner in prop:
                flatten_markup(inner, notes)
        else:
            _spell_xml_literal(prop)


class XmlPruner:
    """Tries each element by itself on the parser, and removes the ones that it refuses."""

    def __init__(self, base: str, notes: Notes) -> None:
        self.base = base
        self.notes = notes
        self.ids: set[tuple[str | None, str]] = set()

    def prune(self, root: Element) -> None:
        self._encode_iris(root)
        trial = _alone(root)
        if fault := root.get(FAULT_ATTRIBUTE) or self._parse_error(trial):
            raise Unreadable(f"<{_name(root)}>, which all else depends on, is faulty: {fault}")
        self._drop_stray_text(root)
        for node in list(root):
            if not self._keeps_node(node):
                root.remove(node)

    def _keeps_node(self, node: Element) -> bool:
        self._encode_iris(node)
        if not self._is_sound(node, _alone(node)):
            return False
        self._prune_properties(node)
        return True

    def _prune_properties(self, node: Element) -> None:
        self._drop_stray_text(node)
        # Numbered first, so that an item that is dropped does not move the later ones up.
        for number, item in enumerate(node.findall(RDF + "li"), 1):
            item.tag = f"{RDF}_{number}"
        for prop in list(node):
            if not self._keeps_property(prop):
                node.remove(prop)

    def _keeps_property(self, prop: Element) -> bool:
        self._encode_iris(prop)
        parse_type = prop.get(RDF + "parseType")
        subject = etree.Element(RDF + "Description")
        subject.append(_alone(prop))
        if parse_type is None and len(prop):
            etree.SubElement(subject[0], RDF + "Description")
        elif not len(prop):
            subject[0].text = prop.text
        if not self._is_sound(prop, subject, fault=_value_fault(prop)):
            return False
        if parse_type == "Resource":
            self._prune_properties(prop)
        elif len(prop):
            self._drop_stray_text(prop)
            # Without its node a property would read as empty text, and a list as a shorter list.
            return all(self._keeps_node(node) for node in prop)
        return True

    def _is_sound(self, element: Element, trial: Element, fault: str | None = None) -> bool:
        fault = element.get(FAULT_ATTRIBUTE) or fault or self._repeated_id(element) or self._parse_error(trial)
        if fault:
            self.notes.skipped(f"<{_name(element)}>: {fault}", _line(element))
        return not fault

    def _parse_error(self, trial: Element) -> str | None:
        try:
            Statements().add(parse(etree.tostring(trial), RdfFormat.RDF_XML, base_iri=self.base))
        except SyntaxError as error:
            return cause(error)
        return None

    def _repeated_id(self, element: Element) -> str | None:
        if (name := element.get(RDF + "ID")) is None:
            return None
        if (element.base, name) in self.ids:
            return f"the rdf:ID {name} is used twice"
        self.ids.add((element.base, name))
        return None

    def _encode_iris(self, element: Element) -> None:
        for attribute in _IRI_ATTRIBUTES:
            if (iri := element.get(attribute)) is not None:
                element.set(attribute, iris.repaired(iri, self.notes, _line(element)))

    def _drop_stray_text(self, element: Element) -> None:
        texts = [element.text, *(child.tail for child in element)]
        for text, before, after in zip(texts, [element, *element], [*element, None], strict=True):
            if text and not text.isspace():
                # lxml knows the lines of start tags only, so count back from the next one.
                line = _line(before) if after is None else _line(after) - text.lstrip().count("\n")
                self.notes.skipped(f"text outside any property: {text.strip()}", line)
        element.text = None
        for child in element:
            child.tail = None


def _holds_markup(prop: Element) -> bool:
    if not len(prop):
        return False
    has_text = any(text and not text.isspace() for text in (prop.text, *(child.tail for child in prop)))
    if not has_text and not all(child.tag[0] != "{" or child.tag.startswith(_XHTML) for child in prop):
        return False
    return not any(map(_is_rdf, prop.iterdescendants()))


def _is_rdf(element: Element) -> bool:
    has_foreign_name = ":" in _name(element) and _local_name(element) not in defs.tags
    return has_foreign_name or any(attribute.startswith(RDF) for attribute in map(str, element.attrib))


def _spell_xml_literal(prop: Element) -> None:
    """pyoxigraph would copy every namespace in scope into the literal, where the standard wants only those in use."""
    _inherit_fault(prop)
    if RDF + "resource" in prop.attrib:
        prop.set(FAULT_ATTRIBUTE, "it is both a link and a literal")
    pieces = [escape(prop.text or "", quote=False)]
    for child in prop:
        try:
            pieces.append(etree.tostring(child, method="c14n", exclusive=True).decode())
        except etree.C14NError:
            prop.set(FAULT_ATTRIBUTE, "its XML has no canonical form")
        pieces.append(escape(child.tail or "", quote=False))
    prop[:] = []
    del prop.attrib[RDF + "parseType"]
    prop.set(RDF + "datatype", str(rdflib.RDF.XMLLiteral))
    prop.text = "".join(pieces)


def _flatten(prop: Element) -> None:
    _inherit_fault(prop)
    pieces = []
    for event, element in etree.iterwalk(prop, events=("start", "end")):
        if element is not prop and _local_name(element) in _WORD_BREAKS:
            pieces.append(_BREAK)
        if event == "start" or element is not prop:
            pieces.append((element.text if event == "start" else element.tail) or "")
    prop[:] = []
    prop.text = re.sub(rf"(?<=[^\s{_BREAK}]){_BREAK}++(?=\S)", " ", "".join(pieces)).replace(_BREAK, "")


def _inherit_fault(prop: Element) -> None:
    for inner in prop.iterdescendants():
        if fault := inner.get(FAULT_ATTRIBUTE):
            prop.set(FAULT_ATTRIBUTE, fault)


def _value_fault(prop: Element) -> str | None:
    return "a property holds more than one node" if len(prop) > 1 and RDF + "parseType" not in prop.attrib else None


def _alone(element: Element) -> Element:
    """A copy of the element's name and attributes. An element whose names cannot be copied is marked."""
    try:
        return etree.Element(element.tag, cast(dict[str, str], element.attrib))
    except ValueError:
        element.set(FAULT_ATTRIBUTE, "it uses a prefix that is not declared, or not as a valid IRI")
        return etree.Element("unnamed")


def _line(element: Element) -> int:
    return cast(int, element.sourceline)  # lxml-stubs leaves it untyped


def _local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2].rpartition(":")[2].lower()


def _name(element: Element) -> str:
    local = element.tag.rpartition("}")[2]
    return f"{element.prefix}:{local}" if element.prefix else local
