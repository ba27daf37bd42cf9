import io
from urllib.parse import urlencode

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from skimage import data as samples

from rdfsearch.engine.ranking.key import ticked
from rdfsearch.engine.ranking.photo_prior import PhotoPrior
from rdfsearch.engine.ranking.search import answer
from rdfsearch.models import Dataset
from rdfsearch.services import embeddings
from rdfsearch.services.builds import INDEX
from rdfsearch.services.maintenance import DEMO
from rdfsearch.views.replies import Reply
from rdfsearch.views.search_state import SearchState
from tests.rdfsearch.graphs import BIRDS, EX, clue, new_dataset

EXPLAINED = ':fish rdfs:comment "Swallows them whole, head first." .'


@pytest.fixture
def published(run_jobs):
    new_dataset(BIRDS + EXPLAINED)
    run_jobs()


def page(client, query=""):
    return BeautifulSoup(client.get(f"/datasets/birds/{query}").text, "lxml")


def words(element):
    return " ".join(element.text.split())


def search(client, **query):
    return client.post("/api/datasets/birds/search", query, content_type="application/json").json()


def jpeg(pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG")
    file.seek(0)
    file.name = "photo.jpg"
    return file


def replied(client, shown, *ticks, **typed):
    """The page after Next."""
    form = shown.select_one(".question form")
    fields = [(field["name"], field["value"]) for field in form.select("[type=hidden]")]
    fields += [("pick", label.input["value"]) for label in form.select("label.choice") if words(label.b) in ticks]
    fields += [(form.select_one(".amount-reply input")["name"], amount) for amount in typed.values()]
    return page(client, f"?{urlencode(fields)}")


def trail(shown):
    return [words(step.span) for step in shown.select(".trail li")]


def test_not_sure_moves_on_until_no_question_is_left_and_back_returns(client, published):
    shown, asked = page(client), {}
    while question := shown.select_one(".question"):
        assert words(question.h2) not in asked
        asked[words(question.h2)] = words(question)
        shown = page(client, question.select_one("#reply-unsure")["href"])
    assert asked.keys() == {"Colour", "Habitat", "Eats", "Mass"} and "Fish Swallows them whole" in asked["Eats"]
    assert trail(shown) == [f"{name} Not sure" for name in asked]
    assert "No question is left" in words(shown.select_one(".conclusion"))
    assert words(page(client, shown.select_one("#reply-back")["href"]).select_one(".question h2")) == list(asked)[-1]


def test_several_ticks_are_a_doubt_unless_a_specimen_shows_several_values(client, run_jobs):
    colours = {"a": "red", "b": "blue", "c": "green", "d": "pink"}
    new_dataset("".join(f':{name} a :T ; :colour "{colour}" .' for name, colour in colours.items()))
    pairs = {"a": '"red", "blue"', "b": '"red", "green"', "c": '"blue", "green"'}
    new_dataset("".join(f":{name} a :T ; :colour {pair} ." for name, pair in pairs.items()), slug="pairs")
    run_jobs()
    first = page(client)
    assert [rect["fill"] for rect in first.select(".swatch rect")].count("#c9302c") == 1
    shown = replied(client, first, "Red", "Blue")
    assert trail(shown) == ["Colour Blue or red"] and len(shown.select(".result .matching")) == 2
    assert "Compare the leading" in words(shown.select_one(".conclusion"))
    form = BeautifulSoup(client.get("/datasets/pairs/").text, "lxml")
    picks = [label.input["value"] for label in form.select("label.choice") if words(label) != "Green"]
    both = BeautifulSoup(client.get("/datasets/pairs/", {"pick": picks}).text, "lxml")
    assert trail(both) == ["Colour Blue, Red"] and len(both.select_one(".result").select(".matching")) == 2


def test_a_number_is_typed_in_any_unit_and_a_slip_keeps_the_question(client, run_jobs):
    new_dataset("".join(f':n{mass} a :T ; :mass "{mass} g" .' for mass in (3, 13, 37, 170, 410, 2300)))
    run_jobs()
    slip = replied(client, page(client), amount="heavy")
    assert "“heavy” is not a number" in words(slip.select_one(".question"))
    assert (
        slip.select_one(".amount-reply input")["value"] == "heavy"
        and words(slip.select_one(".amount-reply")) == "Mass g"
    )
    shown = replied(client, slip, amount="0.18 kg")
    assert trail(shown) == ["Mass (g) about 180"] and words(shown.select_one(".result h3")) == "N170"


def test_the_key_says_when_it_is_done_and_an_entity_leads_back(client, published):
    shown = page(client)
    while shown.select_one(".question"):
        is_number = shown.select_one(".amount-reply")
        shown = replied(client, shown, amount="40") if is_number else replied(client, shown, "Blue", "River", "Fish")
    assert "It is most likely: Kingfisher" in words(shown.select_one(".conclusion"))
    entity = BeautifulSoup(client.get(shown.select_one(".conclusion > a")["href"]).text, "lxml")
    assert "Colour Grey (here: Blue)" in words(entity.select_one(".look-alikes"))
    back = BeautifulSoup(client.get(entity.select_one(".crumb a")["href"]).text, "lxml")
    assert trail(back) == trail(shown)
    elsewhere = client.get(shown.select_one(".conclusion > a")["href"].partition("?")[0], {"back": "//example.org/"})
    assert 'example.org/"' not in str(BeautifulSoup(elsewhere.text, "lxml").select_one(".crumb"))


def test_a_yes_or_no_column_is_asked_the_right_way_round(client, run_jobs):
    new_dataset(':a a :T ; rdfs:label "Adder" ; :venomous true . :b a :T ; rdfs:label "Boa" ; :venomous false .')
    run_jobs()
    question = page(client).select_one(".question")
    assert words(question.h2) == "Venomous?"
    assert words(page(client, question.select_one("#reply-yes")["href"]).select_one(".result h3")) == "Adder"


def test_the_page_names_the_mistake_and_explains_any_other_entity(client, published):
    shown = page(client, "?q=blue+river+fish+insects&why-not=tawny")
    assert "“Insects” is probably the mistake. Without it: Kingfisher" in words(shown.select_one("#mistake"))
    assert "Blue It has Colour: Brown." in words(shown.select_one(".grounds"))
    assert "None of these" in words(shown.select_one(".unlisted"))
    assert not page(client, shown.select_one("#mistake a")["href"]).select("#mistake")
    assert "is called “emu”" in words(page(client, "?q=blue&why-not=emu").select_one("#why-not"))


def test_the_api_gives_the_same_advice(client, published):
    said = [("colour", "blue"), ("habitat", EX + "river"), ("eats", EX + "insects"), ("eats", EX + "fish")]
    reply = search(client, features=[{"predicate": EX + p, "value": v} for p, v in said], why_not=EX + "dodo")
    assert reply["likely_mistake"]["position"] == 2
    assert reply["why_not"]["unknown"] == [0, 1, 2, 3]
    assert reply["results"][reply["why_not"]["rank"] - 1]["label"] == "Dodo"
    assert reply["none_of_these"] + sum(found["probability"] for found in reply["results"]) == pytest.approx(1)


def test_the_api_takes_back_a_question_about_a_number_as_it_gave_it(client, published):
    question = search(client, skip=[EX + name for name in ("colour", "habitat", "eats")])["next_question"]
    assert 40 < question["max"] < 480
    reply = {"predicate": question["predicate"], "value": question["value"], "asked": True}
    assert {found["label"] for found in search(client, features=[reply], limit=2)["results"]} == {"Wren", "Kingfisher"}


def test_without_the_model_a_photo_gets_a_message(client, published):
    assert client.post("/api/datasets/birds/identify", {"photo": jpeg(samples.chelsea())}).status_code == 503
    assert not page(client).select("#photo")
    assert "could not be read from this link" in words(page(client, "?photo=abc"))


def test_the_page_says_when_nothing_looks_like_the_photo(client, dataset):
    token = PhotoPrior.of(np.zeros(6)).token(INDEX.load(dataset))
    shown = page(client, f"?photo={token}")
    assert not shown.select(".result")
    assert "Nothing here looks like the photo" in words(shown)


def test_a_photo_starts_a_search_that_features_refine(client, run_jobs, settings, real_encoders, monkeypatch):
    settings.PRETRAINED = True
    monkeypatch.setattr(embeddings, "MAX_CAPTIONS_UNASKED", 2)
    dataset = new_dataset(""":a a :T ; rdfs:label "Tabby cat" ; :size "small" . :b a :T ; rdfs:label "Heron" ;
        :size "large" . :c a :T ; rdfs:label "Wildcat" ; :size "large" .""")
    run_jobs()
    assert not page(client).select("#photo")
    embeddings.queue_label_embedding(dataset, is_asked=True)
    run_jobs()
    files = set(settings.DATA_DIR.rglob("*"))

    reply = client.post("/api/datasets/birds/identify", {"photo": jpeg(samples.chelsea())}).json()
    assert [found["label"] for found in reply["results"]] == ["Tabby cat", "Wildcat", "Heron"]
    refined = search(client, photo=reply["photo"], features=[{"predicate": EX + "size", "value": "large"}])
    assert refined["results"][1]["probability"] > reply["results"][1]["probability"]
    assert client.post("/api/datasets/birds/identify", {"photo": jpeg(samples.rocket())}).json()["none_of_these"] > 0.9

    shown = BeautifulSoup(
        client.post("/datasets/birds/identify", {"photo": jpeg(samples.chelsea())}, follow=True).text, "lxml"
    )
    assert words(shown.select_one(".result h3")) == "Tabby cat"
    assert set(settings.DATA_DIR.rglob("*")) == files
    assert "cannot be used" in client.post("/datasets/birds/identify", {"photo": io.BytesIO(b"no")}, follow=True).text


@pytest.mark.parametrize("reply", ["#reply-yes", "#reply-no"])
def test_yes_or_no_is_asked_once_though_some_entities_have_both(client, run_jobs, reply):
    answers = ["true", "true", "false", "false", "true, false", "true, false"]
    new_dataset("".join(f":n{at} a :T ; :hairy {answer} ." for at, answer in enumerate(answers)))
    run_jobs()
    assert words((first := page(client)).select_one("#asked")) == "Hairy?"
    assert page(client, first.select_one(reply)["href"]).select_one(".conclusion")


def test_the_scientific_name_stands_beside_the_common_one(client, run_jobs):
    new_dataset(
        """:a a :T ; rdfs:label "Aardvark" ; :name :names ; :page <http://pages.test/a> .
        :names :commonName "Antbear", "Earth pig" ; :scientificName "Orycteropus afer" ; rdfs:label "Orycteropus afer" .
        <http://pages.test/a> rdfs:label "http://pages.test/a" . :b a :T ; rdfs:label "Badger" ."""
    )
    run_jobs()
    shown = BeautifulSoup(client.get(page(client, "?q=aardvark").select_one(".result a")["href"]).text, "lxml")
    assert words(shown.select_one(".guide header")) == "Aardvark Orycteropus afer Also Antbear, Earth pig"
    assert words(shown.select_one(".links")) == "pages.test"


def test_a_description_that_decides_says_so_and_offers_a_question(client, run_jobs):
    new_dataset("".join(f':n{at} a :T ; :mass "{10**at} g" ; :hairy {str(at < 2).lower()} .' for at in range(5)))
    run_jobs()
    conclusion = page(client, "?typed=about+100+g").select_one(".conclusion")
    assert words(conclusion).startswith("Your description is enough It is most likely: N2")
    assert words(page(client, conclusion.select_one(".replies a")["href"]).select_one("#asked")) == "Hairy?"


def test_no_mistake_is_named_while_the_leader_has_every_feature(client, run_jobs):
    new_dataset(DEMO.read_text())
    run_jobs()
    index = INDEX.load(Dataset.objects.get())
    state = SearchState(index)
    for facet, values in [("Class", ["Bird"]), ("Colour", ["White", "Black", "Yellow"])]:
        picks = ticked(index.features, [clue(index, facet, value) for value in values])
        state = state.replying(Reply(picks[0].facet, tuple(picks)))
    assert answer(index, state.all_clues, "", 1).outlier  # since most birds are not yellow
    shown = page(client, state.query)
    assert words(shown.select_one(".result h3 a")) == "Emperor penguin" and not shown.select("#mistake")
