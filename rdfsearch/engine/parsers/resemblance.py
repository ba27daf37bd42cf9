"""Whether a file looks like a version of another: it speaks of the same things, and says the same kind of thing."""

import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from rdflib.namespace import RDFS

from kxsite.engine.arrays import distinct, expand_ranges
from rdfsearch.engine.parsers.document import ParsedFile

RESEMBLES = 0.49
SKETCH_SIZE = 64  # the smallest hashes of each set, which are a random sample of it (a bottom-k sketch)
_SETS = ("things", "main_things", "columns", "facts")
_LABEL = RDFS.label.n3()

Signature = dict[str, Any]  # a set's name → its size and its sketch


@dataclass
class Contents:
    """Hashes of what one upload holds. Things and columns go by their labels, which outlive IRIs."""

    parts: dict[str, list[np.ndarray]] = field(default_factory=lambda: defaultdict(list))
    has_tables: bool = False

    def add(self, document: ParsedFile) -> None:
        if not len(document.triples):
            return
        self.has_tables |= bool(document.tables)
        terms, (subjects, predicates, objects) = document.terms, document.triples.T
        hashes = np.array([zlib.crc32(term.lower().encode("utf-8", "replace")) for term in terms], np.int64)
        used = distinct(predicates).tolist()
        is_label = np.isin(predicates, [at for at in used if terms[at] == _LABEL])
        names = hashes.copy()
        if document.tables:
            names[subjects[is_label]] = hashes[objects[is_label]]
        # A blank node's term changes with its content, so it goes by its name instead.
        is_blank = np.array([term[0] == "_" for term in terms], bool)
        naming = np.isin(predicates, [at for at in used if terms[at].endswith(("label>", "name>", "title>"))])
        names[subjects[naming & is_blank[subjects]]] = hashes[objects[naming & is_blank[subjects]]]
        is_blank[subjects[naming]] = False
        sizes = np.bincount(subjects, minlength=len(terms))
        sizes[predicates] = sizes[is_blank] = 0
        # Files about two species share their habitats, but not the subject that they say the most about.
        is_main = sizes > (0 if document.tables else sizes.max() / 2)
        is_fact = (sizes[subjects] > 0) & ~is_label
        found = names[sizes > 0], names[is_main], names[predicates[~is_label]]
        facts = (names[subjects[is_fact]] * 1_000_003 + hashes[objects[is_fact]]) % 2**32
        for name, values in zip(_SETS, (*found, facts), strict=True):
            self.parts[name].append(values)

    def hashes(self, name: str) -> np.ndarray:
        return distinct(np.concatenate([np.empty(0, np.int64), *self.parts[name]]))

    def signature(self) -> Signature:
        sets = {name: self.hashes(name) for name in _SETS}
        return {name: [len(hashes), hashes[:SKETCH_SIZE].tolist()] for name, hashes in sets.items()}


class SignatureIndex:
    def __init__(self, signatures: list[Signature]) -> None:
        self._sets = {}
        for name in _SETS:
            sizes, sketches = (
                zip(*(each.get(name, (0, [])) for each in signatures), strict=True) if signatures else ((), ())
            )
            sampled = np.array(list(map(len, sketches)), np.int64)
            hashes = np.array([value for sketch in sketches for value in sketch], np.int64)
            order = np.argsort(hashes)
            self._sets[name] = (
                np.array(sizes),
                sampled,
                hashes[order],
                np.repeat(np.arange(len(sampled)), sampled)[order],
            )

    def resemblance(self, contents: Contents) -> np.ndarray:
        """To each signature, from 0 to 1."""
        things, main_things, columns, facts = (self._overlap(name, contents.hashes(name)) for name in _SETS)
        # More RDF about the same things adds to them, whereas two sheets would each give a value for one cell.
        content = np.maximum(columns, facts) if contents.has_tables else facts
        return np.minimum(np.minimum(things, main_things), content) * (0.99 + facts / 100)  # facts break ties

    def _overlap(self, name: str, hashes: np.ndarray) -> np.ndarray:
        """The overlap coefficient: the share of the smaller set that is in the larger."""
        sizes, sampled, ordered, owners = self._sets[name]
        found = expand_ranges(ordered.searchsorted(hashes), ordered.searchsorted(hashes, "right"))[1]
        shared = np.bincount(owners[found], minlength=len(sizes)) * sizes / sampled.clip(1)
        return (shared / np.minimum(sizes, len(hashes)).clip(1)).clip(max=1)
