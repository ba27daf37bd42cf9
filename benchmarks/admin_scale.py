"""Queries and CPU time of the admin's pages and bulk edits on a large library.

Usage: python benchmarks/admin_scale.py ANNOTATIONS.csv.gz  (columns description and tags, which semicolons part)
"""

import csv
import gzip
import os
import sys
import tempfile
import time
from typing import Any

import django

CLUSTERS = 500
ADMIN = "/admin/mediaretrieval/"


def fill(path: str) -> None:
    from mediaretrieval.engine.images.annotation import distinct_tags
    from mediaretrieval.models import Cluster, Item, Library, TagSuggestion

    library = Library.objects.create(slug="large", title="Large")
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


def measure(client: Any, path: str, **data: Any) -> None:
    queries = []

    def count(execute: Any, sql: str, *arguments: Any) -> Any:
        queries.append(sql)
        return execute(sql, *arguments)

    start = time.process_time()
    with django.db.connection.execute_wrapper(count):
        response = client.post(ADMIN + path, data) if data else client.get(ADMIN + path)
    assert response.status_code == (302 if data else 200), response.status_code
    print(f"{time.process_time() - start:6.2f} s {len(queries):5} queries  {path} {data.get('action', '')}")


def measure_all() -> None:
    from django.contrib.auth.models import User
    from django.test import Client

    from mediaretrieval.models import Item

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_user("curator", is_staff=True))
    client.get(ADMIN + "item/")  # loads the templates
    lists = "library/ item/ item/?p=900 item/?q=river item/?tag=man item/?cluster=7 cluster/ tagsuggestion/"
    for path in [*lists.split(), "library/1/tags/"]:
        measure(client, path)
    everything = {"select_across": 1, "_selected_action": 1, "count": Item.objects.count()}
    measure(client, "item/", action="add_tags", tags="checked", **everything)
    measure(client, "edit/", action="undo", _selected_action=1)
    measure(client, "library/1/tags/", chosen=["man", "woman"], name="person")
    measure(client, "tagsuggestion/", action="accept", **everything)
    for path in ("edit/", "edit/1/change/", "edit/?item=9"):
        measure(client, path)
    measure(client, "item/", action="delete_selected", **everything)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="kxsite.settings", KX_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        fill(sys.argv[1])
        measure_all()
