"""What visitors and curators find in the site that `contents.fill` made, in whichever release now opens it."""

import hashlib
import json

from django.contrib.auth.hashers import check_password
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from packaging.version import Version

from kxsite.collections.maintenance import catch_up
from kxsite.jobs.models import Job
from mediaretrieval.models import Library
from mediaretrieval.services import storage
from mediaretrieval.services.edits import history
from rdfsearch.models import Dataset
from rdfsearch.services import table_choices
from rdfsearch.services.edits.history import undo
from tests.releases import since_0_2
from tests.releases.contents import PASSWORD, run_jobs

# By the first release that has them, each with its own `fill`, `survey` and `EXPECTED`.
ADDITIONS = {"0.2.0": since_0_2}
DATASETS = ("beetles", "birds")
EXPECTED = {
    "password fits": True,
    "account": {"groups": ["Keepers"], "tokens": ["nightly import"]},
    "public datasets": ["beetles"],
    "facets": ["Colour", "Found in", "Length (mm)"],
    "colours": {"Brown": 1, "Chestnut": 1, "Green": 2, "Red": 1},
    "best beetles": {"chestnut": "Stag beetle", "green garden": "Rose chafer"},
    "table choices": [{"Collector": "ignored"}],
    "judgments": [["antlers", "Rose chafer", False, False, 1], ["spotted", "Ladybird", True, True, 0]],
    "judged entities are there": True,
    "dataset history": [
        "Undid: Added “purple” as “Colour” of “Ladybird”",
        "Added “purple” as “Colour” of “Ladybird”",
        "Renamed “Habitat” to “Found in”",
        "Corrected “Colour” of “Stag beetle” from “black” to “chestnut”",
    ],
    "images": {
        "collie.png": ["A collie by the café’s gate", ["dog", "pet"]],
        "puppy.png": ["A young dog chews a bone", ["dog", "pet"]],
        "tractor.png": ["A red tractor ploughs", ["tractor", "vehicle"]],
        "old-tractor.png": ["A rusty tractor", ["tractor", "vehicle"]],
    },
    "thumbnails": [200] * 4,
    "best images": {"gate": "collie.png", "rusty": "old-tractor.png"},
    "best page": "Pulling a good espresso",
    "dropped block is found": False,
    "pinned": [["old-tractor.png", "Scrapyard"]],
    "library history": [
        "Dropped the block “Lions cannot purr as a pet cat does, but cheetahs can.” of “Why cats purr”",
        "Renamed “machine” to “vehicle” on 2 items",
        "Undid: Added “wolf” to 1 item",
        "Added “wolf” to 1 item",
        "Moved 1 item to the new cluster “Scrapyard”",
        "Unpublished 1 item",
        "Changed description of “collie.png”",
    ],
    "after undoing the first edits": ["A dog herds the sheep", [False, True]],
    "intact originals": 9,
    "states of jobs": ["done"],
}


def searches():
    """The API's whole replies."""
    client = Client(HTTP_HOST="localhost")
    replies = {
        text: client.post("/api/datasets/beetles/search", {"text": text}, content_type="application/json")
        for text in ("chestnut", "green garden")
    }
    replies |= {text: client.get("/api/libraries/farm/images/search", {"q": text}) for text in ("gate", "rusty")}
    replies |= {text: client.get("/api/libraries/farm/pages/search", {"q": text}) for text in ("espresso", "cheetahs")}
    return {text: reply.json()["results"] for text, reply in replies.items()}


def survey():
    client, found = Client(HTTP_HOST="localhost"), searches()
    curator = User.objects.get(username="curator", is_active=True, is_superuser=True)
    dataset, library = Dataset.objects.get(slug="beetles"), Library.objects.get(slug="farm")
    facets = {facet["label"]: facet["id"] for facet in client.get("/api/datasets/beetles/facets").json()}
    colours = client.get(f"/api/datasets/beetles/facets/{facets['Colour']}").json()
    images = client.get("/api/libraries/farm/images").json()["items"]
    judged = dataset.judgments.order_by("query")
    originals = [storage.original_path(library, item.digest) for item in library.items.all()]
    originals += [source.path for each in Dataset.objects.filter(slug__in=DATASETS) for source in each.files.all()]
    seen = {
        "password fits": check_password(PASSWORD, curator.password),
        "account": {"groups": list(map(str, curator.groups.all())), "tokens": list(map(str, curator.api_tokens.all()))},
        "public datasets": [each["slug"] for each in client.get("/api/datasets").json() if each["slug"] in DATASETS],
        "facets": sorted(facets),
        "colours": {colour["label"]: colour["entities"] for colour in colours},
        "best beetles": {text: found[text][0]["label"] for text in EXPECTED["best beetles"]},
        "table choices": [wish["kinds"] for wish in table_choices.overrides_of(dataset.files.get()).values()],
        "judgments": list(judged.values_list("query", "name", "is_right", "is_accepted", "clicks")),
        "judged entities are there": found["green garden"][0]["iri"] == judged[0].iri,
        "dataset history": list(map(str, dataset.edits.filter(who=curator))),
        "images": {image["name"]: [image["description"], image["tags"]] for image in images},
        "thumbnails": [_status(client, image["thumbnail"]) for image in images],
        "best images": {text: found[text][0]["name"] for text in EXPECTED["best images"]},
        "best page": found["espresso"][0]["title"],
        "dropped block is found": "cheetahs can" in json.dumps(found["cheetahs"]),
        "pinned": list(library.items.filter(pinned=True).values_list("name", "cluster__curator_name")),
        "library history": list(map(str, library.edits.filter(who=curator))),
        "after undoing the first edits": _after_undoing(dataset, library, curator),
        "intact originals": sum(hashlib.sha256(path.read_bytes()).hexdigest() == path.name for path in originals),
        "states of jobs": sorted(set(Job.objects.values_list("state", flat=True))),
    }
    return json.loads(json.dumps(seen))


def additions(release):
    return [module for first, module in ADDITIONS.items() if Version(first) <= Version(release)]


def expected_in(release):
    return EXPECTED | {name: value for module in additions(release) for name, value in module.EXPECTED.items()}


def survey_in(site, first="pass", release="0.1.0"):
    """(survey, searches) of a site in another process, once it has caught up as it does when `serve` starts."""
    program = f"from tests.releases.survey import report\n{first}\nreport({release!r})"
    result = site.run("shell", "--no-imports", "-c", program)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout.splitlines()[-1])


def report(release):
    catch_up()
    run_jobs()
    seen = survey()
    for module in additions(release):
        seen |= module.survey()
    print(json.dumps([seen, searches()]))


def _status(client, url):
    reply = client.get(url)
    assert reply.getvalue()
    return reply.status_code


@transaction.atomic
def _after_undoing(dataset, library, curator):
    history.undo(library.edits.last(), curator)
    undo(dataset.edits.last(), curator)
    holds = [dataset.overrides.get(value__icontains=colour).holds for colour in ("chestnut", "black")]
    seen = [library.items.get(name="collie.png").description, holds]
    transaction.set_rollback(True)
    return seen
