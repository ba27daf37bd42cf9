"""What a graph says of pictures. One is named by its web address, by a file name, or by an uploaded file's node."""

from collections.abc import Iterator
from hashlib import sha256

from kxsite.engine.formats.rdf_writer import literal
from rdfsearch.engine.graph.curation import CREDIT, FILE_NAME, LICENCE, NAMESPACE
from rdfsearch.engine.graph.tensor import Statement
from rdfsearch.engine.graph.terms import iri_of, is_literal, text_of

PICTURES = f"<{NAMESPACE}picture/"
ADDED_BY_HAND = "Added in the editor/"  # the folder of such files, which are never matched by their names


def content_key(content: bytes) -> str:
    """Of a picture's bytes or its address. It names the picture's copy on the disk."""
    return sha256(content).hexdigest()[:32]


def picture_node(key: str) -> str:
    return f"{PICTURES}{key}>"


def key_of_picture(reference: str) -> str:
    if reference.startswith(PICTURES):
        return reference.removeprefix(PICTURES)[:-1]
    return content_key((text_of(reference) if is_literal(reference) else iri_of(reference)).encode())


def described_by(reference: str) -> str:
    """The node that holds the credit of a picture, however it is named."""
    return picture_node(key_of_picture(reference))


def credited(reference: str, credit: str, licence: str) -> Iterator[Statement]:
    node = described_by(reference)
    yield from ((node, predicate, literal(text)) for predicate, text in ((CREDIT, credit), (LICENCE, licence)) if text)


def uploaded(name: str, content: bytes, credit: str = "", licence: str = "") -> list[Statement]:
    node = picture_node(content_key(content))
    return [(node, FILE_NAME, literal(name)), *credited(node, credit, licence)]
