"""Which pictures show each entity, facet and value: those that the data names, and those whose file names say so."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

import numpy as np

from kxsite.engine.text.words import folded, words
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.curation import CREDIT, FILE_NAME, HIDDEN, LICENCE, ORDER, PICTURE, Curation, is_ours
from rdfsearch.engine.graph.labels import NONE, ranks
from rdfsearch.engine.graph.pictures import ADDED_BY_HAND, PICTURES, described_by
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import iri_of, is_literal, text_of, web_address
from rdfsearch.engine.index.owners import Owners
from rdfsearch.engine.parsers.tables.conversion import PICTURE_CREDIT, PICTURE_LICENCE

MAX_NAME_WORDS = 12
_EXTENSION = re.compile(r"\.[A-Za-z]\w{1,3}$")


@dataclass
class Depictions:
    """Columns, sorted by owner with each one's first picture first."""

    owners: np.ndarray  # as `Owners` numbers them
    references: np.ndarray  # the picture as the data names it
    files: np.ndarray  # the node of the uploaded file, or NONE for a picture on the web

    unmatched: list[str]  # the names of uploaded files that show nothing
    absent: list[str]  # file names in the data that no uploaded file has

    @classmethod
    def of(cls, graph: Graph, shown: Graph, curation: Curation, owners: Owners) -> "Depictions":
        files, terms = _Files(graph, curation), graph.terms
        found: dict[tuple[int, int], tuple[int, int, int]] = {}
        absent = set()
        for owner, reference in _named(graph, shown, curation, owners):
            file = reference if reference in files.names else files.called(terms[reference])
            if file != NONE or is_on_web(terms[reference]):
                found.setdefault((owner, reference if file == NONE else file), (owner, reference, file))
            elif is_literal(terms[reference]):
                absent.add(text_of(terms[reference]))
        used, unmatched = {file for _, _, file in found.values()}, []
        for file, names in sorted(files.names.items(), key=lambda item: _natural(item[1][0])):
            if file in used or curation.term(terms[file], HIDDEN):
                continue
            matchable = [name for name in names if not name.startswith(ADDED_BY_HAND)]
            named = {meant for name in matchable if (meant := _owner_by_name(name, owners)) is not None}
            found |= {(owner, file): (owner, file, file) for owner in named}
            unmatched += [] if named else matchable[:1]
        ordered = list(found.values())
        if any(ORDER in curation.said[node] for node in curation.said if node.startswith(PICTURES)):
            ordered.sort(key=lambda row: -(curation.number([described_by(terms[row[1]])], ORDER) or 0))
        rows = np.array(ordered, np.int32).reshape(-1, 3)
        columns = rows[np.argsort(rows[:, 0], kind="stable")].T.copy()
        return cls(columns[0], columns[1], columns[2], unmatched, sorted(absent))

    def of_owner(self, owner: int) -> range:
        return range(*self.owners.searchsorted(np.array([owner, owner + 1], np.int32)).tolist())

    def credit(self, row: int, shown: Graph, curation: Curation) -> tuple[str, str]:
        """With the licence: as given with the picture's name, or else in its table row, or else in its file."""
        reference, copy = shown.terms[self.references[row]], shown.terms[self.shown[row]]
        cells = [] if is_ours(reference) else shown.spelled(shown.about(self.owners[row : row + 1])[1])

        def said(predicate: str, column: str) -> str:
            own, embedded = (curation.texts(described_by(term), predicate) for term in (reference, copy))
            return [*own, *(text_of(value) for _, name, value in cells if name == column), *embedded, ""][0]

        return said(CREDIT, PICTURE_CREDIT), said(LICENCE, PICTURE_LICENCE)

    @cached_property
    def shown(self) -> np.ndarray:
        """For each row, the term that names the copy which pages show."""
        return np.where(self.files == NONE, self.references, self.files)


class _Files:
    """The uploaded pictures. Data names one by the end of its path, in any letter case, with or without extension."""

    def __init__(self, graph: Graph, curation: Curation) -> None:
        nodes = {node: curation.texts(graph.terms[node], FILE_NAME) for node in graph.terms.starting(PICTURES)}
        self.names = {node: names for node, names in nodes.items() if names}
        self._by_ending: dict[str, set[int]] = defaultdict(set)
        for node, names in self.names.items():
            for ending in (ending for name in names for ending in _endings(name)):
                self._by_ending[ending].add(node)
                self._by_ending[_EXTENSION.sub("", ending)].add(node)

    def called(self, reference: str) -> int:
        """Of two files with one name, neither is taken unless a folder's name decides."""
        if not self.names:
            return NONE
        name = text_of(reference) if is_literal(reference) else unquote(iri_of(reference))
        for ending in (*_endings(name), _EXTENSION.sub("", _endings(name)[-1])):
            if nodes := self._by_ending.get(ending):
                return next(iter(nodes)) if len(nodes) == 1 else NONE
        return NONE


def _named(graph: Graph, shown: Graph, curation: Curation, owners: Owners) -> Iterator[tuple[int, int]]:
    """(owner, picture) for each picture that the data or a curator names."""
    terms = graph.terms
    rank = ranks(shown, vocabulary.picture_rank)
    stating = np.flatnonzero(rank != NONE)
    stating = stating[owners.is_shown(shown.subjects[stating])]
    file_rank = ranks(shown, vocabulary.picture_file_rank)
    holding = np.flatnonzero((file_rank != NONE) & shown.mask(shown.objects[stating])[shown.subjects])
    holding = holding[np.argsort(-file_rank[holding], kind="stable")]  # the best comes last, and stays
    # A node about a picture holds its address, as a schema.org ImageObject does.
    addresses = dict(zip(shown.subjects[holding].tolist(), shown.objects[holding].tolist(), strict=True))
    pairs = zip(shown.subjects[stating].tolist(), shown.objects[stating].tolist(), rank[stating].tolist(), strict=True)
    best: dict[int, int] = {}
    for owner, picture, its_rank in sorted(pairs, key=lambda row: (row[2], _natural(terms[row[1]]))):
        picture = addresses.get(picture, picture)
        # On the web, a lesser predicate such as "thumbnail" gives the same picture again.
        if not web_address(terms[picture]) or is_ours(terms[picture]) or best.setdefault(owner, its_rank) == its_rank:
            yield owner, picture
    for node, said in curation.said.items():
        if PICTURE in said and (curated := owners.of_node(node)) is not None:
            yield from ((curated, graph.terms.find(picture) or 0) for picture in said[PICTURE])


def is_on_web(term: str) -> bool:
    return web_address(term) is not None and not term.startswith("<https://kx.invalid/")


def _endings(path: str) -> list[str]:
    """`a/b.jpg` and `b.jpg`."""
    parts = path.strip().casefold().replace("\\", "/").split("/")[-6:]
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _owner_by_name(path: str, owners: Owners) -> int | None:
    """By the longest start of the file's name, as in `Bufo_bufo_male_2.jpg`, or else by its folder's."""
    *_, folder, name = ["", *path.split("/")]
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_])(?=\d)", " ", stem := _EXTENSION.sub("", name))
    parts = words(spaced)[:MAX_NAME_WORDS]
    starts = [" ".join(parts[:length]) for length in range(len(parts), 0, -1)]
    # A bare number is a counter, as in `Wren/1.jpg`, sooner than it is an identifier.
    names = [f"{folded(folder)} {folded(stem)}", *([folded(folder)] if stem.isdigit() else []), folded(stem), *starts]
    found = next(filter(None, map(owners.called, filter(None, [*names, folded(folder)]))), [])
    return found[0] if len(found) == 1 else None  # a shorter name is no way out: a leopard seal is not a leopard


def _natural(name: str) -> list[str]:
    """`Wren.jpg`, `Wren 2.jpg`, `Wren 10.jpg`."""
    return [part.zfill(12) if part.isdigit() else part for part in words(_EXTENSION.sub("", name))]
