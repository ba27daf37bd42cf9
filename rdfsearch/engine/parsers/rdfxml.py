"""RDF/XML. lxml goes first because it bounds entity expansion, which pyoxigraph does not, and knows lines."""

import re
from contextlib import suppress

from lxml import etree
from pyoxigraph import RdfFormat, parse

from rdfsearch.engine.parsers import prefixes
from rdfsearch.engine.parsers.notes import Notes, Unreadable
from rdfsearch.engine.parsers.statements import Statements
from rdfsearch.engine.parsers.xml_markup import FAULT_ATTRIBUTE, well_formed
from rdfsearch.engine.parsers.xml_tree import RDF, XmlPruner, flatten_markup

_DECLARED_ENCODING = re.compile(rb"""\s*+<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)""")
_STANDARD_PREFIX = re.compile(rf"""<({"|".join(prefixes.STANDARD)}):\w|\s(rdf):\w+\s*=\s*["']""")
_ROOT = re.compile(r"(?s)(?:\s++|<\?.*?\?>|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>)*+(<[\w.:-]+)")


def read_rdfxml(data: bytes, base: str, statements: Statements, notes: Notes) -> str:
    document = _tree(data, notes)
    declares_rdf = RDF[1:-1] in document.nsmap.values() or document.find(f".//{RDF}RDF") is not None
    root = _rdf_element(document)
    if declares_rdf:
        for node in root:
            flatten_markup(node, notes)
    if not root.xpath(f"boolean(//@{FAULT_ATTRIBUTE})"):
        with suppress(SyntaxError):
            statements.add(parse(_serialized(root), RdfFormat.RDF_XML, base_iri=base))
            return "RDF/XML"
    if not declares_rdf:
        # Flawless RDF/XML need not mention RDF, but mending would make statements out of any XML at all.
        raise Unreadable("it is XML, but not RDF/XML")
    XmlPruner(base, notes).prune(root)
    statements.add(parse(_serialized(root), RdfFormat.RDF_XML, base_iri=base))
    return "RDF/XML"


def _tree(data: bytes, notes: Notes) -> etree._Element:
    with suppress(etree.XMLSyntaxError):
        return etree.fromstring(data, _parser(recover=False))
    declared = _DECLARED_ENCODING.match(data)
    encoding = declared[1].decode() if declared else "utf-8"
    try:
        text = data.decode(encoding, errors="surrogateescape")
    except (LookupError, UnicodeError) as error:
        raise Unreadable(f"it is not in the encoding that it declares, {encoding}; save it as UTF-8") from error
    # Recovery is for unknown prefixes alone, whose elements are pruned later.
    parser = _parser(recover=True)
    try:
        root = etree.fromstring(_with_prefixes(well_formed(text, notes), notes).encode(), parser)
    except etree.XMLSyntaxError:
        root = None
    for fatal in parser.error_log.filter_from_fatals():
        if fatal.type_name != "ERR_DOCUMENT_END":
            raise Unreadable(f"the XML cannot be read (line {fatal.line}): {fatal.message}")
        notes.skipped("all that follows the end of the document", fatal.line)
    if root is None:
        raise Unreadable("the XML holds no elements")
    return root


def _with_prefixes(text: str, notes: Notes) -> str:
    """Declares on the root element the standard prefixes that are used and nowhere declared."""
    root = _ROOT.match(text)
    if not root:
        return text
    used: dict[str, int] = {}
    for found in _STANDARD_PREFIX.finditer(text, root.start(1)):
        used.setdefault(found[1] or found[2], found.end())
    declarations = [
        f' xmlns:{prefix}="{prefixes.assumed(prefix, notes, text.count(chr(10), 0, position) + 1)}"'
        for prefix, position in used.items()
        if not re.search(rf"xmlns:{prefix}\s*=", text)
    ]
    return "".join([text[: root.end()], *declarations, text[root.end() :]])


def _parser(recover: bool) -> etree.XMLParser:
    return etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]  # lxml-stubs predates this value
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        recover=recover,
    )


def _rdf_element(root: etree._Element) -> etree._Element:
    """The rdf:RDF element, which may lie within other XML (as in XMP) or be left out around a single node."""
    if (found := next(root.iter(RDF + "RDF"), None)) is not None:
        return found
    wrapper = etree.Element(RDF + "RDF")
    wrapper.append(root)
    return wrapper


def _serialized(root: etree._Element) -> bytes:
    return etree.tostring(root, encoding="utf-8", with_tail=False)
