from rdfsearch.engine.query.sentence import understand
from rdfsearch.engine.ranking.explain import clue_parts
from tests.rdfsearch.graphs import form, index_of
from tests.rdfsearch.museum import museum


def read(index, text):
    return [clue_parts(index, clue) for clue in understand(index, text).clues]


def test_paths_through_a_museums_events_get_everyday_names_and_keep_their_own_words():
    index = index_of(museum(30), "http://example.org/Work")
    assert set(form(index)) == {"Maker", "Classification", "Earliest production date"}
    assert read(index, "produced by Ada Lane") == read(index, "maker Ada Lane") == [("Maker", "Ada Lane")]
    assert understand(index, "produced by Ada Lane").rest == ""


def test_steps_are_joined_into_a_phrase_and_a_datatype_is_no_name():
    laureates = "".join(
        f""":l{n} a :Laureate ; :address [ :addressCountry "c{n % 2}" ] ; :medal [ xsd:decimal {n}.5 ] ;
            :laureateAward [ xsd:integer {1950 + n} ; :awardCategory "k{n % 3}" ] ."""
        for n in range(6)
    )
    assert set(form(index_of(laureates))) == {
        *("Address country", "Medal number", "Laureate award year", "Laureate award category")
    }


def test_names_that_would_be_the_same_list_their_steps():
    birds = "".join(f':b{n} a :Bird ; :nestSite "s{n % 2}" ; :nest [ :site "t{n % 3}" ] .' for n in range(6))
    assert set(form(index_of(birds))) == {"Nest site", "Nest › Site"}


def test_links_that_are_followed_backwards_read_forwards():
    people = "".join(f":p{n} a :Person ; :age {n} ." for n in range(6))
    links = ':f rdfs:label "F" ; :directedBy :p0, :p1 ; :castMember :p1, :p2 ; :belongsTo :p3, :p4 .'
    assert set(form(index_of(people + links))) == {"Age", "Directed", "Cast member of", "Belongs to (in reverse)"}
