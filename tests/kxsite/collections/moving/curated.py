"""More curation on top of a release's contents, and all that people see of a collection, without ids or slugs."""

import csv
import hashlib
import io
import json

from django.contrib.auth.models import User
from django.test import Client

from kxsite.collections.models import EditRefusedError
from mediaretrieval.models import Change, ClusterCore, Library, TagSuggestion
from mediaretrieval.services.blocks import blocks_of
from mediaretrieval.services.deletion import delete_items
from mediaretrieval.services.edits import clusters, tags
from mediaretrieval.services.edits import history as library_history
from rdfsearch.models import Dataset, Mistake, SourceFile
from rdfsearch.services import datasets, sources
from rdfsearch.services.edits import history as dataset_history
from rdfsearch.services.pictures import PictureCopy
from tests.releases import contents


def fill():
    contents.fill()
    curator, guest = User.objects.get(), User.objects.create(username="guest", email="guest@example.org")
    dataset, library = Dataset.objects.get(slug="beetles"), Library.objects.get()

    # Only the source's memory knows that the renamed ladybird is the same row.
    rows = [[cell if cell != "Ladybird" else "Ladybird beetle" for cell in row] for row in contents.BEETLES]
    csv.writer(table := io.StringIO()).writerows(rows)
    _add(dataset, "beetles.csv", table.getvalue(), SourceFile.Intent.REPLACE)
    _add(dataset, "drafts.csv", "Species,Wings\nOil beetle,short\nGlow-worm,none\n", SourceFile.Intent.SEPARATE)
    sources.unpublish_file(dataset.files.get(name="drafts.csv"))
    datasets.choose_class(dataset, "*")
    dataset.row.update(previous_model="", description="Of Europe", transfer_source=Dataset.objects.get(slug="birds"))
    Mistake.objects.create(dataset=dataset, about="0" * 16, name="Stag beetle", message="Too long")
    PictureCopy.of(dataset, "<https://example.org/a.png>").large.parent.mkdir()
    PictureCopy.of(dataset, "<https://example.org/a.png>").large.write_bytes(b"a picture")

    for collection in (dataset, library):
        collection.row.update(authors="The field club", licence="CC BY 4.0", citation="Second edition", has_cover=True)
        collection.cover_path.parent.mkdir()
        collection.cover_path.write_bytes(b"a cover")
        collection.editors.add(User.objects.get_or_create(username="the-student")[0])

    def named(*names):
        return library.items.filter(name__in=names)

    library.row.update(threshold=0.4)
    clusters.move_to_new_cluster(library, guest, named("collie.png", "puppy.png"), "Kennel")
    clusters.move_to_new_cluster(library, curator, named("tractor.png"), "Barn")
    barn, scrapyard = (library.clusters.filter(curator_name=name) for name in ("Barn", "Scrapyard"))
    clusters.merge_clusters(curator, scrapyard, barn.get())
    tags.remove_tags(library, curator, named("puppy.png"), ["pet"])
    suggestion = TagSuggestion.objects.create(item=named("collie.png").get(), tag="wolf")
    tags.reject(library, curator, TagSuggestion.objects.filter(pk=suggestion.pk))
    delete_items(named("espresso.html"))
    contents.run_jobs()
    return dataset.row.get(), library.row.get()


def _add(dataset, name, text, intent):
    sources.add_sources(dataset, sources.store_files(dataset, [(name, io.BytesIO(text.encode()))]), intent=intent)
    datasets.queue_build(dataset)
    contents.run_jobs()


def seen(collection):
    collection.refresh_from_db()
    files = [
        path
        for name in ("originals", "pictures", "renditions", "cover")
        for path in collection.folder.glob(f"{name}/*")
    ]
    found = (_of_dataset if isinstance(collection, Dataset) else _of_library)(collection) | {
        "about": [collection.title, collection.description, collection.created_at],
        "credits": [collection.authors, collection.licence, collection.citation, collection.has_cover],
        "history": list(collection.edits.values_list("summary", "who__username", "undoes__summary")),
        "files": {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in files},
    }
    return json.loads(json.dumps(found, default=str))


def undo_everything(collection):
    """Returns what became of each edit, from the latest to the first."""
    undo = dataset_history.undo if isinstance(collection, Dataset) else library_history.undo
    outcomes = []
    for edit in list(collection.edits.all()):
        try:
            outcomes.append(str(undo(edit, User.objects.get(username="curator"))))
        except EditRefusedError as error:
            outcomes.append(str(error))
    contents.run_jobs()
    return outcomes


def _of_dataset(dataset):
    visitor, api = Client(HTTP_HOST="localhost"), f"/api/datasets/{dataset.slug}"
    facets = visitor.get(f"{api}/facets").json()
    found = visitor.post(f"{api}/search", {"text": "red garden"}, content_type="application/json").json()
    return {
        "settings": [dataset.wanted_class, dataset.wanted_model, dataset.previous_model],
        "facets": {facet["label"]: visitor.get(f"{api}/facets/{facet['id']}").json() for facet in facets},
        "found": [[each["iri"], each["label"], round(each["probability"], 4)] for each in found["results"]],
        "sources": [[each.name, each.choices, bytes(each.memory).hex()] for each in dataset.sources.order_by("pk")],
        "versions": list(dataset.files.values_list("name", "state", "source__name", "uploaded_at", "notes")),
        "overrides": sorted(dataset.overrides.values_list("subject", "predicate", "value", "state")),
        "judgments": sorted(dataset.judgments.values_list("query", "iri", "is_right", "is_accepted", "clicks")),
        "mistakes": list(dataset.mistakes.values_list("name", "message", "state", "created_at")),
    }


def _of_library(library):
    visitor, api = Client(HTTP_HOST="localhost"), f"/api/libraries/{library.slug}"
    names = dict(library.items.values_list("pk", "name"))
    cores = ClusterCore.objects.filter(cluster__library=library).order_by("pk")
    decided = TagSuggestion.objects.filter(item__library=library).exclude(state="pending")
    homes = {None: None} | dict(library.clusters.values_list("pk", "curator_name"))
    changes = Change.objects.filter(edit__library=library).order_by("pk").values_list("item__name", "before", "after")

    def in_words(values):
        return {name: homes.get(value, "gone") if name.endswith("_id") else value for name, value in values.items()}

    said = "name", "description", "tags", "published", "pinned", "cluster__curator_name", "last_upload__title"
    return {
        "settings": [library.method, library.threshold],
        "shown": [
            [each["name"], each["tags"], len(visitor.get(each["thumbnail"]).getvalue())]
            for each in visitor.get(f"{api}/images").json()["items"]
        ],
        "found": [each["name"] for each in visitor.get(f"{api}/images/search", {"q": "dog"}).json()["results"]],
        "items": list(library.items.values_list(*said)),
        "clusters": list(
            library.clusters.exclude(curator_name="")
            .order_by("pk")
            .values_list("curator_name", "merged_into__curator_name", "cover__name")
        ),
        "changes": [[name, in_words(before), in_words(after)] for name, before, after in changes],
        "cores": [[names[pk] for pk in core.items] for core in cores],
        "blocks": [[block.text, block.kept] for page in library.items.filter(kind="page") for block in blocks_of(page)],
        "suggestions": list(decided.values_list("item__name", "tag", "state")),
        "uploads": [[upload.title, upload.outcome] for upload in library.uploads.all()],
    }
