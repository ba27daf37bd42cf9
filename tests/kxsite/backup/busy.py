"""Run inside a site's own process: backs it up again and again while a curator uploads and deletes."""

import io
import threading
from itertools import count
from pathlib import Path

from django.db import transaction

from kxsite.backup.saving import back_up
from rdfsearch import curating
from rdfsearch.models import Dataset


def back_up_while_busy(folder, times):
    dataset, started, done = Dataset.objects.create(slug="busy", title="Busy"), threading.Event(), threading.Event()

    def curate():
        """Each transaction puts file number N in the place of the last, and makes N the revision."""
        for number in count(1):
            stored = curating.store_files(dataset, [(str(number), io.BytesIO(b"%d" % number))])
            with transaction.atomic():
                earlier = list(dataset.sources.all())
                curating.add_sources(dataset, stored)
                for source in earlier:
                    source.statement_count = 0
                    curating.delete_source(source)
            started.set()
            if done.wait(0.005):
                return

    curator = threading.Thread(target=curate)
    curator.start()
    try:
        assert started.wait(60)
        for number in range(times):
            back_up(Path(folder) / f"{number}.zip")
    finally:
        done.set()
        curator.join()
