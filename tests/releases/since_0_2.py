"""What release 0.2.0 added to the stored data, in collections of its own, and what people find of it."""

from django.contrib.auth.models import User
from django.test import Client

from kxsite.models import SiteProfile
from mediaretrieval.models import Copy, Library
from mediaretrieval.services import copies
from mediaretrieval.services.edits import history, items
from rdfsearch.models import Dataset
from tests.mediaretrieval.albums import found, photo, png, scene, send
from tests.rdfsearch.graphs import about, clue, pictures_of
from tests.rdfsearch.matrix.writer import Writer
from tests.rdfsearch.versions.curator import attached
from tests.releases.contents import run_jobs

COLLECTIONS = {"trees": Dataset, "raptors": Dataset, "marsh": Library}
CREDITS = {"authors": "The field club", "licence": "CC BY 4.0", "citation": "Second edition"}
TREES = """Tree|Leaves|Leaf length (mm)|Evergreen
Oak|lobed|70-120|no
Holly|spiny; oval (rarely)|8 cm|yes
Beech|oval||no"""
RAPTORS = """Name,Length,Colour,Nest site,Recorder
Osprey,55,brown,lake shore,desk 1
Kestrel,34,red,church tower,desk 2
Hobby,32,grey,old nest,desk 3
Merlin,28,grey,heather,desk 4
"""
ROWS = "https://kx.invalid/data/row/"
INTEGER = "<http://www.w3.org/2001/XMLSchema#integer>"

EXPECTED_OF_COLLECTIONS = {
    "credits and covers": [[*CREDITS.values(), 200]] * 2,
    "matrix": {
        "Oak": {"Leaves": "lobed", "Leaf length (mm)": "70–120", "Evergreen": "no"},
        "Holly": {"Leaves": "spiny; oval (rarely)", "Leaf length (mm)": "80", "Evergreen": "yes"},
        "Copper beech": {"Leaves": "oval", "Evergreen": "no"},
    },
    "question": ["What shape are the leaves?", "Look at a full-grown leaf.", 4],
    "pictures": [[["Added in the editor/acorn.png", "The warden", ""]], [["Osprey 1.png", "", ""]], 200],
    "confirmation of a reply": [["Holly", True, True]],
    "health page": 200,
    "versions": [["Osprey 1.png", "in use"], ["february.csv", "in use"], ["january.csv", "replaced"]],
    "renamed row": [f"<{ROWS}kestrel>", "rufous"],
    "conflicts": [[f'"30"^^{INTEGER}', [f'"29"^^{INTEGER}']]],
    "withheld is shown": False,
    "after one more version": [f"<{ROWS}kestrel>", "rufous", False],
    "photos": [["heron.jpg", "A grey heron", "2012-06-03", "Nikon D90"], ["reeds.jpg", "", "", ""]],
    "copies": [["small.jpg", "heron.jpg", False], ["pool.jpg", "reeds.jpg", True]],
    "found by a copy's tag": ["heron.jpg"],
    "found after an undo": [[], ["heron.jpg"]],
}
EXPECTED = EXPECTED_OF_COLLECTIONS | {
    "profile": ["Field notes", "#7b4f2c", 200],
    "editors": {"trees": ["student"], "raptors": [], "marsh": ["student"]},
}


def fill():
    client = _signed_in()
    _write_key(client)
    _upload_versions(client)
    _fill_library(User.objects.get(username="curator"))
    for collection in (Dataset.objects.get(slug="trees"), Library.objects.get(slug="marsh")):
        cover = attached("cover.png", png(collection.slug))
        change = f"{collection.manage_url}change"
        client.post(change, {"action": "about", "title": collection.title, "new_cover": cover, **CREDITS})
        client.post(f"{collection.manage_url}editors", {"username": "student"})
    profile = {"name": "Field notes", "colour": "#7b4f2c", "new_logo": attached("logo.png", png("logo"))}
    client.post(f"/admin/kxsite/siteprofile/{SiteProfile.ID}/change/", profile)
    client.logout()
    run_jobs()


def survey():
    profile = SiteProfile.objects.get()
    return survey_collections() | {
        "profile": [profile.name, profile.colour, _signed_in().get("/logo.webp").status_code],
        "editors": {
            slug: list(map(str, model.objects.get(slug=slug).editors.all())) for slug, model in COLLECTIONS.items()
        },
    }


def survey_collections():
    """All that an export carries. It goes on curating, to show that what was stored still serves."""
    client = _signed_in()
    trees, raptors = (_writer(client, Dataset.objects.get(slug=slug)) for slug in ("trees", "raptors"))
    library, key = Library.objects.get(slug="marsh"), trees.built()
    leaves, picture = about(key, "Leaves"), trees.entity("Oak").soup.select_one(".album img")["src"]
    images = client.get("/api/libraries/marsh/images").json()["items"]
    return {
        "credits and covers": [
            [*(getattr(each, name) for name in CREDITS), client.get(each.cover_url).status_code]
            for each in (trees.dataset, library)
        ],
        "matrix": trees.matrix(),
        "question": [leaves.wording, leaves.hint, leaves.rating],
        "pictures": [pictures_of(key, "Oak"), pictures_of(raptors.built(), "Osprey"), client.get(picture).status_code],
        "confirmation of a reply": [
            [each.name, each.is_accepted, bool(each.description)] for each in trees.dataset.judgments.all()
        ],
        "health page": client.get(f"{trees.dataset.manage_url}health").status_code,
        "versions": sorted(raptors.dataset.files.values_list("name", "state")),
        "renamed row": _kestrel(raptors),
        "conflicts": list(raptors.dataset.conflicts.values_list("value", "file_values")),
        "withheld is shown": _shows_withheld(raptors),
        "after one more version": _after_another_version(raptors),
        "photos": [[image[name] for name in ("name", "description", "date", "camera")] for image in images],
        "copies": list(
            copies.pairs_in(library).order_by("pk").values_list("item__name", "larger__name", "is_different")
        ),
        "found by a copy's tag": found(client, "wader", "marsh"),
        "found after an undo": _after_undoing(client, library),
    }


def _signed_in():
    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.get(username="curator"))
    return client


def _writer(client, dataset):
    return Writer(client, dataset, run_jobs)


def _write_key(client):
    trees = _writer(client, Dataset.objects.create(slug="trees", title="Trees", is_public=True))
    trees.paste(TREES)
    trees.type("Beech", "Name", "Copper beech")
    page = trees.open(f"dataset/{trees.dataset.pk}/features/{about(trees.built(), 'Leaves').key}/question/")
    question = {"wording": "What shape are the leaves?", "hint": "Look at a full-grown leaf.", "ease": 4}
    client.post(page.url, {"seen": page.soup.select_one("[name=seen]")["value"], **question})
    trees.entity("Oak").press("Add pictures", pictures=attached("acorn.png", png("acorn")), credit="The warden")
    index = trees.built()
    holly = index.entity_key(index.texts.called("Holly")[0])
    spiny = index.feature_id(clue(index, "Leaves", "spiny").feature)
    client.post(f"/datasets/trees/entities/{holly}/verdict", {"search": f"reply={spiny}:pick", "verdict": "right"})
    client.get(f"{trees.dataset.manage_url}health")
    run_jobs()


def _upload_versions(client):
    raptors = _writer(client, Dataset.objects.create(slug="raptors", title="Raptors", is_public=True))
    raptors.upload("january.csv", RAPTORS)
    raptors.choose(kinds={"Recorder": "ignored"})
    raptors.correct("Kestrel", "Colour", "rufous")
    raptors.correct("Merlin", "Length", "30")
    raptors.retract("Osprey", "Nest site")
    raptors.replace(RAPTORS.replace("Kestrel", "Common kestrel").replace("28", "29"), "february.csv")
    raptors.upload("Osprey 1.png", png("osprey"))


def _fill_library(curator):
    heron = photo(scene(1), 50, taken="2012:06:03 10:15:00", Make="NIKON", Model="D90", ImageDescription="A heron")
    small, reeds, pool = (
        photo(each, 50) for each in (scene(1).resize((240, 180)), scene(2), scene(2).resize((240, 180)))
    )
    files = {"heron.jpg": heron, "small.jpg": small, "reeds.jpg": reeds, "pool.jpg": pool}
    library = send(files | {"sheet.csv": b"file,tags\nsmall.jpg,wader"}, slug="marsh").library
    run_jobs()
    copies.set_different(library, Copy.objects.get(item__name="pool.jpg"), True)
    items.set_published(library, curator, library.items.filter(name="pool.jpg"), False)
    items.edit_item(library.items.get(name="heron.jpg"), curator, {"description": "A grey heron"})
    run_jobs()
    assert library.revisions.exists()


def _kestrel(raptors):
    row = raptors.row("Common kestrel")
    return [row["IRI"], row["Colour"]]


def _shows_withheld(raptors):
    return any(words in raptors.public() for words in ("lake shore", "desk 1"))


def _after_another_version(raptors):
    """Only the source's stored memory knows the renamed row and the respelt heading."""
    raptors.replace(RAPTORS.replace("Kestrel", "Common kestrel").replace("Recorder", "Recorded by"), "march.csv")
    return [*_kestrel(raptors), _shows_withheld(raptors)]


def _after_undoing(client, library):
    """The next build is spliced into the stored one."""
    history.undo(library.edits.first(), User.objects.get(username="curator"))
    run_jobs()
    return [found(client, words, "marsh") for words in ("grey", "heron")]
