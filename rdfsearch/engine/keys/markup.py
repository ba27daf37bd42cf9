"""XML, and the HTML that keys put inside their texts."""

import re

from lxml import etree
from lxml.etree import _Element as Element
from w3lib.html import replace_entities, replace_tags

from rdfsearch.engine.parsers.notes import Unreadable

_TAG = re.compile(r"(?i)</?(p|br|b|i|a|u|em|strong|span|div|font|ul|li|sub|sup|html)\b[^<>]*>|&(\w+|#\d+);")
_INLINE = re.compile(r"(?i)</?(b|i|a|u|em|strong|span|font|sub|sup)\b[^<>]*>")


def parse_xml(data: bytes) -> Element:
    """Without the namespaces, which differ from one version of a format to the next."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data.lstrip(b" \t\r\n") if data.lstrip()[:2] == b"<?" else data, parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"the XML cannot be read (line {error.lineno}): {error.msg}") from error
    for element in root.iter("{*}*"):
        element.tag = element.tag.rpartition("}")[2]
    return root


def text_in(element: Element | None) -> str:
    return "" if element is None else without_html(" ".join(map(str, element.itertext())))


def without_html(text: str) -> str:
    if _TAG.search(text):
        text = replace_entities(replace_tags(_INLINE.sub("", text), " "))
    return " ".join(text.split())
