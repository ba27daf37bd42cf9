"""What an import has done so far. It is saved with each batch, so that the report is right after a crash."""

from collections import Counter
from dataclasses import asdict

from kxsite.engine.formats.report import Note
from mediaretrieval.models import Outcome, Upload


def outcome(upload: Upload, entry: str, result: Outcome.Result, notes: list[Note]) -> Outcome:
    return Outcome(upload=upload, entry=entry, result=result, notes=[asdict(note) for note in notes])


def entries_done(upload: Upload) -> set[str]:
    return set(upload.outcomes.values_list("entry", flat=True))


def tally(upload: Upload) -> list[Note]:
    """Set the upload's counts, and return the notes."""
    rows = list(upload.outcomes.order_by("pk").values_list("result", "notes"))
    counts = Counter(result for result, _ in rows)
    for result in Outcome.Result:
        setattr(upload, result, counts[result])
    return [Note(**note) for _, notes in rows for note in notes]
