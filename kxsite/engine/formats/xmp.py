"""The text properties of an XMP packet."""

from collections import defaultdict

from lxml import etree

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_PREFIXES = {
    "http://purl.org/dc/elements/1.1": "dc",
    "http://ns.adobe.com/photoshop/1.0": "photoshop",
    "http://ns.adobe.com/xap/1.0": "xmp",
    "http://ns.adobe.com/tiff/1.0": "tiff",
    "http://ns.adobe.com/exif/1.0": "xmpExif",
    "http://ns.adobe.com/xap/1.0/rights": "xmpRights",
    "http://creativecommons.org/ns": "cc",
    "http://ns.adobe.com/lightroom/1.0": "lr",
    "http://www.digikam.org/ns/1.0": "digiKam",
    "http://ns.microsoft.com/photo/1.0": "MicrosoftPhoto",
    "http://ns.iview-multimedia.com/mediapro/1.0": "mediapro",
}


def properties(packet: bytes) -> dict[str, list[str]]:
    """The values by names such as `dc:subject`. Of a text in several languages, only the default one."""
    # Pillow's own reader drops namespaces and gives up on the padding and stray bytes that many programs leave.
    root = etree.fromstring(packet, etree.XMLParser(recover=True, resolve_entities=False, no_network=True))
    found = defaultdict(list)
    for graph in () if root is None else root.iter(f"{_RDF}RDF"):
        # Deeper descriptions are of other things, such as the files that a collage was made from.
        for subject in graph.iterchildren("{*}*"):
            for name, value in subject.items():
                found[_prefixed(str(name))].append(str(value))
            for element in subject.iterchildren("{*}*"):
                found[_prefixed(element.tag)] += _values(element)
    return dict(found)


def _prefixed(name: str) -> str:
    namespace, _, local = name.removeprefix("{").rpartition("}")
    return f"{_PREFIXES.get(namespace.rstrip('/#'), namespace)}:{local}"


def _values(element: etree._Element) -> list[str]:
    items = [item for item in element.iterfind(f"*/{_RDF}li") if (item.text or "").strip()]
    if element.find(f"{_RDF}Alt") is not None:
        items = sorted(items, key=lambda item: item.get(_LANGUAGE) != "x-default")[:1]
    return [item.text or "" for item in items] or [element.get(f"{_RDF}resource") or element.text or ""]
