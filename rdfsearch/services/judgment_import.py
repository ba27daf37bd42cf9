"""A curator's own judgments, from tables of query, entity and verdict, and tables that spell out numbered queries."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from kxsite.engine.formats.report import Note
from kxsite.engine.formats.table_reader import Table, TableError, read_table
from kxsite.engine.text.query import MAX_QUERY_LENGTH
from kxsite.engine.text.words import folded
from rdfsearch.engine.graph.terms import iri_of
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset, Judgment
from rdfsearch.services import judgments

MAX_ROWS = 200_000
# The headings that each column may have; of several in one table, the earliest here.
JUDGMENT_COLUMNS = (
    ("query", "query text", "query id", "qid"),
    ("iri", "uri", "entity", "item", "name"),
    ("verdict", "grade", "relevant", "relevance", "judgment", "judgement"),
)
QUERY_COLUMNS = (("id", "query id", "qid"), ("text", "query text", "query"))
VERDICTS = dict.fromkeys(["right", "yes", "y", "true", "relevant"], True)
VERDICTS |= dict.fromkeys(["wrong", "no", "n", "false", "irrelevant", "not relevant"], False)
_GRADE = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?")
_QUERY_ID = re.compile(r"[^\s0-9]*[0-9]\S*")


class UnusableTablesError(Exception):
    """Nothing was taken, for this reason."""


class _RowError(Exception):
    """Why one row is skipped."""


@dataclass
class JudgmentImport:
    accepted: int = 0
    notes: list[Note] = field(default_factory=list)


def take_tables(dataset: Dataset, index: DatasetIndex, files: Iterable[tuple[str, bytes]]) -> JudgmentImport:
    """Accepts every usable row. A file that is not such a table stops all of them."""
    tables = [(name, _read(name, data)) for name, data in files]
    judged = [(name, table, columns) for name, table in tables if (columns := _columns(table.header, JUDGMENT_COLUMNS))]
    if not judged:
        raise UnusableTablesError("None of the files has the headings query, entity and verdict.")
    texts = _query_texts(tables)
    notes = [note for _, table in tables for note in table.notes]
    given: list[tuple[Judgment, str, int]] = []
    for name, table, columns in judged:
        _require_words(name, [row.cells[columns[0]] for row in table.rows], texts)
        for row in table.rows:
            try:
                given.append((_judgment(dataset, index, texts, *(row.cells[at] for at in columns)), name, row.line))
            except _RowError as error:
                notes.append(Note("skipped", name, str(error), row.line))
    disputed = {judgment.pair for judgment in judgments.accept(dataset, [judgment for judgment, _, _ in given])}
    message = "another row gives the opposite verdict"
    notes += [Note("skipped", name, message, line) for judgment, name, line in given if judgment.pair in disputed]
    return JudgmentImport(len({judgment.pair for judgment, _, _ in given} - disputed), notes)


def _read(name: str, data: bytes) -> Table:
    try:
        table = read_table(name, data, _is_header)
    except TableError as error:
        raise UnusableTablesError(f"{name}: {error}.") from error
    if not _is_header(table.header):
        raise UnusableTablesError(f"{name}: it needs the headings query, entity and verdict.")
    if len(table.rows) > MAX_ROWS:
        raise UnusableTablesError(f"{name}: it has more than {MAX_ROWS:,} rows; split it into smaller files.")
    return table


def _is_header(cells: list[str]) -> bool:
    return bool(_columns(cells, JUDGMENT_COLUMNS) or _columns(cells, QUERY_COLUMNS))


def _columns(header: list[str], wanted: tuple[tuple[str, ...], ...]) -> list[int]:
    """Where each wanted column is; empty unless all are there."""
    headings = [folded(cell) for cell in header]
    found = [[headings.index(name) for name in names if name in headings] for names in wanted]
    return [places[0] for places in found] if all(found) else []


def _query_texts(tables: list[tuple[str, Table]]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for name, table in tables:
        if not _columns(table.header, JUDGMENT_COLUMNS):
            id_column, text_column = _columns(table.header, QUERY_COLUMNS)
            for row in table.rows:
                key, text = row.cells[id_column], row.cells[text_column]
                if key and texts.setdefault(key, text) != text:
                    raise UnusableTablesError(f"{name}, line {row.line}: another query has the id “{key[:80]}” too.")
    return texts


def _require_words(name: str, queries: list[str], texts: dict[str, str]) -> None:
    if not texts and any(queries) and all(_QUERY_ID.fullmatch(query[:MAX_QUERY_LENGTH]) for query in queries if query):
        raise UnusableTablesError(
            f"{name}: its queries look like ids. Give a table with the headings id and text together with it."
        )


def _judgment(
    dataset: Dataset, index: DatasetIndex, texts: dict[str, str], query: str, named: str, verdict: str
) -> Judgment:
    if texts and query not in texts:
        raise _RowError(f"the table of queries has no id “{query[:80]}”")
    query = texts.get(query, query)
    if len(query) > MAX_QUERY_LENGTH:
        raise _RowError(f"its query is longer than {MAX_QUERY_LENGTH:,} characters")
    if not folded(query):
        raise _RowError("its query has no words")
    entity = _entity(index, named)
    iri, name = index.entity_iri(entity), index.entity_name(entity)
    return judgments.judgment_of(dataset, query, iri, name, _is_right(verdict))


def _entity(index: DatasetIndex, named: str) -> int:
    if (entity := judgments.entity_with_iri(index, iri_of(named))) is not None:
        return entity
    called = index.texts.called(named)
    if len(called) > 1:
        raise _RowError(f"{len(called)} entities are called “{named[:80]}”; give its IRI")
    if not len(called):
        raise _RowError(f"no entity has the IRI or name “{named[:200]}”")
    return int(called[0])


def _is_right(verdict: str) -> bool:
    if _GRADE.fullmatch(verdict):
        return float(verdict.replace(",", ".")) > 0
    if folded(verdict) not in VERDICTS:
        raise _RowError(f"its verdict is “{verdict[:80]}”; write right, wrong or a grade, with 0 for wrong")
    return VERDICTS[folded(verdict)]
