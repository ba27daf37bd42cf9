import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rdfsearch.engine.parsers.tables.ranges import range_end
from tests.rdfsearch.engine.parsers.tables.test_table_rows import workbook

TREES = [
    ["Species", "Bark", "Height (m)", "Evergreen"],
    ["Taxus baccata", "red", "15", "yes"],
    ["Betula pendula", "white", "25", "no"],
    ["Fagus sylvatica", "grey", "40", "no"],
]


def text(rows, separator=","):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    return file.getvalue()


def turned(rows, corner):
    names, *traits = zip(*rows, strict=True)
    return [[corner, *names[1:]], *traits]


def melted(rows, header):
    return [header, *([row[0], *pair] for row in rows[1:] for pair in zip(rows[0][1:], row[1:], strict=True))]


@pytest.mark.parametrize("corner", ["Character", "", "MERKMAL", "Caractère", "Species", "Trait / Taxon", "Aspect"])
def test_taxa_in_columns_give_what_taxa_in_rows_do(sheet, corner):
    read = sheet(text(turned(TREES, corner), ";"))
    assert (read.things, read.document.tables[0].doubts) == (sheet(text(TREES)).things, {})


def test_a_turned_table_may_have_common_names_and_a_column_of_units(sheet):
    read = sheet(
        "No.,Trait,Unit,Yew,Birch,Beech,Notes\n1,Bark,,red,white,grey,old\n2,Height,m,15,varies,40\n3,Girth,m,4,1,3\n"
    )
    assert read.things["yew"] == {"label": ["Yew"], "Bark": ["red"], "Height (m)": ["15"], "Girth (m)": ["4"]}
    assert "line 3: “varies”" in read.report and "“Notes” is left out" in read.report


@pytest.mark.parametrize(
    "header",
    [
        ["taxon", "trait", "value"],
        ["scientificName", "measurementType", "measurementValue"],
        ["Art", "Merkmal", "Ausprägung"],
        ["Espèce", "Caractère", "État"],
        ["species", "name", "value"],
        ["Tree", "What", "Observed"],
    ],
)
def test_long_format_gives_what_wide_format_does(sheet, header):
    assert sheet(text(melted(TREES, header), "\t")).things == sheet(text(TREES)).things


def test_traits_down_the_margin_show_a_turned_table_of_words(sheet):
    assert sheet(",Robin,Wren\nBreast colour,red,brown\nBill,thin,thin\nHabitat,garden,hedge\n").names == [
        "Robin",
        "Wren",
    ]


def test_long_format_may_give_a_range_in_two_columns(sheet):
    read = sheet("Taxon,Trait,Min,Max,Unit\nOwl,mass,280,300,g\nOwl,wing,27,29,cm\nWren,mass,8,9,g\n")
    assert read.things["owl"] == {"label": ["Owl"], "Mass (g)": ["280", "300"], "Wing (cm)": ["27", "29"]}


def test_long_format_keeps_units_repeats_and_what_is_said_of_the_thing(sheet):
    read = sheet(
        "id,Family,Genus,Species,Trait,Value,Unit,Recorder\n1,Oaks,Quercus,alba,leaf,12,cm,A\n"
        "2,Oaks,Quercus,alba,Leaf,200,mm,B\n3,Willows,Salix,alba,leaf,8,cm,A\n4,Willows,Salix,alba,bark,grey,,A\n"
        "5,Willows,Salix,alba,bark,brown,,A\n"
    )
    oak, willow = read.things["quercus-alba"], read.things["salix-alba"]
    assert (oak["Family"], oak["Leaf (cm)"], willow["Bark"]) == (["Oaks"], ["12", "20"], ["brown", "grey"])
    assert "“Recorder” is left out" in read.report


@given(st.lists(st.tuples(st.sampled_from(["red", "grey", ""]), st.integers(1, 99)), min_size=2, max_size=5))
@settings(derandomize=True, deadline=None, max_examples=20)
def test_a_chosen_layout_gives_the_same_things_as_rows_do(sheet, traits):
    rows = [["Name", "Bark", "Height"], *([f"Tree {at}", *each] for at, each in enumerate([("red", 7), *traits]))]
    things = sheet(text(rows)).things
    assert sheet(text(turned(rows, "A")), layout="columns").things == things
    assert sheet(text(melted(rows, "ABC")), layout="long").things == things


@pytest.mark.parametrize(
    "table",
    [
        "Character,Film,Species\nShrek,Shrek,ogre\nDonkey,Shrek,donkey\nNemo,Finding Nemo,fish\n",
        "Trait,Type,Source\nHeight,number,flora\nBark,words,field\n",
        "Name,Leaf area,Flower color,Petal formula\nYew,3,red,a\nBirch,12,green,b\n",
        "Species,Sex,Mass\nWren,m,9\nWren,f,8\nOwl,m,300\nOwl,f,350\n",
        "Name,Property,Value\nIron,hard,3\nGold,soft,900\nTin,soft,2\n",
        "Country,Year,People\nChad,2000,8\nChad,2020,16\nMali,2000,11\nMali,2020,21\n",
        "Family,Genus,Common name\nOwls,Tyto,Barn owl\nOwls,Strix,Tawny owl\nOwls,Strix,Ural owl\n",
        ",Wood,Heath,Coast\nAdder,x,x,\nToad,x,,\nNewt,,x,x\n",
    ],
)
def test_an_ordinary_table_is_left_as_it_is_and_raises_no_question(sheet, table):
    [preview] = sheet(table).document.tables
    assert (preview.readings["layout"], preview.doubts) == ("rows", {})


def test_a_shape_in_doubt_is_asked_about_and_a_choice_overrules_any_guess(sheet):
    survey = "Site,Parus major,Sitta europaea\nWood,4,2\nPark,7,1\n"
    read = sheet(survey)
    assert (read.names, list(read.document.tables[0].doubts)) == (["Park", "Wood"], ["layout"])
    assert "line 1" in read.report and "--layout" in read.report
    read = sheet(survey, layout="columns")
    assert (read.names, read.notes) == (["Parus major", "Sitta europaea"], [])
    assert "Bark" in sheet(text(turned(TREES, "Character")), layout="rows").names


@pytest.mark.parametrize(
    ("low", "high", "common"),
    [
        ("Height min (cm)", "Height max (cm)", "Height (cm)"),
        ("leaf_length_min_ly", "leaf_length_Max_ly", "leaf_length_ly"),
        ("Min. height", "Max. height", "height"),
        ("minimumElevationInMeters", "maximumElevationInMeters", "ElevationInMeters"),
        ("Hmin", "Hmax", "H"),
        ("minlength", "maxlength", "length"),
        ("HeightMin", "HeightMax", "Height"),
        ("Height (min, cm)", "Height (max, cm)", "Height (cm)"),
        ("Height (min)", "Height (max)", "Height"),
        ("HEIGHT.MIN", "HEIGHT.MAX", "HEIGHT"),
        ("Höhe von (cm)", "Höhe bis (cm)", "Höhe (cm)"),
        ("Altura mínima", "Altura máxima", "Altura"),
        ("mass_low_g", "mass_high_g", "mass_g"),
        ("Altitude lower limit", "Altitude upper limit", "Altitude"),
    ],
)
def test_a_minimum_and_a_maximum_are_one_range(sheet, low, high, common):
    assert (range_end(low), range_end(high)) == ((common, False), (common, True))
    read = sheet(text([["Name", high, "Bark", low], ["A", "20.5", "red", "10"], ["B", "7", "red", "NA"]]))
    assert list(read.kinds) == ["Name", "Bark", common]
    assert [[v for v in said.values() if v[0][0].isdigit()] for said in read.things.values()] == [
        [["10", "20.5"]],
        [["7"]],
    ]


def test_the_ends_of_a_range_may_differ_in_unit_be_misspelt_or_be_months(sheet):
    read = sheet(
        "Name,Leaf min (mm),Leaf max (cm),Leaf (mm),spore_min,spore_miax,Flowering start,Flowering end\nA,5,2,9,3,4,3,5"
    )
    assert read.things["a"] == {
        "label": ["A"],
        "Leaf range (mm)": ["20", "5"],
        "Leaf (mm)": ["9"],
        "Spore": ["3", "4"],
        "Flowering": ["April", "March", "May"],
    }


@pytest.mark.parametrize(
    ("header", "choices"),
    [
        ("Lower lip,Upper lip", {}),
        ("Year start,Year end", {}),
        ("Vitamin,Maxilla", {}),
        ("Song (min),Mass max", {}),
        ("Height max,Height min", {}),
        ("Height min,Height max", {"ranges": "apart"}),
        ("Height min,Height max", {"kinds": {"height max": "ignored"}}),
    ],
)
def test_other_pairs_of_columns_stay_apart(sheet, header, choices):
    assert list(sheet(f"Name,{header}\nA,3,5\nB,4,9\n", **choices).kinds) == ["Name", *header.split(",")]


@pytest.mark.parametrize(
    ("title", "header"),
    [("Glossar", ["Wort", "Text"]), ("Sheet2", ["Name", "Definition"]), ("Words", ["Entry", "Description"])],
)
def test_a_long_glossary_is_not_the_data(sheet, title, header):
    words = [header, *([f"word {number}", "what it means"] for number in range(9))]
    read = sheet(workbook(**{title: words}, Trees=[["Name", "Bark"], ["Yew", "red"], ["Box", "grey"]]))
    assert read.names == ["Box", "Yew"]


def test_worksheets_join_by_any_of_a_thing_s_names(sheet):
    trees = [["Common name", "Latin name", "Bark"], ["Yew", "Taxus baccata", "red"], ["Box", "Buxus", "grey"]]
    read = sheet(workbook(Trees=trees, Soil=[["Art", "Soil"], ["taxus_baccata", "chalk"]]))
    assert (read.names, read.things["yew"]["Soil"]) == (["Box", "Yew"], ["chalk"])


@pytest.mark.parametrize(
    ("header", "kinds"),
    [
        ("Species,Common name", ["other-name", "name"]),
        ("Name,Vernacular", ["name", "other-name"]),
        ("Taxon,English", ["name", "other-name"]),
        ("Art,Deutscher Name", ["other-name", "name"]),
        ("Nom latin,Nom français", ["name", "other-name"]),
        ("Species,Lookalike", ["name", "one-value"]),
    ],
)
def test_neither_a_latin_name_nor_a_common_one_is_a_trait(sheet, header, kinds):
    assert list(sheet(f"{header}\nTaxus baccata,Yew\nBetula pendula,Birch\n").kinds.values()) == kinds


def test_a_latin_name_of_something_else_is_a_trait(sheet):
    assert sheet("Name,Host\nGall,Quercus rubra\nRust,Rosa canina\n").kinds["Host"] == "one-value"


def test_whole_numbers_without_a_heading_are_row_numbers_only_in_the_margin_or_in_series(sheet):
    assert list(sheet("15,Yew,1\n40,Beech,2\n25,Birch,3\n").kinds.values()) == ["number", "name", "ignored"]
    assert list(sheet(",Name,Age\n15,Yew,9\n4,Box,2\n").kinds.values()) == ["ignored", "name", "number"]
