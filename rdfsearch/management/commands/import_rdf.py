from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import CommandError
from django.db import transaction
from django.urls import reverse

from kxsite import errors
from kxsite.collections.commands import ImportCommand, check_exist, check_hold_files
from kxsite.engine.formats.archives import unpack
from kxsite.engine.formats.originals import files_under
from kxsite.engine.formats.report import NOTHING_LOADED, grouped
from kxsite.jobs.models import Job
from kxsite.text import printable
from rdfsearch import jobs
from rdfsearch.engine.keys.uploads import UploadReader
from rdfsearch.engine.parsers.document import DEFAULT_BASE, ParsedFile
from rdfsearch.engine.parsers.tables.choices import EVERY_TABLE, OPTIONS, Choices, ColumnKind
from rdfsearch.engine.parsers.tables.recognition import SourceTables
from rdfsearch.forms import validate_base
from rdfsearch.models import Dataset, SourceFile
from rdfsearch.services import datasets, table_choices
from rdfsearch.services.builds import EMBEDDINGS, INDEX, MODEL_SET, live_models
from rdfsearch.services.sources import Intake, add_sources, delete_file, intent_of, store_files

PICTURES_NAMED = 100
_TABLE_OPTIONS = {
    "layout": "whether each thing has a row, a column, or a row for each of its values",
    "ranges": "whether columns of minima and maxima are joined into ranges",
    "commas": "whether 1,3 is two states or one number, where that is ambiguous",
    "decimal": "the decimal mark, where 1.234 is ambiguous",
    "dates": "the order, where 01/02/2024 is ambiguous",
}


class Command(ImportCommand[Dataset]):
    help = "Reads RDF, spreadsheets, keys and their pictures into a dataset, new or existing, and trains it."
    model = Dataset

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("paths", nargs="+", type=Path, metavar="path", help="a file, a folder, a .gz or a .zip")
        parser.add_argument("--base", default="", metavar="IRI", help="what relative IRIs are resolved against")
        parser.add_argument("--type", metavar="IRI", help="the class to search for, or * for everything")
        versions = parser.add_mutually_exclusive_group()
        versions.add_argument(
            "--replace", action="store_true", help="each file is the new version of the one it is like"
        )
        versions.add_argument("--separate", action="store_true", help="no file is a new version, however alike it is")
        tables = parser.add_argument_group("for spreadsheets")
        for name, meaning in _TABLE_OPTIONS.items():
            tables.add_argument(f"--{name}", choices=OPTIONS[name], default="", help=meaning)
        tables.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="HEADING=KIND",
            help=f"read a column as: {', '.join(ColumnKind)}",
        )

    @errors.reporting_full_disk()
    def handle(self, *args: Any, slug: str, paths: list[Path], base: str, **options: Any) -> None:
        _check(paths, base)
        choices = Choices(kinds=dict(map(_column_kind, options["column"])), **{name: options[name] for name in OPTIONS})
        if choices.kinds:
            _check_headings(paths, choices)
        with self.importing_into(slug, options["public"]) as dataset:
            intent = intent_of(options["replace"], options["separate"])
            intake = self._load(dataset, paths, base, options["type"], intent, choices)
        no_vectors, failure = _encode_and_train(dataset)
        if no_vectors:
            self.stdout.write(no_vectors)
        dataset.refresh_from_db()
        self._summarise(dataset, intake)
        self._name_model(dataset, failure)

    def _load(
        self,
        dataset: Dataset,
        paths: list[Path],
        base: str,
        wanted: str | None,
        intent: SourceFile.Intent,
        choices: Choices,
    ) -> Intake:
        try:
            stored = store_files(dataset, _opened(paths))
        except OSError as error:
            raise CommandError(printable(f"{error.filename}: {error.strerror}")) from error
        previous_class, named = dataset.wanted_class, {original.digest for original in stored}
        with transaction.atomic():
            intake = add_sources(dataset, stored, base, intent)
            given = [file for file in dataset.files.all() if file.digest in named]
            if rechosen := [file for file in given if table_choices.choose_for_all(file, choices)]:
                intake.changed += [file for file in rechosen if file in intake.unchanged]
                intake.unchanged = [file for file in intake.unchanged if file not in rechosen]
                datasets.revise(dataset, withdrawal=ColumnKind.IGNORED in choices.kinds.values())
            if wanted not in (None, previous_class):
                dataset.row.update(wanted_class=wanted)
                datasets.revise(dataset)
        failure = _build_if_due(dataset)
        if pending := [file for file in dataset.files.under_review() if file.digest in named]:
            raise CommandError(printable(failure or _question(pending[0])))
        files = [file for file in dataset.files.order_by("name") if file.digest in named]
        self._print_notes(files)
        if all(file.statement_count == 0 for file in files):
            failure = f"Nothing was loaded from {', '.join(file.name for file in files[:5])}."
        elif any(file.statement_count for file in files) and failure.startswith(NOTHING_LOADED):
            failure = ""  # only the new files among them are unreadable
        if failure:
            dataset.row.update(wanted_class=previous_class)
            for file in dataset.files.filter(pk__in=[file.pk for file in intake.added], statement_count=0):
                delete_file(file)
            raise CommandError(printable(failure))
        return intake

    def _print_notes(self, files: list[SourceFile]) -> None:
        for group in grouped(note for file in files for note in file.report):
            for line in group.lines():
                self.print_line(line)
        for file in files:
            for table in table_choices.previews_of(file):
                if table.is_read:
                    self.print_line(f"{table.title}: {table.rows:,} rows. {table.summary()}")

    def _summarise(self, dataset: Dataset, intake: Intake) -> None:
        counts = {"new": intake.added, "read again": intake.changed, "already there": intake.unchanged}
        self.stdout.write(
            "Files: " + ", ".join(f"{len(files):,} {name}" for name, files in counts.items() if files) + "."
        )
        in_use = Counter(dataset.files.filter(state=SourceFile.State.IN_USE).values_list("name", flat=True))
        for name in (name for name in intake.same_name if in_use[name] > 1):
            self.print_line(f"{name} was added beside another file of that name. Use --replace to replace it.")
        added, replaced = {file.pk for file in intake.added}, dataset.files.filter(state=SourceFile.State.REPLACED)
        earlier = dict(replaced.order_by("uploaded_at").values_list("source", "name"))
        for pk, name, source in dataset.files.values_list("pk", "name", "source"):
            if pk in added and source in earlier:
                self.print_line(f"{name} is the new version of {earlier[source]}.")
        if conflicts := dataset.conflicts.count():
            address = reverse("admin:rdfsearch_dataset_conflicts", args=[dataset.pk])
            self.stdout.write(f"Edits in conflict with the files: {conflicts:,}. Settle them at {address}")
        index = INDEX.load(dataset)
        for name in index.depictions.unmatched[:PICTURES_NAMED] if index else []:
            self.print_line(f"skipped: {name}: no column names this picture, and its name is not that of one thing")
        if index and (absent := index.depictions.absent):
            self.print_line(f"Pictures that are named but not uploaded: {len(absent):,}, such as {absent[0]}")
        kind = index.scope.chosen.replace("*", "any") if index else "none"
        size = f"{dataset.statement_count:,} statements, {dataset.entity_count:,} entities to search (class: {kind})"
        self.print_summary(dataset, size)

    def _name_model(self, dataset: Dataset, failure: str) -> None:
        if index := INDEX.load(dataset):
            model_set = MODEL_SET.load(dataset)
            remark = failure or (model_set.refusal if model_set else "")
            self.stdout.write(f"Live model: {live_models(dataset, index)[''].name}. {remark}".strip())


def _question(file: SourceFile) -> str:
    address = reverse("datasets:review", args=[file.dataset.slug])
    return (
        f"{file.name} looks like a new version of {file.source}, so it is not live yet. Run this again with --replace "
        f"if it is one, or with --separate if not, or review it at {address}"
    )


def _check(paths: list[Path], base: str) -> None:
    try:
        validate_base(base)
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from error
    check_exist(paths)
    check_hold_files(paths)


def _column_kind(option: str) -> tuple[str, str]:
    heading, _, kind = option.rpartition("=")
    if not heading or kind not in list(ColumnKind):
        raise CommandError(f"--column {option}: write HEADING=KIND, where KIND is one of {', '.join(ColumnKind)}.")
    return " ".join(heading.split()), kind


def _check_headings(paths: list[Path], choices: Choices) -> None:
    """Before anything is stored: a mistyped heading must not publish a column that was to be ignored."""
    try:
        members = (member for name, path in files_under(paths) for member in unpack(path, name))
        reader = UploadReader(DEFAULT_BASE, SourceTables({EVERY_TABLE: asdict(choices)}))
        documents = (each for _, each in reader.documents(members))
        tables = [table for each in documents if isinstance(each, ParsedFile) for table in each.tables]
    except OSError as error:
        raise CommandError(printable(f"{error.filename}: {error.strerror}")) from error
    found = {column.heading.casefold(): column.heading for table in tables for column in table.columns}
    if missing := [heading for heading in choices.kinds if heading.casefold() not in found]:
        raise CommandError(
            f"--column: no table has a column “{missing[0]}”. They have: {', '.join(found.values()):.500}"
        )


def _opened(paths: list[Path]) -> Iterator[tuple[str, IO[bytes]]]:
    for name, path in files_under(paths):
        with path.open("rb") as content:
            yield name, content


def _build_if_due(dataset: Dataset) -> str:
    """Returns why the build failed, if it did."""
    dataset.refresh_from_db()
    if dataset.build_revision != dataset.revision or not INDEX.load(dataset):
        datasets.revise(dataset)
    elif not dataset.files.filter(state=SourceFile.State.PENDING).exists():
        return ""
    job = jobs.BUILD.run_here(dataset, caller_trains=True)
    return "" if job.state == Job.State.DONE else job.error or "The import was cancelled."


def _encode_and_train(dataset: Dataset) -> tuple[str, str]:
    """Returns why each of them failed, if it did. The dataset can be searched all the same."""
    dataset.refresh_from_db()
    is_encoded = not settings.PRETRAINED or ((stored := EMBEDDINGS.load(dataset)) and stored.is_complete)
    if MODEL_SET.load(dataset):
        return "" if is_encoded else _encode(dataset), ""
    if is_encoded:
        return "", jobs.TRAIN.run_here(dataset).error
    with jobs.TRAIN.run_alongside(dataset) as training:  # it would leave all cores but one idle
        no_vectors = _encode(dataset)
    return no_vectors, training.error


def _encode(dataset: Dataset) -> str:
    return jobs.EMBED_TEXTS.run_here(dataset, caller_continues=True).error or jobs.EMBED_LABELS.run_here(dataset).error
