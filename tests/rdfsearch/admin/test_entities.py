import pytest

from rdfsearch.models import Dataset, Edit
from rdfsearch.services import datasets, sources
from rdfsearch.services.graph import curated_graph
from tests.rdfsearch.admin.pages import Pages
from tests.rdfsearch.graphs import BIRDS, EX, add_file, form, new_dataset, ntriples

XSD = "http://www.w3.org/2001/XMLSchema#"


def exported(dataset):
    dataset.refresh_from_db()
    return ntriples(curated_graph(dataset))


def test_a_correction_shows_at_once_then_goes_live_and_outlives_a_new_file(pages):
    page = pages.entity("Wren").follow("Correct Colour").press("Save", value="Blue")
    assert page.message.startswith("Corrected “Colour” of “Wren” from “brown” to “Blue”.")
    assert {"Colour Blue added pending Correct Retract", "Colour brown retracted pending Restore"} <= set(page.rows)
    assert EX not in page.soup.get_text()
    assert f'<{EX}wren> <{EX}colour> "Blue" .' in exported(pages.dataset)

    add_file(pages.dataset, BIRDS + ':jay a :Bird ; rdfs:label "Jay" ; :colour "blue" .', replace=True)
    pages.built()
    assert pages.exact(predicate=f"{EX}colour", value="blue") == ["Jay", "Kingfisher", "Wren"]
    assert pages.exact(predicate=f"{EX}colour", value="brown") == ["Bittern", "Tawny owl"]
    assert "pending" not in " ".join(pages.entity("Wren").rows)


def test_added_statements_reuse_the_datas_terms_or_make_new_ones(pages):
    page = pages.entity("Dodo")
    for name, value in [("habitat", "wood"), ("Habitat", "Sea cliff"), ("Mass", "12,500"), ("Can fly", "no")]:
        page = page.press("Add", name=name, value=value)
    pages.entity("Wren").press("Add", name="can fly", value="yes")
    index = pages.built()
    assert form(index)["Habitat"] == {"Wood": 3, "Wetland": 3, "Marsh": 2, "River": 2, "Sea cliff": 1}
    assert form(index)["Can fly"] == {"No": 1, "Yes": 1}
    assert f'<{EX}dodo> <{EX}mass> "12500"^^<{XSD}integer> .' in exported(pages.dataset)
    assert index.features.entity_count == 6


def test_values_are_suggested_from_the_property(pages):
    page = pages.open(f"dataset/{pages.dataset.pk}/suggestions/?name=eats&value=I")
    assert [option["value"] for option in page.soup.select("option")] == ["Insects", "Fish", "Mice"]


@pytest.mark.parametrize(
    ("old", "typed", "new"),
    [
        ("9", "9,5", f'"9.5"^^<{XSD}decimal>'),
        ('"9 cm"', "2 m", '"2 m"'),
        ('"roux"@fr', 'dit "brun"', '"dit \\"brun\\""@fr'),
        ("true", "No", f'"false"^^<{XSD}boolean>'),
        ('"2001-02-03"^^xsd:date', "1999", f'"1999"^^<{XSD}gYear>'),
        ("9", "heavy", None),
        ('"2001-02-03"^^xsd:date', "2001-13-45", None),
    ],
)
def test_a_correction_keeps_the_kind_of_value_or_is_refused_with_the_text_kept(curator, run_jobs, old, typed, new):
    pages = Pages(curator, new_dataset(f':wren rdfs:label "Wren" ; :trait {old} .'), run_jobs)
    pages.built()
    page = pages.entity("Wren").follow("Correct Trait").press("Save", value=typed)
    if new:
        assert f"<{EX}trait> {new} ." in exported(pages.dataset)
    else:
        assert page.soup.select_one("tbody input[name=value]")["value"] == typed
        assert not Edit.objects.exists()


def test_a_statement_of_a_blank_node_stays_corrected_when_the_file_is_written_anew(curator, run_jobs):
    vase, jug = (
        ':vase rdfs:label "Vase" ; :made [ :place "Delft" ] .',
        ':jug rdfs:label "Jug" ; :made [ :place "Rye" ] .',
    )
    pages = Pages(curator, new_dataset(vase + jug), run_jobs)
    pages.built()
    pages.entity("Vase").follow("Place: Delft").follow("Correct Place").press("Save", value="Gouda")
    add_file(pages.dataset, jug + vase, replace=True)
    assert form(pages.built()) == {"Made place": {"Gouda": 1, "Rye": 1}}


def test_a_stale_correction_is_refused_and_keeps_what_was_typed(pages, colleague):
    mine, theirs = (each.entity("Wren").follow("Correct Colour") for each in (pages, colleague))
    unrelated = pages.entity("Wren")
    theirs.press("Save", value="grey")
    page = mine.press("Save", value="green")
    assert "since you opened this page, colleague changed the same thing" in page.message
    assert page.soup.select_one("input[name=value]")["value"] == "green"
    unrelated.press("Retract Eats")
    assert [(edit.who.username, edit.summary) for edit in Edit.objects.all()] == [
        ("curator", "Retracted “Insects” as “Eats” of “Wren”"),
        ("colleague", "Corrected “Colour” of “Wren” from “brown” to “grey”"),
    ]


def test_undo_goes_back_in_order_and_can_be_undone(pages):
    before = exported(pages.dataset)
    page = pages.entity("Wren").follow("Correct Colour").press("Save", value="red")
    page.follow("Correct Colour").press("Save", value="pink")
    after = exported(pages.dataset)
    first, second = "Corrected “Colour” of “Wren” from “brown”", "Corrected “Colour” of “Wren” from “red”"
    assert f"Undo that first: {second}" in pages.undo(first).message
    pages.built()
    pages.undo(second)
    pages.undo(first)
    assert "Colour brown pending Correct Retract" in pages.entity("Wren").rows
    assert exported(pages.dataset) == before
    pages.undo(f"Undid: {first}")
    assert pages.undo(f"Undid: {second}").message == f"Redid: {second} to “pink”."
    assert exported(pages.dataset) == after


def test_additions_do_not_bring_back_an_entity_whose_file_is_withdrawn(pages):
    (source,) = add_file(pages.dataset, ':jay a :Bird ; rdfs:label "Jay" .', "jay.ttl").added
    pages.built()
    pages.entity("Jay").press("Add", name="Colour", value="pink")
    sources.unpublish_file(source)
    assert "pink" not in exported(pages.dataset)
    sources.restore_file(source)
    assert "pink" in exported(pages.dataset)


def test_only_curators_may_edit(pages, outsider):
    url = pages.entity("Wren").url
    for response in (outsider.get(url), outsider.post(url, {"action": "add", "name": "Colour", "value": "red"})):
        assert response.url.startswith("/admin/login/")
    assert not Edit.objects.exists()


def test_a_dataset_is_deleted_with_its_history(colleague):
    colleague.entity("Wren").press("Retract Eats")
    colleague.undo("Retracted")
    colleague.client.post(f"/admin/rdfsearch/dataset/{colleague.dataset.pk}/delete/", {"post": "yes"})
    assert not Dataset.objects.exists()


def test_a_retracted_fact_goes_though_the_data_also_states_it_from_its_other_end(curator, run_jobs):
    shelves = "".join(
        f':{x}{n} a :Book ; rdfs:label "Book {x}{n}" ; :shelf :{x} . :{x} rdfs:label "{x}" ; :holds :{x}{n} .'
        for x in "abcde"
        for n in "12"
    )
    pages = Pages(curator, new_dataset(shelves), run_jobs)
    datasets.choose_class(pages.dataset, f"{EX}Book")
    assert form(pages.built())["Shelf"]["a"] == 2
    assert "with 1 more that said the same" in pages.entity("Book a1").press("Retract Shelf").message
    assert form(pages.built())["Shelf"]["a"] == 1


def test_a_blank_node_goes_and_returns_with_the_link_to_it(curator, run_jobs):
    pages = Pages(curator, new_dataset(':vase rdfs:label "Vase" ; :made [ :at [ :place "Delft" ] ] .'), run_jobs)
    pages.built()
    pages.entity("Vase").press("Retract Made")
    assert pages.built().features.entity_count == 1
    assert "Delft" not in exported(pages.dataset)
    pages.entity("Vase").press("Restore Made")
    assert "Delft" in exported(pages.dataset)


def test_a_property_is_known_by_its_new_name(pages):
    pages.act("", "Rename", ["Colour"], "Plumage")
    pages.entity("Dodo").press("Add", name="plumage", value="grey")
    assert f'<{EX}dodo> <{EX}colour> "grey" .' in exported(pages.dataset)
