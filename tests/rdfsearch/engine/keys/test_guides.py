from tests.mediaretrieval.albums import png
from tests.rdfsearch.graphs import about, clue, conditions_of, facet, pictures_of, sheet_of, upload_of

TABLE = """Name,Wings,Wing colour,Length,Entered by,Source,Author,Page
Ant,no,,4,AB,Smith 1990,(L.) Mill.,3
Bee,yes,clear,12,AB,Smith 1990,L.,3
Moth,yes,Brown,20,CD,Jones et al.,L.,4
Fly,yes,clear,7,CD,Jones et al.,Hook. ex Benth.,4
"""
COLUMNS = """Character,Question,Hint,Ease,Group,Units,Depends on,Image
wing_colour,What colour are the wings?,Hold it to the light,hard,wings,,Wings: yes,wing.png
Length,How long is it?,,1,,mm,,
Page,,,never,,,,
Legs,How many legs?,,2,,,,
Wings,Does it have wings?,,so-so,wings,,,
"""
VALUES = "character,value,definition,picture\nWing colour,brown,Like bark,bark.png\n"


def test_sheets_that_describe_columns_and_values_word_the_questions():
    files = {
        "about.csv": COLUMNS,
        "insects.csv": TABLE,
        "values.csv": VALUES,
        "wing.png": png("a"),
        "bark.png": png("b"),
    }
    index, notes = upload_of(files)
    colour, brown = about(index, "Wing colour"), clue(index, "Wing colour", "Brown").feature
    assert set(sheet_of(index)) == {"Ant", "Bee", "Moth", "Fly"}
    assert (colour.wording, colour.hint, colour.rating) == ("What colour are the wings?", "Hold it to the light", 2)
    assert (colour.group, conditions_of(index, "Wing colour")) == ("Wings", ["Yes"])
    assert (about(index, "Length (mm)").rating, about(index, "Page").askable) == (5, False)
    assert index.definition(brown) == "Like bark"
    assert pictures_of(index, index.owners.of_feature(brown)) == [("bark.png", "", "")]
    assert pictures_of(index, index.owners.of_facet(facet(index, "Wing colour"))) == [("wing.png", "", "")]
    assert notes == [
        "skipped: about.csv, line 5: the description of “Legs”, since no table has such a column",
        "skipped: about.csv, line 6: the ease “so-so”. Write 1 for the easiest to 5 for the hardest, or “never”",
    ]


def test_citations_authorities_and_who_entered_a_row_are_asked_only_if_given_an_ease():
    def asked(files):
        return {each.label for each in upload_of(files)[0].features.facets if each.askable}

    assert asked({"insects.csv": TABLE}) == {"Wings", "Wing colour", "Length", "Page"}
    assert "Entered by" in asked({"insects.csv": TABLE, "about.csv": "column,ease\nEntered by,3\n"})
    novels = "Title,Author,Source\nEmma,Austen,gift\nPersuasion,Austen,gift\nDracula,Stoker,bought\n"
    assert asked({"novels.csv": novels}) == {"Author", "Source"}


def test_what_no_specimen_shows_is_asked_last():
    table = """Name,Class,Family,Edible,Cap,Number of species,Number of gills,IUCN status,Field notes
A,e,Aceae,yes,red,12,40,LC,seen twice
B,p,Bceae,no,red,3,60,LC,seen twice
C,e,Aceae,no,tan,170,25,EN,check"""
    index, _ = upload_of({"fungi.csv": table})
    assert {each.label for each in index.features.facets if each.ease == 1} == {"Cap", "Number of gills"}
