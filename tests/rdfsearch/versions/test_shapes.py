"""A table that an earlier release read keeps its shape, and a change of shape reveals and loses nothing."""

import pytest

from rdfsearch.engine.edits.likeness import reveals
from rdfsearch.engine.graph.terms import text_of
from rdfsearch.engine.parsers.document import read
from rdfsearch.engine.parsers.tables import memory
from rdfsearch.engine.parsers.tables.recognition import SourceTables
from rdfsearch.services import sources
from tests.rdfsearch.versions.curator import attached, workbook

RANGES = "Name,Span min,Span max,Colour\nOsprey,145,170,brown\nHobby,74,84,grey\n"
TURNED = "Character,Falco tinnunculus,Falco peregrinus\nColour,red,grey\nSpan (cm),75,105\nSite,tower,Cheddar\n"
LONG = "Taxon,Trait,Value\nOsprey,site,Garten\nOsprey,span,160\nHobby,site,pine\nHobby,span,80\n"


def again(earlier, later=None, as_format_1=False, **choices):
    """The IRIs and values that a table gives when it is first read, and when it is read from that memory."""
    known, stated = [], []
    for content, chosen, is_old in (
        (earlier, choices.pop("before", {}), as_format_1),
        (later or earlier, choices, False),
    ):
        tables = SourceTables({"*": chosen}, known, file_name="t.csv", as_format_1=is_old)
        stated.append(
            set(read("t.csv", content if isinstance(content, bytes) else content.encode(), "b:/", tables).terms)
        )
        tables.finish()
        known = memory.loads(memory.dumps(tables.known))
    return stated


@pytest.mark.parametrize(
    "table",
    [
        RANGES,
        TURNED,
        LONG,
        "Osprey,brown,145\nHobby,grey,74\n",
        "Species,English,Photo,Flight\nFalco tinnunculus,Kestrel,k.jpg,3-5\nFalco peregrinus,Peregrine,p.jpg,4-6\n",
        workbook(Birds="Species,Colour\nOsprey,brown\nHobby,grey\n", Nests="Taxon,Site\nOsprey,Garten\nHobby,pine\n"),
    ],
    ids=["ranges", "turned", "long", "no header", "kinds", "worksheets"],
)
def test_a_table_that_the_first_release_read_is_read_as_it_was(table):
    before, after = again(table, as_format_1=True)
    assert before == after != again(table)[0]


def test_a_sheet_that_its_curator_turns_keeps_its_iris():
    rows = "Name,Colour,Span (cm),Site\nFalco tinnunculus,red,75,tower\nFalco peregrinus,grey,105,Cheddar\n"
    assert len({frozenset(terms) for terms in again(rows, TURNED) + again(TURNED, rows)}) == 1


@pytest.mark.parametrize(
    ("table", "before", "after", "secret"),
    [
        (RANGES, {"ranges": "apart", "kinds": {"Span max": "ignored"}}, {"ranges": "joined"}, "170"),
        (RANGES, {"kinds": {"Span": "ignored"}}, {"ranges": "apart"}, "170"),
        (RANGES, {"kinds": {"Span": "ignored"}}, {"ranges": "apart"}, "145"),
        (TURNED, {"layout": "rows", "kinds": {"Falco peregrinus": "ignored"}}, {"layout": "columns"}, "Cheddar"),
        (TURNED, {"kinds": {"Site": "ignored"}}, {"layout": "rows"}, "Cheddar"),
        (LONG, {"layout": "rows", "kinds": {"Value": "ignored"}}, {"layout": "long"}, "Garten"),
        (LONG, {"kinds": {"site": "ignored"}}, {"layout": "rows"}, "Garten"),
    ],
    ids=range(7),
)
def test_another_shape_does_not_reveal_an_ignored_column(table, before, after, secret):
    for terms in again(table, before=before, **before | after):
        assert secret not in {text_of(term) for term in terms if term[0] == '"'}


@pytest.mark.parametrize(
    ("shown", "withheld"), [("violet", "violet or yellow"), ("April", "Mar-May"), ("3", "1/3"), ("red", "[red")]
)
def test_a_retracted_cell_covers_the_states_that_it_is_now_split_into(shown, withheld):
    assert reveals(f'"{shown}"', f'"{withheld}"') and not reveals('"June"', f'"{withheld}"')


def test_edits_follow_two_columns_into_one_range(empty):
    sources.take_files(empty.dataset, [attached("spans.csv", RANGES)], "", "ask")
    empty.dataset.files.update(is_format_1=True)
    empty.built()
    empty.retract("Osprey", "Span max")
    assert "170" not in empty.public() and "Span min" in empty.public()
    empty.choose(ranges="joined")
    assert "170" not in empty.public() and "Span min" not in empty.public()
    assert (empty.row("Osprey")["Span"], empty.row("Hobby")["Span"]) == ("145", "74; 84")
