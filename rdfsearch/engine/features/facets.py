"""Name the facets, and judge which are worth asking a person about."""

import re
from itertools import dropwhile

import numpy as np

from kxsite.engine.arrays import distinct, distinct_pairs, pack, unpack
from rdfsearch.engine.features.matrix import Facet
from rdfsearch.engine.features.numbers import names_identifier
from rdfsearch.engine.features.paths import LIST_MEMBER, Facts, Path, is_transparent
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.curation import path_key
from rdfsearch.engine.graph.labels import Labels
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import is_code

# With fewer entities than this, values that nobody shares may still be traits rather than identifiers.
FEW_ENTITIES = 20
SHARED_SHARE = 0.2
FLAG_COVERAGE = 0.8
REPEATED_SHARE = 0.6
VALUES_SAMPLED = 100

# A predicate that is named after its datatype says no more than this.
_DATATYPES = dict.fromkeys(["integer", "int", "decimal", "float", "double"], "Number")
_DATATYPES |= {"string": "", "literal": "", "boolean": "", "date time": "Date", "g year": "Year"}
_YEAR = re.compile(r'"(1\d|20)\d\d"')
_VERB_PHRASE = re.compile(r"\w+(ed|[^s]s) .+|.+ (in|on|at|to|by|for|from|with|as|into|after)")


def facet_of(graph: Graph, labels: Labels, paths: list[Path]) -> Facet:
    keys = [path_key("/".join(path)) for path in paths]
    first, *later = (step for step in paths[0] if step != LIST_MEMBER)
    steps = [first, *(step for step in later if not is_transparent(step))]
    names = [_step_label(graph, labels, step) for step in steps]
    label = _joined(graph, steps, names) if steps[1:] else vocabulary.everyday_name(first) or names[0]
    facet = Facet(label, [list(path) for path in paths], keys, askable=not any(map(is_code, names)))
    facet.step_names = names if names != [label] else []
    return facet


def name_apart(facets: list[Facet]) -> None:
    """Facets whose short names would be the same are called by every step of their paths."""
    meanings: dict[str, set[tuple[str, ...]]] = {}
    for facet in facets:
        meanings.setdefault(facet.label.casefold(), set()).add(tuple(facet.step_names))
    for facet in facets:
        if facet.step_names and len(meanings[facet.label.casefold()]) > 1:
            facet.label = " › ".join(facet.step_names)


def usefulness(facts: Facts, about: list[Facet], entity_count: int) -> np.ndarray:
    """How well each facet divides the entities: zero for identifiers and for what is true of all of them."""
    facet_count = len(about)
    pairs, document_frequency = np.unique(pack(facts.paths, facts.values), return_counts=True)
    facets = unpack(pairs)[0]
    known = np.bincount(unpack(distinct(pack(facts.paths, facts.entities)))[0], minlength=facet_count)
    # Something stated only where it is true, such as "venomous", divides too.
    is_flag = (known[facets] < FLAG_COVERAGE * entity_count) & (document_frequency > 1)
    share = document_frequency / (known[facets] + is_flag)
    # Gini impurity, with each value weighted by the root of its share: people know the common ones.
    dividing = np.bincount(facets, share * (1 - share) * np.sqrt(share), facet_count)
    shared = np.bincount(facets, document_frequency * (document_frequency > 1), facet_count) / np.maximum(
        np.bincount(facts.paths, minlength=facet_count), 1
    )
    is_trait = (shared >= SHARED_SHARE) | np.array([facet.is_character for facet in about], bool)
    if entity_count < FEW_ENTITIES:
        is_trait |= np.array([not _is_own_to_each(facet) for facet in about], bool)
    return np.sqrt(dividing) * known / entity_count * is_trait


def repeats_others(facts: Facts, facets: list[Facet], entity_count: int) -> np.ndarray:
    """Which inverse facets mostly group the entities as a forward one does, like "species of" beside "genus"."""
    facet, _, feature = distinct_pairs(facts.paths, facts.values)
    fingerprints = np.bincount(feature, np.random.default_rng(0).integers(1 << 32, size=entity_count)[facts.entities])
    inverse = np.array([candidate.is_inverse for candidate in facets], bool)[facet]
    repeated = inverse & np.isin(fingerprints, fingerprints[~inverse])
    return np.bincount(facet, repeated, len(facets)) > REPEATED_SHARE * np.bincount(facet, minlength=len(facets))


def _is_own_to_each(facet: Facet) -> bool:
    return names_identifier(facet.label) or facet.is_description


def _step_label(graph: Graph, labels: Labels, step: str) -> str:
    predicate = graph.terms.find(step.removeprefix("^"))
    assert predicate is not None
    name = labels.name(graph, predicate)
    name = vocabulary.PLAINER_NAMES.get(name, name)
    name = re.sub(r"^(has|had|is|was) (?=.{3})", "", name, flags=re.IGNORECASE)
    name = name[:1].upper() + name[1:]
    if not step.startswith("^"):
        return name
    if name.endswith(" of"):
        return f"Has {name[0].lower()}{name[1:-3]}"
    if name.endswith("ed by"):
        return name.removesuffix(" by")
    return f"{name} (in reverse)" if _VERB_PHRASE.fullmatch(name) else f"{name} of"


def _joined(graph: Graph, steps: list[str], names: list[str]) -> str:
    """The first and the last step as one phrase, such as "Nest site"."""
    first, last = names[0], names[-1]
    if through_event := vocabulary.name_through_event(steps[0], steps[-1], last):
        return through_event
    if last.lower() in _DATATYPES:
        last = "Year" if _holds_years(graph, steps[-1]) else _DATATYPES[last.lower()]
    said = first.lower().split()
    if set(said) <= set(last.lower().split()):
        return last
    rest = dropwhile(lambda word: word.lower() in said, last.split())
    return " ".join([first, *(word.lower() if word.istitle() else word for word in rest)])


def _holds_years(graph: Graph, predicate: str) -> bool:
    values = graph.objects[graph.using([predicate])][:VALUES_SAMPLED].tolist()
    return all(_YEAR.match(graph.terms[value]) for value in values)
