"""Make the feature matrix from a graph, with no configuration."""

from dataclasses import replace

import numpy as np

from kxsite.engine.arrays import Rows, distinct, distinct_pairs, firsts, pack, sort_order, unpack
from rdfsearch.engine.features import asking, overrides
from rdfsearch.engine.features import facets as facet_rules
from rdfsearch.engine.features.aliases import merged_paths
from rdfsearch.engine.features.inputs import FeatureInputs
from rdfsearch.engine.features.matrix import Facet, Features
from rdfsearch.engine.features.paths import Facts
from rdfsearch.engine.features.quantities import measure
from rdfsearch.engine.features.ranks import fine_ranks
from rdfsearch.engine.features.resemblance import Resemblance
from rdfsearch.engine.features.shares import cell_shares
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.hierarchy import MAX_DEPTH, ancestors, broader_links
from rdfsearch.engine.graph.labels import NONE, OTHER_LANGUAGE, Labels
from rdfsearch.engine.graph.tensor import Graph, copy_budget
from rdfsearch.engine.graph.terms import is_code, web_address, words_from

NUMBER_USEFULNESS = 0.5


def extract(inputs: FeatureInputs) -> Features:
    graph, labels, curation, canonical = inputs.graph, inputs.labels, inputs.curation, inputs.canonical
    paths, facts = inputs.paths, inputs.facts
    groups = overrides.merged_groups(curation, paths, merged_paths(graph, labels, paths, facts, canonical))
    labels = curation.renaming(graph, labels)
    facets = [facet_rules.facet_of(graph, labels, [paths[path] for path in group]) for group in groups]
    facet_rules.name_apart(facets)
    facts = _renumbered(facts, groups, len(paths))
    amounts = measure(graph, labels, facets, facts, curation)
    for facet in facets:
        overrides.present(curation, facet)
        asking.describe(curation, facet)

    is_numeric = np.array([facet.scale is not None for facet in facets], bool)[facts.paths]
    measured, written = facts.where(~np.isnan(amounts)), facts.where(~is_numeric)
    numbers, measured.values = np.unique(amounts[~np.isnan(amounts)], return_inverse=True)  # values now index numbers
    rules = overrides.ValueRules.of(graph, curation, facets, canonical)
    stated = rules.applied(replace(written, values=canonical[written.values]), np.ones(len(written.values), bool))[0]
    asking.leave_out_bookkeeping(graph, facets, stated)
    order = _judge(facets, _distinct(stated), measured, inputs.entity_count)
    measured, written = (_renumbered(part, order[:, None].tolist(), len(facets)) for part in (measured, written))
    facets = [facets[at] for at in order]
    rules = overrides.ValueRules.of(graph, curation, facets, canonical)
    made = _matrix(inputs, labels, facets, written, _distinct(measured), numbers, rules)
    made.conditions = asking.conditions_of(graph, curation, made)
    asking.order_as_columns(facets, inputs.columns)
    return made


def _renumbered(facts: Facts, groups: list[list[int]], count: int) -> Facts:
    """The facts with each path replaced by the number of the group that holds it."""
    group_of = np.zeros(count, np.int32)
    for number, group in enumerate(groups):
        group_of[group] = number
    return replace(facts, paths=group_of[facts.paths])


def _distinct(facts: Facts) -> Facts:
    order = sort_order(facts.paths, facts.entities, facts.values)
    return facts.where(order[firsts(facts.entities[order], facts.paths[order], facts.values[order])])


def _judge(facets: list[Facet], stated: Facts, measured: Facts, entity_count: int) -> np.ndarray:
    """Mark the facets that are not worth asking about. Returns all facets, the most useful first."""
    usefulness = facet_rules.usefulness(stated, facets, entity_count)
    usefulness[facet_rules.repeats_others(stated, facets, entity_count)] = 0
    varies = np.bincount(unpack(distinct(pack(measured.paths, measured.values)))[0], minlength=len(facets)) > 1
    coverage = (
        np.bincount(unpack(distinct(pack(measured.paths, measured.entities)))[0], minlength=len(facets)) / entity_count
    )
    usefulness += NUMBER_USEFULNESS * varies * coverage
    for facet, score in zip(facets, usefulness, strict=True):
        facet.askable &= bool(score > 0)
    detour = np.array([len(facet.paths[0]) + facet.is_inverse for facet in facets])
    return np.argsort(-usefulness * [facet.askable for facet in facets] / np.sqrt(detour), kind="stable")


def _matrix(
    inputs: FeatureInputs,
    labels: Labels,
    facets: list[Facet],
    written: Facts,
    measured: Facts,
    numbers: np.ndarray,
    rules: overrides.ValueRules,
) -> Features:
    graph, entity_count, canonical, shares = inputs.graph, inputs.entity_count, inputs.canonical, inputs.shares
    facts, spelling, is_stated = _with_broader(graph, facets, written, canonical, rules)
    facet, value, feature = distinct_pairs(facts.paths, facts.values)
    order = sort_order(facts.entities, feature, ~is_stated)
    order = order[firsts(facts.entities[order], feature[order])]
    entities, held, is_stated = facts.entities[order], feature[order], is_stated[order]
    seen = cell_shares(graph, shares, facets, facts, spelling, feature) if len(shares.nodes) else np.ones(len(held))
    postings = Rows.of(len(facet), held, entities, seen.astype(np.float32))
    known = distinct(np.concatenate([pack(part.paths, part.entities) for part in (facts, measured)]))
    askable = np.array([candidate.askable for candidate in facets], bool)
    listed = (
        askable[facet]
        & _readable(graph, labels, facets, facet, value, postings.sizes)
        & (postings.sizes < entity_count)
    )
    by_facet = Rows.of(len(facets), measured.paths, measured.entities, numbers[measured.values])
    for at, about in enumerate(facets):
        if about.scale and not about.is_year and len(by_facet[at]):
            about.has_spans = bool(np.bincount(by_facet[at]).max() == 2)
    positions = [f.scale.position(by_facet.values_of(at)) for at, f in enumerate(facets) if f.scale is not None]
    sayable = listed[held] & is_stated
    detail = np.bincount(np.r_[entities[sayable], measured.entities[askable[measured.paths]]], minlength=entity_count)
    offered = np.bincount(np.searchsorted(known, pack(facet[held], entities)[sayable]), seen[sayable], len(known))
    recorded = Rows.of(len(facets), *unpack(known), offered.astype(np.float32))
    traits = Rows.of(entity_count, entities, held, is_stated)
    for at in fine_ranks(facet, listed, traits, len(facets)):
        facets[at].is_rank = True
    return Features(
        facets=facets,
        facet=facet,
        value=value,
        listed=listed,
        canonical=canonical,
        merged=Rows.of(len(facets), *unpack(rules.sources), rules.destinations),
        spellings=Rows.of(len(facet), *unpack(distinct(pack(feature, spelling)))),
        postings=postings,
        traits=traits,
        known=recorded,
        numbers=by_facet,
        positions=np.concatenate([[], *positions]).astype(np.float32),
        detail=detail.astype(np.float32),
        resemblance=Resemblance.of(entity_count, facet, value, listed, postings, recorded),
        conditions=Rows.of(len(facets), facet[:0], facet[:0]),
    )


def _with_broader(
    graph: Graph, facets: list[Facet], written: Facts, canonical: np.ndarray, rules: overrides.ValueRules
) -> tuple[Facts, np.ndarray, np.ndarray]:
    """The facts and those that they imply, with the term behind each and whether it was stated."""
    values = rules.merged(written.paths, canonical[written.values])
    narrower, broader = broader_links(graph)
    above = ancestors(len(graph.terms), canonical[narrower], canonical[broader], values)
    # What lies above a concept's narrower concept is not narrower than it.
    downward = {*vocabulary.NARROWER, *(f"^{step}" for step in vocabulary.BROADER)}
    rises = np.array([facet.paths[0][-1] not in downward for facet in facets], bool)
    sources = np.flatnonzero(rises[written.paths])
    which, cells = above.gather_within(values[sources], copy_budget(len(graph)) + MAX_DEPTH * len(sources))
    origin = np.concatenate([np.arange(len(values)), sources[which]])
    facts = replace(written.where(origin), values=np.concatenate([values, above.columns[cells]]))
    facts, kept, is_stated = rules.applied(facts, np.arange(len(origin)) < len(values))
    return facts, written.values[origin[kept]], is_stated


def _readable(
    graph: Graph, labels: Labels, facets: list[Facet], facet: np.ndarray, value: np.ndarray, postings: np.ndarray
) -> np.ndarray:
    """Which features can be put to a visitor in words."""
    is_literal = value < graph.literal_count
    readable = np.ones(len(value), bool)
    readable[is_literal] = [web_address(term) is None for term in graph.terms.at(value[is_literal])]
    unlabelled = ~is_literal & (labels.label[value] == NONE)
    # A bare code that entities share directly can still be offered as "like Sencha and Matcha".
    by_example = np.array([len(candidate.paths[0]) == 1 for candidate in facets], bool)[facet] & (postings > 1)
    may_be_code = unlabelled & ~by_example
    nodes, which = np.unique(value[may_be_code], return_inverse=True)
    readable[may_be_code] = np.array([not is_code(words_from(term)) for term in graph.terms.at(nodes)])[which]
    is_foreign = np.zeros(len(value), bool)
    is_foreign[is_literal] = labels.language[value[is_literal]] == OTHER_LANGUAGE
    has_english = np.bincount(facet, ~is_foreign, len(facets)) > 0
    return readable & ~(is_foreign & has_english[facet])
