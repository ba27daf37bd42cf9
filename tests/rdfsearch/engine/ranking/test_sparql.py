import pyoxigraph
from hypothesis import given
from hypothesis import strategies as st

from rdfsearch.engine.features.clues import Measure, Trait
from rdfsearch.engine.ranking.explain import exact_count
from rdfsearch.engine.ranking.sparql import exact_query
from tests.rdfsearch.graphs import EX, index_of, turtle

STATEMENTS = [
    ':colour "red"',
    ':colour "Red"@en',
    ':colour "say \\"blue\\""',
    ":habitat :river",
    ":habitat :wood",
    f":zone <{EX}Z#zone>",
    f":zone <{EX}Z#zones>",
    ":mass 10",
    ":mass 11.5",
    ":mass 300",
    ':seen "ca. 1920"^^xsd:date',
    ':seen "1990-01-02"^^xsd:date',
    ':span "30 cm"',
    ':span "1.2m"',
    ':span "2 kg"',
    ':load [ schema:value 500 ; schema:unitCode "GRM" ]',
    ":load [ schema:value 12 ; :unit :KiloGM ]",
    ':nest [ :of "mud" ]',
    ':calls ("tick" "churr")',
]
entities = st.lists(st.lists(st.sampled_from(STATEMENTS), min_size=1, max_size=6), min_size=1, max_size=6)


@given(entities, st.data())
def test_oxigraph_finds_as_many_exact_matches_as_the_page_says(described, data):
    text = "".join(f":e{n} a :T ; {' ; '.join(parts)} .\n" for n, parts in enumerate(described))
    text += ":river skos:broader :wetland ."
    index = index_of(text, EX + "T")
    features = index.features
    choices = [Trait(int(facet), feature) for feature, facet in enumerate(features.facet)]
    for facet in (number for number, found in enumerate(features.facets) if found.scale):
        choices += [Measure(facet, low, high) for low, high in [(10, 10), (11, 1950), (1990, 1990), (0, float("inf"))]]
    picked = data.draw(st.lists(st.tuples(st.sampled_from(choices), st.booleans()), min_size=1, max_size=3))
    clues = [type(clue)(**vars(clue) | {"absent": absent}) for clue, absent in picked]
    store = pyoxigraph.Store()
    store.load(turtle(text), pyoxigraph.RdfFormat.TURTLE)
    assert len(list(store.query(exact_query(index, clues)))) == exact_count(features, clues)
