"""Walk from each entity to the values that describe it, through intermediate nodes and against links."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from kxsite.engine.arrays import Rows, distinct, distinct_pairs, ends_within, expand_ranges, positions_in, ranks_in_runs
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.labels import NONE, Labels, name_links, ranks
from rdfsearch.engine.graph.tensor import Graph, copy_budget
from rdfsearch.engine.graph.terms import local_name

MAX_STEPS = 3
PRIVATE_SHARE = 0.9
LIST_MEMBER = f"{vocabulary.REST}*/{vocabulary.FIRST}"

Path = tuple[str, ...]  # steps as SPARQL writes them: <p>, ^<p>, or LIST_MEMBER


@dataclass
class Facts:
    """Columns: this entity has this value (a term) at the end of this path, whose last step starts at this node."""

    entities: np.ndarray
    paths: np.ndarray
    values: np.ndarray
    subjects: np.ndarray

    def where(self, kept: np.ndarray) -> "Facts":
        kept = np.flatnonzero(kept) if kept.dtype == bool else kept
        return Facts(*(column.take(kept) for column in vars(self).values()))

    @classmethod
    def joined(cls, parts: list["Facts"]) -> "Facts":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def is_transparent(step: str) -> bool:
    """Steps that add nothing to a facet's name: rdf:value, a container's rdf:_1, a blank node's label."""
    return vocabulary.is_value(step) or local_name(step).startswith("_") or vocabulary.name_rank(step) is not None


def walk(graph: Graph, labels: Labels, entities: np.ndarray) -> tuple[list[Path], Facts]:
    walker = _Walker(graph, labels, entities)
    frontier = Facts(np.arange(len(entities), dtype=np.int32), np.zeros(len(entities), np.int32), entities, entities)
    found = []
    for step in range(MAX_STEPS):
        reached = walker.through_lists(walker.forward(frontier, from_entity=step == 0))
        onward = walker.is_intermediate(reached)
        is_blank = reached.values >= graph.first_blank
        is_part = onward & (walker.mentions[reached.values] == 1) & (step > 0)
        found.append(reached.where(~is_blank & ~is_part))
        frontier = reached.where(onward)
    return walker.paths, Facts.joined([*found, walker.backward()])


class _Walker:
    def __init__(self, graph: Graph, labels: Labels, entities: np.ndarray) -> None:
        self.graph, self.labels, self.entities = graph, labels, entities
        self.budget = copy_budget(len(graph))
        self.paths: list[Path] = [()]
        self.is_entity = graph.mask(entities)
        self.is_type = graph.using([vocabulary.TYPE])
        self.is_name = (ranks(graph, vocabulary.name_rank) != NONE) & (graph.objects < graph.literal_count)
        predicates = set(graph.used_predicates.values())
        ignored = [p for p in predicates if vocabulary.is_housekeeping(p) or vocabulary.direct_form(p) in predicates]
        self.is_unit = graph.using(filter(vocabulary.is_unit, predicates))
        self.describes = ~graph.using(ignored) & (ranks(graph, vocabulary.picture_rank) == NONE)
        self.describes[name_links(graph)] = False
        is_placing = self.is_type | graph.using([*vocabulary.BROADER, *vocabulary.NARROWER])
        self.leads_on = graph.mask(graph.subjects[self.describes & ~is_placing & ~self.is_name])
        self.mentions = np.bincount(graph.objects, minlength=len(graph.terms))

    def forward(self, frontier: Facts, from_entity: bool) -> Facts:
        graph = self.graph
        which, statements = self._about(frontier.values)
        objects = graph.objects[statements]
        kept = self.describes[statements]
        if from_entity:
            kept &= ~self.is_name[statements]
        else:
            # A step back to where the walk began says nothing.
            kept &= ~self.is_type[statements] & ~self.is_unit[statements]
            kept &= objects != self.entities[frontier.entities[which]]
        which, statements = which[kept], statements[kept]
        paths = self._extended(frontier.paths[which], graph.predicates[statements])
        return Facts(frontier.entities[which], paths, graph.objects[statements], graph.subjects[statements])

    def backward(self) -> Facts:
        """Named things that link to several entities, such as a collection to its members."""
        graph = self.graph
        links = self.is_entity[graph.objects] & self.describes & ~self.is_type
        links &= (self.labels.label[graph.subjects] != NONE) & (graph.subjects < graph.first_blank)
        subjects, predicates, objects = graph.subjects[links], graph.predicates[links], graph.objects[links]
        useful = graph.mask(predicates[ranks_in_runs(subjects, predicates) > 0])[predicates]
        paths = self._extended(np.zeros(useful.sum(), np.int32), predicates[useful], prefix="^")
        return Facts(positions_in(self.entities, objects[useful]), paths, subjects[useful], objects[useful])

    def through_lists(self, facts: Facts) -> Facts:
        """Replace each rdf:List by its members."""
        graph = self.graph
        first, rest = graph.using([vocabulary.FIRST]), graph.using([vocabulary.REST])
        is_list = graph.mask(graph.subjects[first])[facts.values]
        lists = facts.where(is_list)
        count = len(graph.terms)
        tails = self._tails(distinct(lists.values), graph.subjects[rest], graph.objects[rest])
        which, cells = tails.gather_within(lists.values, self.budget)
        which = np.concatenate([np.arange(len(lists.values)), which])
        members = Rows.of(count, graph.subjects[first], graph.objects[first])
        list_cell, cells = members.gather_within(np.concatenate([lists.values, tails.columns[cells]]), self.budget)
        stems, renumbered = np.unique(lists.paths[which[list_cell]], return_inverse=True)
        paths = (len(self.paths) + renumbered).astype(np.int32)
        flat = replace(lists.where(which[list_cell]), paths=paths, values=members.columns[cells])
        self.paths += [(*self.paths[stem], LIST_MEMBER) for stem in stems]
        return Facts.joined([facts.where(~is_list), flat])

    def is_intermediate(self, facts: Facts) -> np.ndarray:
        """Blank nodes, unlabelled ones that say more, and those that each entity has its own of, like a time span."""
        values = facts.values
        is_private = self.mentions[values] == 1
        mostly_private = np.bincount(facts.paths, is_private) >= PRIVATE_SHARE * np.bincount(facts.paths)
        hides_value = self.leads_on[values] & (is_private | (self.labels.label[values] == NONE))
        hides_value &= mostly_private[facts.paths] | (self.labels.label[values] == NONE)
        is_class = self.graph.mask(distinct(self.graph.objects[self.is_type]))[values]
        return (values >= self.graph.first_blank) | (hides_value & ~self.is_entity[values] & ~is_class)

    def _tails(self, heads: np.ndarray, cells: np.ndarray, rests: np.ndarray) -> Rows:
        """Each list's cells after the first. Only cells that another list has too count against the budget."""
        following = defaultdict(list)
        for cell, rest in zip(cells.tolist(), rests.tolist(), strict=True) if len(heads) else []:
            following[cell].append(rest)
        owners, tails, walked, spare = list[int](), list[int](), set[int](), self.budget
        for head in heads.tolist():
            own, waiting = {head}, [head]
            while waiting and (waiting[-1] not in walked or spare > 0):
                cell = waiting.pop()
                spare -= len(following[cell]) * (cell in walked)
                walked.add(cell)
                waiting += set(following[cell]) - own
                own.update(following[cell])
            tails += own - {head}
            owners += [head] * (len(own) - 1)
        return Rows.of(len(self.graph.terms), np.array(owners, np.int32), np.array(tails, np.int32))

    def _about(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`Graph.about` within the budget. A node that is cut short keeps the first values of each property."""
        graph = self.graph
        starts, ends = graph.spans(nodes)
        kept_ends = ends_within(starts, ends, self.budget)
        which, statements = expand_ranges(starts, kept_ends)
        if (is_cut := (kept_ends < ends)[which]).any():
            in_turns = np.lexsort((ranks_in_runs(graph.subjects, graph.predicates), graph.subjects))
            statements[is_cut] = in_turns[statements[is_cut]]
        return which, statements

    def _extended(self, paths: np.ndarray, predicates: np.ndarray, prefix: str = "") -> np.ndarray:
        stems, steps, renumbered = distinct_pairs(paths, predicates)
        start = len(self.paths)
        for stem, predicate in zip(stems.tolist(), steps.tolist(), strict=True):
            self.paths.append((*self.paths[stem], prefix + self.graph.used_predicates[predicate]))
        return (start + renumbered).astype(np.int32)
