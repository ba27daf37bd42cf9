"""Which entity a row of someone else's table is, by its name and its traits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from kxsite.engine.arrays import best, contains
from kxsite.engine.text.words import STOP_WORDS, folded, words
from rdfsearch.engine.features.clues import Clue, Trait, either
from rdfsearch.engine.features.matrix import VALUES_READ
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.lookup import clue_by_value
from rdfsearch.engine.query.numeric_facets import measure_in
from rdfsearch.engine.query.spelling import is_english_word
from rdfsearch.engine.ranking.explain import MatchStatus, match_statuses
from rdfsearch.engine.ranking.search import answer

# How alike two names are.
SAME, SAME_BUT_FOR_AUTHORITY, NEARLY, LEAST = 1.0, 0.98, 0.95, 0.55
REORDERED, CONTAINED = 0.95, 0.65  # of what is left when the order of words, or all further words, are ignored
BY_TRAITS_ALONE = 0.5  # the highest score for an entity whose name is unlike the one that was given
CONFLICT_COST, UNKNOWN_COST = 0.4, 0.05  # of the score, if all of the traits are so
SHORTLIST = 25  # from each way of finding names
NAMES_COMPARED = 30  # of one entity

_SCIENTIFIC = re.compile(
    r"(?P<name>[A-Z][a-zë]+(?: (?:× ?)?[a-zë-]{2,}\.?){0,3}?),? "
    r"(?P<authority>\(?(?:(?:de|van|von|der|du|la|le) |d['’])*[A-ZÀ-ÞČŠŽ].*)"
)
_IN_AUTHORITY = frozenset("ex et al f fil in and de van von der den du la le y".split())
_YEAR = re.compile(r"\b(?:1[7-9]|20)\d\d\b")


@dataclass(frozen=True)
class Candidate:
    entity: int
    score: float  # up to 1
    is_match: bool = False  # safe to take without a look


@dataclass(frozen=True)
class _Name:
    whole: str  # folded, as `bare` is
    bare: str
    authority: str = ""

    @classmethod
    def of(cls, text: str) -> "_Name":
        """Finds the authority in "Bufo bufo (L., 1758)", and none in "Portrait of Mary" or "Red fox (Juvenile)"."""
        if found := _SCIENTIFIC.fullmatch(" ".join(text.split())):
            name, authority = words(found["name"]), found["authority"]
            is_latin = not all(map(is_english_word, name))
            is_cited = _YEAR.search(authority) or (name[1:] and ("." in authority or is_latin))
            lower_case = {word for word in re.findall(r"\b[^\W\d]{2,}", authority) if word.islower()}
            if is_cited and STOP_WORDS.isdisjoint(name) and lower_case <= _IN_AUTHORITY:
                return cls(folded(text), " ".join(name), authority)
        return cls(folded(text), folded(text))

    def similarity(self, other: "_Name") -> float:
        if self.whole == other.whole:
            return SAME
        if self.bare == other.bare and _may_be_one_authority(self.authority, other.authority):
            return SAME_BUT_FOR_AUTHORITY
        return NEARLY * max(
            OSA.normalized_similarity(self.bare, other.bare),
            REORDERED * OSA.normalized_similarity(*(" ".join(sorted(name.bare.split())) for name in (self, other))),
            CONTAINED * fuzz.token_set_ratio(self.bare, other.bare) / 100,
        )


def reconcile(index: DatasetIndex, name: str, traits: Sequence[tuple[int, list[str]]], limit: int) -> list[Candidate]:
    """`traits` are facets, each with values of which any will do. The best candidate comes first."""
    read = [(facet, _clues(index, facet, values)) for facet, values in traits]
    similarity = _alike(index, _Name.of(name)) if folded(name) else {}
    if not similarity:
        found = answer(index, [clues[0] for _, clues in read if clues], "", limit)
        scores = found.probabilities * (BY_TRAITS_ALONE if folded(name) else 1)
        fitting = found.entities[(found.statuses == MatchStatus.MATCHING).any(axis=1)]
        return [Candidate(entity, float(scores[entity])) for entity in fitting.tolist()]
    entities, alike = np.array(list(similarity), np.int32), np.array(list(similarity.values()))
    conflicts, unknown = np.zeros((2, len(entities)))
    for facet, clues in read:
        agrees = (match_statuses(index.features, clues, entities) == MatchStatus.MATCHING).any(axis=1)
        is_known = contains(index.features.known[facet], entities)
        conflicts, unknown = conflicts + (is_known & ~agrees), unknown + ~is_known
    scores = alike * (1 - (CONFLICT_COST * conflicts + UNKNOWN_COST * unknown) / max(len(read), 1))
    # Never on a near miss: Carex flacca is one letter or two from other sedges, which the data may lack.
    is_safe = (alike >= SAME_BUT_FOR_AUTHORITY) & (conflicts == 0)
    is_safe &= is_safe.sum() == 1
    order = best(scores + is_safe, limit).tolist()
    return [Candidate(int(entities[at]), float(scores[at]), bool(is_safe[at])) for at in order]


def _alike(index: DatasetIndex, name: _Name) -> dict[int, float]:
    texts = index.texts
    near = process.extract(name.bare, texts.names.unpacked, scorer=fuzz.ratio, score_cutoff=70, limit=SHORTLIST)
    with_words = texts.keywords.scores(name.bare)
    shortlist = {
        *(entity for _, _, row in near for entity in texts.named[row][:SHORTLIST].tolist()),
        *texts.starting(name.bare, SHORTLIST),
        *(entity for entity in best(with_words, SHORTLIST).tolist() if with_words[entity] > 0),
    }
    similarity = {entity: max(map(name.similarity, _names_of(index, entity))) for entity in sorted(shortlist)}
    similarity |= dict.fromkeys(texts.called(name.whole).tolist(), SAME)  # in any language, or by a record's number
    return {entity: alike for entity, alike in similarity.items() if alike >= LEAST and entity not in index.stubs}


def _names_of(index: DatasetIndex, entity: int) -> list[_Name]:
    terms = index.labels.names[index.node(entity)][:NAMES_COMPARED].tolist()
    return list(map(_Name.of, {index.entity_name(entity), *(index.labels.name(index.graph, term) for term in terms)}))


def _may_be_one_authority(one: str, other: str) -> bool:
    """As "L." and "(Linnaeus, 1758)" may. The same name from two authors is two taxa."""
    if not (one and other):
        return True
    years = [set(_YEAR.findall(authority)) for authority in (one, other)]
    fewer, more = sorted(([word for word in words(each) if word.isalpha()] for each in (one, other)), key=len)
    is_abbreviated = all(any(a.startswith(b) or b.startswith(a) for b in more) for a in fewer)
    return is_abbreviated and not (all(years) and years[0].isdisjoint(years[1]))


def _clues(index: DatasetIndex, facet: int, values: list[str]) -> list[Clue]:
    """A value that the data does not have gives none, and so conflicts with whatever is recorded."""
    clues = [clue for value in values if (clue := _clue(index, facet, value))]
    traits = [clue for clue in clues if isinstance(clue, Trait)]
    return [either(traits)] if traits else clues


def _clue(index: DatasetIndex, facet: int, value: str) -> Clue | None:
    features = index.features
    if clue := clue_by_value(index, facet, value):
        return clue
    if features.facets[facet].scale:
        return measure_in(index, facet, value)
    if (term := index.graph.with_key(value)) is not None and (feature := features.find(facet, term)) is not None:
        return Trait(facet, feature)
    named = (at for at in features.of_facet(facet)[:VALUES_READ] if folded(index.feature_name(at)) == folded(value))
    return next((Trait(facet, feature) for feature in named), None)
