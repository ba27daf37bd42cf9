import math

from hypothesis import given, settings
from hypothesis import strategies as st

from rdfsearch.engine.export.single_access import COUPLETS_PER_TAXON, single_access_key
from rdfsearch.engine.features.clues import Measure
from tests.rdfsearch.graphs import index_of, upload_of


def key_of(index):
    return single_access_key(index.features, list(range(index.features.entity_count)))


def asked(index):
    return [index.features.facets[couplet.facet].label for couplet in key_of(index)]


def ends(index, couplet, specimen):
    """The names at each end that a specimen can reach. In a facet that it lacks, it may show anything."""
    seen = specimen[index.features.facets[couplet.facet].label]
    fitting = [
        lead
        for lead in couplet.leads
        if seen is None
        or (
            lead.clue.low <= seen < lead.clue.high
            if isinstance(lead.clue, Measure)
            else seen in (index.feature_name(feature).lower() for feature in lead.clue.features)
        )
    ]
    assert len(fitting) == (2 if seen is None else 1)
    for lead in fitting:
        yield from ends(index, lead.couplet, specimen) if lead.couplet else [set(map(index.entity_name, lead.entities))]


TAXA = st.tuples(
    st.sets(st.sampled_from(["red", "blue", "green", "white"]), max_size=2),
    st.sets(st.sampled_from(["oval", "round", "square"]), max_size=2),
    st.sets(st.integers(1, 60), max_size=2),
)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(TAXA, min_size=2, max_size=10))
def test_any_specimen_of_a_taxon_keys_out_to_it(taxa):
    def statements(colours, shapes, sizes):
        said = [*(f':colour "{it}"' for it in colours), *(f':shape "{it}"' for it in shapes)]
        return "".join(f" ; {each}" for each in sorted([*said, *(f":size {it}" for it in sizes)]))

    index = index_of("".join(f':t{n} a :T ; rdfs:label "T{n}"{statements(*it)} .' for n, it in enumerate(taxa)))
    key = key_of(index)
    assert len(key) <= COUPLETS_PER_TAXON * len(taxa)
    for couplet in key:
        assert all(lead.couplet.reached_from == couplet.number for lead in couplet.leads if lead.couplet)
    is_numeric = any(facet.scale for facet in index.features.facets)
    for n, (colours, shapes, sizes) in enumerate(taxa if key else []):
        for colour in colours or [None]:
            for shape in shapes or [None]:
                for size in (sizes if is_numeric else list(map(str, sizes))) or [None]:
                    specimen = {"Colour": colour, "Shape": shape, "Size": size}
                    assert all(f"T{n}" in end for end in ends(index, key[0], specimen))


def test_the_easier_question_comes_first_and_a_dependent_one_waits():
    moths = "Name,Wings,Wing colour,Gut\nA,yes,red,long\nB,yes,blue,short\nC,yes,green,long\nD,no,,short\n"
    guide = "Character,Ease,Depends on\nWings,4,\nWing colour,1,Wings: yes\nGut,5,\n"
    assert asked(upload_of({"moths.csv": moths, "guide.csv": guide})[0]) == ["Wings", "Wing colour", "Wing colour"]


def test_a_number_is_split_in_its_widest_gap_and_twins_end_as_a_group():
    index = upload_of({"a.csv": "Name,Length (mm)\nA,10-14\nB,11-13\nC,26-30\nD,27-33\n"})[0]
    (couplet,) = key_of(index)
    assert [(lead.clue.low, lead.clue.high) for lead in couplet.leads] == [(-math.inf, 20), (20, math.inf)]
    assert [sorted(map(index.entity_name, lead.entities)) for lead in couplet.leads] == [["A", "B"], ["C", "D"]]


def test_typical_masses_that_are_close_tell_nothing_apart():
    index = upload_of({"a.csv": "Name,Mass (kg)\nCheetah,45\nLeopard,50\nCat,4\n"})[0]
    (couplet,) = key_of(index)
    assert sorted(map(index.entity_name, couplet.leads[1].entities)) == ["Cheetah", "Leopard"]


def test_a_value_is_never_set_against_a_broader_one():
    index = index_of(
        ":a a :T ; :in :forest . :b a :T ; :in :jungle . :c a :T ; :in :desert . :jungle skos:broader :forest ."
    )
    (couplet,) = key_of(index)
    assert [list(map(index.feature_name, lead.clue.features)) for lead in couplet.leads] == [["Desert"], ["Forest"]]
