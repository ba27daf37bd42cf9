"""Merge the values, and the paths, that are two spellings of one thing."""

import re
from collections import defaultdict
from urllib.parse import urljoin

import numpy as np
import scipy  # its parts load on first use, which a web process may never come to
from scipy import sparse

from kxsite.engine.arrays import distinct, distinct_pairs, firsts, pack, unpack
from rdfsearch.engine.features.paths import Facts, Path, is_transparent
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.labels import NONE, Labels
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import local_name, shown_text
from rdfsearch.engine.parsers.document import DEFAULT_BASE

SAME_FACTS = 0.85
# Two yes/no predicates often agree by chance. Predicates with this many values do not.
VALUES_TO_TELL = 5
_DIGIT = re.compile(r"\d")


def canonical_values(graph: Graph, labels: Labels, values: np.ndarray, unused: np.ndarray) -> np.ndarray:
    """For each term, its canonical alias: a labelled node, or a text's most used spelling.

    Texts have aliases only among `values` and `unused`.
    """
    terms = graph.terms
    uses = np.bincount(values, minlength=len(terms))
    groups = defaultdict(list)
    texts = np.flatnonzero((uses + graph.mask(unused))[: graph.literal_count]).tolist()
    for number, literal in zip(texts, terms.at(texts), strict=True):
        groups["text", _same_text(literal)].append(number)
    with_hash = distinct(terms.offsets.searchsorted(np.flatnonzero(terms.data == ord("#")), "right") - 1)
    nodes = with_hash[(with_hash >= graph.literal_count) & (with_hash < graph.first_blank)].tolist()
    for number, node in zip(nodes, terms.at(nodes), strict=True):
        document, _, fragment = node[:-1].partition("#")
        groups[document, _singular(fragment)].append(number)
    canonical = np.arange(len(terms), dtype=np.int32)
    for group in (group for group in groups.values() if len(group) > 1):
        named = {_singular(labels.name(graph, number)) for number in group if labels.label[number] != NONE}
        if len(named) <= 1:
            canonical[group] = max(group, key=lambda number: (labels.label[number] != NONE, uses[number]))
    return _with_relative_aliases(graph, labels, canonical)


def merged_paths(
    graph: Graph, labels: Labels, paths: list[Path], facts: Facts, canonical: np.ndarray
) -> list[list[int]]:
    """Group the paths that state nearly the same facts, or have one name. The best attested of a group is first."""
    values = canonical[facts.values]
    statement = distinct_pairs(facts.entities, values)[2]
    rows, columns = unpack(distinct(pack(facts.paths, statement)))
    stated = sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=(len(paths), len(values)))
    shared, sizes = (stated @ stated.T).tocoo(), np.diff(stated.indptr)
    variety = np.bincount(unpack(distinct(pack(facts.paths, values)))[0], minlength=len(paths))
    # The Jaccard similarity of two paths' sets of (entity, value) pairs.
    same = shared.data >= SAME_FACTS * (sizes[shared.row] + sizes[shared.col] - shared.data)
    same &= np.minimum(variety[shared.row], variety[shared.col]) >= VALUES_TO_TELL
    # Whoever gave a table two columns meant two things, however alike they are.
    is_column = np.array([bool(path) and vocabulary.is_column(path[0]) for path in paths])
    same &= ~(is_column[shared.row] & is_column[shared.col])
    links = sparse.coo_array((shared.data[same], (shared.row[same], shared.col[same])), shape=shared.shape)
    _, group = scipy.sparse.csgraph.connected_components(links + _same_name_links(graph, paths, facts), directed=False)
    labelled = np.bincount(facts.paths, labels.label[facts.values] != NONE, len(paths))
    detour = np.array([len(path) + any(step.startswith("^") for step in path) for path in paths])
    order = np.lexsort((-sizes, -labelled, detour, group))
    order = order[sizes[order] > 0]
    return [part.tolist() for part in np.split(order, np.flatnonzero(firsts(group[order])))[1:]]


def _with_relative_aliases(graph: Graph, labels: Labels, canonical: np.ndarray) -> np.ndarray:
    """Read with no base, `/habitats/Bog` is `https://example.org/habitats/Bog` if both have one label."""
    relative = graph.terms.starting(f"<{urljoin(DEFAULT_BASE, '/')}")
    labelled = np.flatnonzero(labels.label[: graph.first_blank] != NONE)
    others = labelled[(labelled < relative.start) | (labelled >= relative.stop)]
    if not relative or not len(others):
        return canonical
    terms, target = graph.terms.unpacked, np.arange(len(canonical), dtype=np.int32)
    by_path = {terms[number].split("/", 3)[-1]: canonical[number] for number in relative}
    for number in others.tolist():
        alias = by_path.get(terms[number].split("/", 3)[-1])
        if alias is not None and labels.label[alias] == labels.label[number]:
            target[canonical[number]] = alias
    return target[canonical]


def _same_name_links(graph: Graph, paths: list[Path], facts: Facts) -> sparse.coo_array:
    """Link `dbo:genre` to `dbp:genre`, and `medium/rdf:value` to `medium/rdfs:label`.

    Other paths to literals stay apart, since two `height`s may differ in unit.
    """
    leads_to_nodes = np.bincount(facts.paths, facts.values < graph.literal_count, len(paths)) == 0
    first: dict[tuple, int] = {}
    partners = np.arange(len(paths))
    for number, path in enumerate(paths):
        if len(path) > 1 and is_transparent(path[-1]):
            partners[number] = first.setdefault(path[:-1], number)
        elif leads_to_nodes[number]:
            name = tuple((step[0], local_name(step.removeprefix("^"))) for step in path)
            partners[number] = first.setdefault(name, number)
    return sparse.coo_array((np.ones(len(paths)), (np.arange(len(paths)), partners)), shape=(len(paths), len(paths)))


def _same_text(literal: str) -> str:
    text = " ".join(shown_text(literal).split())
    # Case is all that tells "CO" from "Co", or "mN" from "MN".
    return text.casefold() if len(text) > 2 and not _DIGIT.search(text) else text


def _singular(word: str) -> str:
    if len(word) < 3 or not word.replace(" ", "").replace("_", "").isalpha():
        return word
    lower = word.lower()
    return re.sub(r"(?<=[sxz])es$|(?<=[cs]h)es$|(?<=..[^s])s$", "", re.sub(r"(?<=..)ies$", "y", lower))
