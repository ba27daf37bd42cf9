"""Every URL of the site, and a dataset and a library with a row of each kind to fill them in with."""

import csv
import io
import re
from dataclasses import dataclass

from django.apps import apps
from django.contrib.auth.models import Group
from django.contrib.contenttypes.models import ContentType
from django.urls import get_resolver

from kxsite.jobs.models import Job
from kxsite.models import SiteProfile
from kxsite.publishing import profile
from kxsite.tokens.models import Token
from mediaretrieval import jobs as library_jobs
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.models import Cluster, Library, TagSuggestion
from mediaretrieval.services import uploads
from mediaretrieval.services.edits.items import edit_item
from rdfsearch.engine.graph.terms import address_key
from rdfsearch.models import Dataset, Edit, Evaluation, Mistake
from rdfsearch.services import datasets, judgments, sources
from rdfsearch.services.builds import INDEX
from rdfsearch.services.pictures import PictureCopy
from tests.mediaretrieval.albums import png, zipped
from tests.mediaretrieval.websites import PURR, SHELL
from tests.rdfsearch.graphs import turtle

_PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")
PICTURE = "https://pictures.invalid/heron.png"


def routes(patterns=None, prefix="/"):
    """As in /datasets/{slug}/facets/{key}."""
    found = []
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + _PARAMETER.sub(lambda name: f"{{{name[1] or name[2]}}}", str(entry.pattern)).strip("^$")
        found += routes(entry.url_patterns, route) if hasattr(entry, "url_patterns") else [route]
    return list(dict.fromkeys(found))


@dataclass
class Content:
    """A dataset and a library of one slug."""

    slug: str
    dataset: Dataset
    library: Library
    rows: dict  # by the admin's name for the model
    page: int
    entity: str
    facet: str
    value: str

    def urls(self, route, slug=None):
        """A route with a parameter that is not known here raises KeyError."""
        given = {"slug": slug or self.slug, "size": "thumbnail", "extension": "csv", "name": "scree", "url": "nothing"}
        given |= {"key": self.facet if re.search("/(facets|features)/", route) else self.entity, "facet_id": self.facet}
        given |= {"key": address_key(f"<{PICTURE}>")} if route.startswith("/datasets/{slug}/pictures/") else {}
        given |= {"value_key": self.value, "uidb64": "MQ", "token": "expired"}
        given |= {"app_label": "rdfsearch", "content_type_id": ContentType.objects.get_for_model(Dataset).pk}
        owners = {
            "/admin/r/": "rdfsearch/dataset",
            "/jobs/": "jobs/job",
            "/files/": "rdfsearch/sourcefile",
            "/sources/": "rdfsearch/source",
            "/models/": "rdfsearch/evaluation",
            "/items/": "mediaretrieval/item",
            "/clusters/": "mediaretrieval/cluster",
            "/uploads/": "mediaretrieval/upload",
        } | {f"/admin/{name}/": name for name in self.rows}
        owner = next((name for part, name in reversed(owners.items()) if part in route), None)
        numbers = [self.rows[owner]] if owner else [None]
        if owner == "mediaretrieval/item" and not route.endswith(".webp"):
            numbers = [self.page] if route.endswith(("/blocks/", "/retry", "/copy")) else [*numbers, self.page]
        names = ["pk", "id", "job_id", "object_id"] if owner else []
        return list(dict.fromkeys(route.format(**given, **dict.fromkeys(names, number)) for number in numbers))


def plant(slug, text, curator, run_jobs, is_public):
    """`text` goes wherever a user's words can."""
    name = text.replace("/", "")
    about = {"slug": slug, "title": text, "description": text, "is_public": is_public}
    about |= {"authors": text, "licence": text, "citation": text, "has_cover": True}
    dataset, library = Dataset.objects.create(**about), Library.objects.create(**about)
    for collection in (dataset, library):
        collection.cover_path.parent.mkdir(parents=True)
        collection.cover_path.write_bytes(png(slug))
    files = {
        f"{name}.ttl": _birds(slug, text),
        f"{name}.csv": _table(text),
        f"{name}.zip": zipped({f"{text}.nt": text}),
    }
    stored = sources.store_files(dataset, [(name, io.BytesIO(data)) for name, data in files.items()])
    table = next(source for source in sources.add_sources(dataset, stored).added if source.name.endswith(".csv"))
    datasets.choose_class(dataset, "http://example.org/Bird")
    for_all = Annotation(text, (text,), text, text)
    images = {f"{name}{number}.png": png(f"{slug}{number}") for number in range(3)} | {f"{name}.jpg": b"broken"}
    upload = uploads.receive(library, _sent(images), for_all)
    pages = {f"{name}.html": _page(text), f"{name}-empty.html": SHELL}
    for each in (upload, uploads.receive_pages(library, _sent(pages), f"javascript:{text}", for_all)):
        library_jobs.IMPORT.enqueue(each)
    assert {job.state for job in run_jobs()} == {"done"}

    dataset.refresh_from_db()
    index, image = INDEX.load(dataset), library.items.filter(kind="image").first()
    iri = f"http://example.org/{slug}0"
    entity = index.graph.key(index.node(judgments.entity_with_iri(index, iri)))
    PictureCopy.of(dataset, f"<{PICTURE}>").write(png(slug))
    (judgment := judgments.judgment_of(dataset, text, iri, text, True)).save()
    (token := Token(name=text, owner=curator)).issue()
    cluster = Cluster.objects.create(library=library, curator_name=text)
    library.items.filter(pk=image.pk).update(cluster=cluster, pinned=True)
    rows = [
        *(dataset, library, table, table.source, upload, image, judgment, token, cluster, curator),
        Group.objects.create(name=text),
        SiteProfile.objects.get_or_create(pk=SiteProfile.ID, logo=png("logo"))[0],
        Job.objects.create(subject=dataset.job_subject, title=text, stage=text, error=text, state="failed"),
        Mistake.objects.create(dataset=dataset, about=entity, name=text, message=text),
        Edit.objects.create(dataset=dataset, who=curator, summary=text, about=entity, revision=1, changes={}),
        Evaluation.objects.create(dataset=dataset, protocol="old", revision=1, report={}, plots={"scree": "<svg/>"}),
        TagSuggestion.objects.create(item=image, tag=f"{text}!"),
        edit_item(image, curator, {"description": f"{text} again"}),
    ]
    profile.forget()
    numbers = {f"{row._meta.app_label}/{row._meta.model_name}": row.pk for row in rows}
    facet, value = index.feature_id(index.features.offered[0]).split(".")
    return Content(slug, dataset, library, numbers, library.items.shown().get(kind="page").pk, entity, facet, value)


def stored_rows():
    """Everything in the database, but for who is signed in."""
    models = [model for model in apps.get_models() if model._meta.model_name != "session"]
    rows = {model._meta.label: list(model._default_manager.order_by("pk").values()) for model in models}
    return rows | {"auth.User": [user | {"last_login": None} for user in rows["auth.User"]]}


def _sent(files):
    return [uploads.IncomingFile(name, io.BytesIO(data)) for name, data in files.items()]


def _birds(slug, text):
    said = text.replace("\\", "\\\\").replace('"', '\\"')
    birds = "".join(
        f""":{slug}{number} a :Bird ; rdfs:label "{said} {number}" ; rdfs:comment "{said}" ; skos:altLabel "{said}" ;
            :colour "{said}{number % 2}" ; :habitat :place{number % 3} ; :mass {number}0 ; schema:image <{PICTURE}> ;
            rdfs:seeAlso <javascript:alert(1)> ; schema:url "javascript:alert(1)" .
        :place{number % 3} rdfs:label "{said} place {number % 3}" .\n"""
        for number in range(6)
    )
    return turtle(f'{birds}:colour rdfs:label "{said}" . :Bird rdfs:label "{said}" .\n:a :b undeclared:c, "{said}"@1 .')


def _table(text):
    rows = [["name", text, f"mass ({text})"], *([f"{text} row {n}", f"{text}{n % 2}", n] for n in range(4))]
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue().encode()


def _page(text):
    written = text.replace("&", "&amp;").replace("<", "&lt;").encode()
    return re.sub(rb"<title>|<h1>|<p>", lambda tag: tag[0] + written + b" ", PURR)
