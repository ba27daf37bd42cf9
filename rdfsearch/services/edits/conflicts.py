"""Edits that a new version of a file is at odds with, and the edits that settle them."""

from dataclasses import dataclass

from kxsite.text import quoted
from rdfsearch.engine.graph.terms import words_from
from rdfsearch.models import Override
from rdfsearch.services.edits import statements
from rdfsearch.services.edits.history import StatementDraft, digest_of
from rdfsearch.services.edits.working_copy import WorkingCopy

_SUMMARIES = {
    "mine": "Kept the correction {}",
    "file": "Let the file replace the correction {}",
    "discard": "Discarded the edit {}",
    "publish": "Published {}",
    "withhold": "Retracted {}",
}
VERBS = {"changed": ("mine", "file"), "held": ("withhold", "publish"), "detached": ("discard",)}


@dataclass
class Conflict:
    row: Override
    entity: str
    name: str  # of the property
    value: str
    file_values: str

    @property
    def token(self) -> str:
        return token_of(self.row)

    @classmethod
    def of(cls, working_copy: WorkingCopy, row: Override) -> "Conflict":
        name = working_copy.name(row.predicate)
        name = name.removeprefix("Column-").capitalize() if name == words_from(row.predicate) else name
        in_file = (statements.in_words(working_copy, (row.subject, row.predicate, term)) for term in row.file_values)
        value = statements.in_words(working_copy, row.statement)
        return cls(row, working_copy.name(row.subject), name, value, "; ".join(in_file))


def token_of(row: Override) -> str:
    """It changes with the file's values, so that a click settles only the conflict that the page showed."""
    return digest_of((row.digest, row.conflict, " ".join(row.file_values)))


def settle(working_copy: WorkingCopy, rows: list[Override], verb: str) -> StatementDraft:
    """`verb` is one of those in `VERBS` for the rows' kind."""
    first = Conflict.of(working_copy, rows[0])
    what = f"{quoted(first.value)} as {quoted(first.name)} of {quoted(first.entity)}"
    summary = _SUMMARIES[verb].format(what) + (f", and {len(rows) - 1:,} more" if rows[1:] else "")
    draft = StatementDraft(working_copy, summary, about="" if rows[1:] else rows[0].subject)
    draft.replaces = verb in ("file", "discard")
    for row in rows:
        if verb == "mine":
            draft.wanted |= {(row.subject, row.predicate, term): False for term in row.file_values}
        draft.wanted[row.statement] = verb in ("mine", "publish")
        draft.settled.add(row.statement)
    return draft
