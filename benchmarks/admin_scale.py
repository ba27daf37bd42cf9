"""The admin's pages, bulk edits and jobs on a large library: what each costs, and how long it keeps writers waiting.

Usage: python benchmarks/admin_scale.py ANNOTATIONS.csv.gz  (columns description and tags, which semicolons part)
"""

import csv
import gzip
import io
import multiprocessing
import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import django

CLUSTERS = 500
ADMIN = "/admin/mediaretrieval/"
PICTURES = 3000
SPAWN = multiprocessing.get_context("spawn")
longest_wait = SPAWN.RawValue("d")


def fill(path: str, slug: str) -> Any:
    from mediaretrieval.engine.images.annotation import distinct_tags
    from mediaretrieval.models import Cluster, Item, Library, TagSuggestion

    library = Library.objects.create(slug=slug, title="Large")
    clusters = Cluster.objects.bulk_create(Cluster(library=library) for _ in range(CLUSTERS))
    with gzip.open(path, "rt", encoding="utf-8") as file:
        items = Item.objects.bulk_create(
            Item(
                library=library,
                name=f"{number}.jpg",
                digest=str(number),
                description=row["description"],
                tags=distinct_tags(row["tags"].split(";")),
                cluster=clusters[number % CLUSTERS],
            )
            for number, row in enumerate(csv.DictReader(file))
        )
    TagSuggestion.objects.bulk_create(TagSuggestion(item=item, tag="art", score=1 / item.pk) for item in items)
    print(f"{len(items):,} items, each with a suggestion")
    return library


def write_now_and_then(database: str, waited: Any) -> None:
    """Another writer, in a process of its own, which waits for the lock as KX's do."""
    connection = sqlite3.connect(database, timeout=600, isolation_level=None)
    while True:
        start = time.monotonic()
        connection.execute("BEGIN IMMEDIATE")
        waited.value = max(waited.value, time.monotonic() - start)
        connection.execute("COMMIT")
        time.sleep(0.1)


@contextmanager
def measuring(label: str) -> Iterator[None]:
    """A write transaction lasts from its BEGIN to the end of its COMMIT, or is one statement outside any."""
    connection, held, began, queries = django.db.connections["default"], [0.0], [0.0], []

    def watch(execute: Any, sql: str, *arguments: Any) -> Any:
        queries.append(None)
        start, is_alone = time.monotonic(), not connection.connection.in_transaction
        result = execute(sql, *arguments)
        if sql.startswith("BEGIN"):
            began[0] = time.monotonic()
        elif is_alone and not sql.startswith("SELECT"):
            held.append(time.monotonic() - start)
        return result

    def commit() -> None:
        type(connection).commit(connection)
        held.append(time.monotonic() - began[0])

    time.sleep(0.3)  # a wait for what came before is not this step's
    connection.commit, longest_wait.value = commit, 0
    cpu, wall = time.process_time(), time.monotonic()
    with connection.execute_wrapper(watch):
        yield
    cpu, wall = time.process_time() - cpu, time.monotonic() - wall
    time.sleep(0.15)  # for a writer that is still waiting
    print(f"{cpu:7.2f} {wall:7.2f} {len(queries):8} {max(held):12.2f} {longest_wait.value:13.2f}  {label}", flush=True)


def measure(client: Any, path: str, **data: Any) -> None:
    with measuring(f"{path} {data.get('action', '')}"):
        response = client.post(ADMIN + path, data) if data else client.get(ADMIN + path)
    assert response.status_code == (302 if data else 200), response.status_code


def measure_jobs() -> None:
    from kxsite.jobs.models import Job
    from kxsite.jobs.runner import run_queued

    while job := Job.objects.claimable().first():
        with measuring(f"job: {job}"):
            run_queued(job.pk, "benchmark")
        job.refresh_from_db()
        assert job.state == Job.State.DONE, job.error


def queue_import(library: Any) -> None:
    from PIL import Image

    from mediaretrieval import jobs
    from mediaretrieval.engine.images.annotation import Annotation
    from mediaretrieval.services import uploads

    def picture(number: int) -> uploads.IncomingFile:
        Image.new("RGB", (8, 8), number).save(file := io.BytesIO(), "PNG")
        return uploads.IncomingFile(f"new-{number}.png", io.BytesIO(file.getvalue()))

    jobs.IMPORT.enqueue(uploads.receive(library, map(picture, range(PICTURES)), Annotation(tags=["new"])))


def measure_all(annotations: str) -> None:
    from django.contrib.auth.models import User
    from django.test import Client

    from mediaretrieval.models import Edit, Item

    library = fill(annotations, "large")
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_user("curator", is_staff=True))
    client.get(ADMIN + "item/")  # loads the templates
    print("  CPU s  wall s  queries  longest write  longest wait")
    lists = "library/ item/ item/?p=900 item/?q=river item/?tag=man item/?cluster=7 cluster/ tagsuggestion/"
    for path in [*lists.split(), "library/1/tags/"]:
        measure(client, path)

    def act_on_all(path: str, action: str, count: int = 0, **data: Any) -> None:
        count = count or Item.objects.count()
        measure(client, path, action=action, select_across=1, _selected_action=1, count=count, **data)

    def undo() -> None:
        measure(client, "edit/", action="undo", _selected_action=Edit.objects.latest("pk").pk)

    act_on_all("item/", "add_tags", tags="checked")
    undo()
    measure(client, "library/1/tags/", chosen=["man", "woman"], name="person")
    act_on_all("tagsuggestion/", "accept")
    act_on_all("item/", "move", name="Everything")
    undo()
    act_on_all("cluster/", "merge", CLUSTERS, target=1)
    undo()
    for path in ("edit/", "edit/1/change/", "edit/?item=9"):
        measure(client, path)
    queue_import(library)
    measure_jobs()
    act_on_all("item/", "unpublish")
    act_on_all("item/", "delete_selected")
    measure_jobs()
    measure(client, f"library/{fill(annotations, 'again').pk}/delete/", post="yes")
    measure_jobs()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="kxsite.settings", KX_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
        os.environ.update(KX_PRETRAINED="off")
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        writer = SPAWN.Process(target=write_now_and_then, args=[f"{folder}/kx.sqlite3", longest_wait], daemon=True)
        writer.start()
        measure_all(sys.argv[1])
        writer.terminate()
