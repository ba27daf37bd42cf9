"""The jobs that finish what was too large for one transaction: a deletion, or an edit."""

from kxsite.collections.turns import Turns
from kxsite.jobs.runner import Run
from mediaretrieval.models import Deletion, Library
from mediaretrieval.services.deletion import purge_batch
from mediaretrieval.services.edits.writing import write_pending


def purge(run: Run, deletion: Deletion) -> None:
    turns, total = Turns(deletion.library, run.publishing), deletion.items.count()
    while True:
        run.progress("Removing", 1 - deletion.items.count() / max(total, 1))
        with turns.take():
            if not purge_batch(deletion):
                return


def finish_edits(run: Run, library: Library) -> None:
    write_pending(library, run.publishing)
