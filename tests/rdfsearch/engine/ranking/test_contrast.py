from hypothesis import given
from hypothesis import strategies as st

from rdfsearch.engine.ranking.contrast import contrast
from rdfsearch.engine.ranking.explain import MatchStatus
from tests.rdfsearch.graphs import clue, index_of


def compared(index, *names, clues=()):
    entities = [int(index.texts.called(name)[0]) for name in names]
    return contrast(index, entities, clues, shows_facet=lambda facet: facet.askable)


def by_label(rows):
    return {row.label: row for row in rows}


def test_rows_part_into_differences_gaps_and_what_is_shared(birds):
    found = compared(birds, "Grey heron", "Bittern")
    assert [row.label for row in found.differing] == ["Colour", "Habitat"]  # wholly different, then half
    assert [row.label for row in found.partly_recorded] == ["Mass"]
    assert [row.label for row in found.shared] == ["Eats"]


def test_lacking_a_value_is_not_the_same_as_having_no_record(birds):
    heron, bittern, dodo = by_label(compared(birds, "Grey heron", "Bittern", "Dodo").differing)["Habitat"].cells
    assert (heron.distinct, heron.shared, heron.lacking) == (["River"], ["Marsh"], [])
    assert (bittern.distinct, bittern.shared, bittern.lacking) == ([], ["Marsh"], ["River"])
    assert not dodo.is_recorded


def test_a_broader_value_is_not_set_against_a_narrower_one():
    pair = index_of("""
        :a a :Bird ; rdfs:label "Dipper" ; :habitat :river . :b a :Bird ; rdfs:label "Snipe" ; :habitat :wetland .
        :c a :Bird ; rdfs:label "Jay" ; :habitat :wood . :river skos:broader :wetland .""")
    dipper, snipe = by_label(compared(pair, "Dipper", "Snipe").differing)["Habitat"].cells
    assert (dipper.distinct, snipe.distinct, snipe.shared) == (["River"], [], ["Wetland"])


def test_numbers_that_are_close_tell_less_than_ones_far_apart():
    rows = [("Wren", 100, 10), ("Tit", 104, 40), ("Owl", 100, 10), ("Jay", 300, 40)]
    sizes = index_of("".join(f':{n} a :Bird ; rdfs:label "{n}" ; :mass {m} ; :span {s} .' for n, m, s in rows))
    assert [row.label for row in compared(sizes, "Wren", "Tit").differing] == ["Span", "Mass"]


def test_each_cell_is_judged_on_what_the_visitor_said(birds):
    found = compared(birds, "Wren", "Kingfisher", "Dodo", clues=[clue(birds, "Colour", "brown")])
    said = [cell.said for cell in by_label(found.differing)["Colour"].cells]
    assert said == [
        [(status, "Brown")] for status in (MatchStatus.MATCHING, MatchStatus.CONFLICTING, MatchStatus.UNKNOWN)
    ]


@given(st.lists(st.integers(0, 5), min_size=2, max_size=4, unique=True))
def test_the_order_of_the_columns_changes_nothing_else(birds, entities):
    one, other = contrast(birds, entities), contrast(birds, entities[::-1])
    assert [row.label for row in one.differing] == [row.label for row in other.differing]
    assert all(cell.is_recorded and not cell.distinct for row in one.shared for cell in row.cells)
