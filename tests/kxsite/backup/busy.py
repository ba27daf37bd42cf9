"""Run inside a site's own process: backs it up again and again while a curator uploads and deletes."""

import io
import threading
import time
from itertools import count
from pathlib import Path
from unittest.mock import patch

from django.db import transaction

from kxsite.backup.create import back_up
from kxsite.backup.stage import Mirror
from rdfsearch.models import Dataset
from rdfsearch.services import sources


def slow_update(mirror, update=Mirror.update):
    """As on a site with many files, the curator gets time to act on either side of a listing."""
    time.sleep(0.1)
    update(mirror)
    time.sleep(0.1)


@patch.object(Mirror, "update", slow_update)
def back_up_while_busy(folder, times):
    dataset, started, done = Dataset.objects.create(slug="busy", title="Busy"), threading.Event(), threading.Event()

    def curate():
        """Each transaction puts file number N in the place of the last, and makes N the title."""
        for number in count(1):
            stored = sources.store_files(dataset, [(str(number), io.BytesIO(b"%d" % number))])
            with transaction.atomic():
                earlier = list(dataset.files.all())
                sources.add_sources(dataset, stored)
                for source in earlier:
                    sources.delete_file(source)
                Dataset.objects.update(title=number)
            started.set()
            if done.wait(0.02):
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
