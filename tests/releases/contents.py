"""A small site with every kind of curation in it, made as curators would make it."""

import io

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.contrib.auth.models import Group, User
from openpyxl import Workbook

from kxsite.jobs.models import Job
from kxsite.jobs.runner import run_queued
from kxsite.tokens.models import Token
from mediaretrieval.services.blocks import blocks_of
from mediaretrieval.services.edits import clusters, items, tags
from mediaretrieval.services.edits.history import undo
from rdfsearch import jobs as dataset_jobs
from rdfsearch.engine.graph.terms import node_term
from rdfsearch.engine.parsers.tables.choices import Choices
from rdfsearch.models import Dataset
from rdfsearch.services import judgments, sources, table_choices
from rdfsearch.services.builds import INDEX
from rdfsearch.services.edits import facets, history, statements
from rdfsearch.services.edits.working_copy import WorkingCopy
from tests.mediaretrieval.albums import FARM, described, send
from tests.mediaretrieval.websites import ESPRESSO, PURR, send_pages
from tests.rdfsearch.graphs import new_dataset

PASSWORD = "only-in-the-tests"
BEETLES = [
    ["Name", "Colour", "Habitat", "Length (mm)", "Collector"],
    ["Tiger beetle", "green", "heath", 14, "box 1"],
    ["Stag beetle", "black", "woodland", 60, "box 2"],
    ["Ladybird", "red", "garden", 7, "box 1"],
    ["Rose chafer", "green", "garden", 20, "box 2"],
    ["Diving beetle", "brown", "pond", 30, "box 3"],
]


def fill():
    # Few rounds, so that checking the password costs the tests nothing.
    password = PBKDF2PasswordHasher().encode(PASSWORD, "a-salt-for-the-tests-only", iterations=1000)
    curator = User.objects.create(username="curator", password=password, is_staff=True, is_superuser=True)
    curator.groups.add(Group.objects.create(name="Keepers"))
    Token(name="nightly import", owner=curator).issue()
    _fill_dataset(curator)
    _fill_library(curator)
    new_dataset(slug="birds", is_public=False)
    run_jobs()


def run_jobs(*, networks=False):
    """Returns the jobs that it ran. Training networks takes seconds, and searches do not wait for it."""
    ids = []
    while job := Job.objects.claimable().first():
        if job.kind == dataset_jobs.TRAIN.name and not networks:
            job.delete()
        else:
            run_queued(job.pk, worker="test")
            ids.append(job.pk)
    return list(Job.objects.filter(pk__in=ids))


def _fill_dataset(curator):
    book = Workbook()
    for row in BEETLES:
        book.active.append(row)
    book.save(file := io.BytesIO())
    dataset = Dataset.objects.create(slug="beetles", title="Beetles", is_public=True)
    sources.add_sources(dataset, sources.store_files(dataset, [("beetles.xlsx", io.BytesIO(file.getvalue()))]))
    dataset_jobs.BUILD.enqueue(dataset)
    run_jobs()
    source = dataset.files.get()
    table_choices.choose(source, table_choices.previews_of(source)[0].title, Choices(kinds={"Collector": "ignored"}))
    run_jobs()

    dataset.refresh_from_db()
    index = INDEX.load(dataset)
    iris = {index.entity_name(at): index.entity_iri(at) for at in range(index.features.entity_count)}

    def record(verb, *arguments):
        dataset.refresh_from_db()
        return history.record(verb(WorkingCopy(dataset, index), *arguments), curator, dataset.revision)

    working_copy = WorkingCopy(dataset, index)
    [colour] = [
        line for line in statements.lines_about(working_copy, node_term(iris["Stag beetle"])) if line.name == "Colour"
    ]
    record(statements.correct, colour, "chestnut")
    record(facets.rename, [row for row in facets.facet_rows(working_copy) if row.name == "Habitat"], "Found in")
    history.undo(record(statements.add, node_term(iris["Ladybird"]), "Colour", "purple"), curator)

    judgments.accept(dataset, [judgments.judgment_of(dataset, "spotted", iris["Ladybird"], "Ladybird", True)])
    judgments.record_click(judgments.judgment_of(dataset, "antlers", iris["Rose chafer"], "Rose chafer", False), "me")


def _fill_library(curator):
    library = send(described(FARM)).library
    send_pages({"purr.html": PURR, "espresso.html": ESPRESSO}, slug="farm")
    run_jobs()

    def named(name):
        return library.items.filter(name=name)

    items.edit_item(named("collie.png").get(), curator, {"description": "A collie by the café’s gate"})
    items.set_published(library, curator, named("beagle.png"), False)
    clusters.move_to_new_cluster(library, curator, named("old-tractor.png"), "Scrapyard")
    undo(tags.add_tags(library, curator, named("puppy.png"), ["wolf"]), curator)
    tags.rename_tags(library, curator, ["machine"], "vehicle")
    page = named("purr.html").get()
    items.set_kept(page, curator, next(block.key for block in blocks_of(page) if "cheetahs" in block.text), False)
