"""Queries and CPU time of a dataset's curation pages, and what edits add to a build.

Usage: python benchmarks/curation_scale.py FILE...  (RDF or tables)
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import django

from rdfsearch import jobs

HIDDEN_VALUES = 100
CORRECTIONS = 1000


@contextmanager
def timed(title: str) -> Iterator[None]:
    queries = []

    def count(execute: Any, sql: str, *arguments: Any) -> Any:
        queries.append(sql)
        return execute(sql, *arguments)

    start = time.process_time()
    with django.db.connection.execute_wrapper(count):
        yield
    print(f"{time.process_time() - start:6.2f} s {len(queries):4} queries  {title}")


def measure(paths: list[Path]) -> None:
    import numpy as np
    from django.contrib.auth.models import User
    from django.test import Client

    from rdfsearch.engine.edits.merge import merge
    from rdfsearch.engine.index.dataset_index import DatasetIndex
    from rdfsearch.engine.parsers.tables.lineage import Lineage
    from rdfsearch.models import Dataset
    from rdfsearch.services import sources
    from rdfsearch.services.builds import INDEX
    from rdfsearch.services.edits import history
    from rdfsearch.services.edits.working_copy import WorkingCopy
    from rdfsearch.services.graph import change_of

    dataset, curator = Dataset.objects.create(slug="large"), User.objects.create_user("curator", is_staff=True)
    sources.add_sources(dataset, sources.store_files(dataset, [(path.name, path.open("rb")) for path in paths]))
    jobs.BUILD.run_here(dataset, caller_trains=True)
    dataset.refresh_from_db()
    index = INDEX.load(dataset)
    assert index is not None
    graph, features = index.graph, index.features
    print(f"{len(graph):,} statements, {features.entity_count:,} entities, {len(features.facets):,} facets")

    client, admin = Client(SERVER_NAME="localhost"), f"/admin/rdfsearch/dataset/{dataset.pk}/"
    client.force_login(curator)
    client.get(f"{admin}entities/")  # loads the templates
    facet = int(np.bincount(features.facet).argmax())
    largest = f"features/{features.facets[facet].key}/"
    entity = f"entities/{graph.key(index.node(int(features.detail.argmax())))}/"
    for path in (
        "entities/?q=river",
        entity,
        f"suggestions/?name={features.facets[facet].label}",
        "features/",
        largest,
    ):
        with timed(path):
            assert client.get(admin + path).status_code == 200

    with timed("an index without edits"):
        DatasetIndex.of(graph)
    chosen = [graph.key(features.value[at]) for at in features.of_facet(facet)[:HIDDEN_VALUES]]
    with timed(f"hiding {len(chosen)} values"):
        assert client.post(admin + largest, {"action": "hide", "chosen": chosen}).status_code == 302
    old = graph.spelled(np.linspace(0, len(graph) - 1, CORRECTIONS).astype(int))
    wanted = dict.fromkeys(old, False) | {(s, p, f'"new {at}"'): True for at, (s, p, _) in enumerate(old)}
    history.record(
        history.StatementDraft(WorkingCopy(dataset, index), "Corrected", wanted=wanted), curator, dataset.revision
    )
    with timed(f"laying those and {CORRECTIONS:,} corrections over the graph"):
        edited, _ = merge(graph, list(map(change_of, dataset.overrides.all())), Lineage(), graph)
    with timed("an index of that graph"):
        DatasetIndex.of(edited)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="kxsite.settings", KX_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        measure([Path(name) for name in sys.argv[1:]])
