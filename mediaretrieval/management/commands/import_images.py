from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kxsite.collections.commands import check_exist, check_hold_files
from kxsite.engine.formats.originals import files_under
from kxsite.engine.formats.report import Note
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.management.base import LibraryImportCommand, opened
from mediaretrieval.models import Library, Upload
from mediaretrieval.services import uploads


class Command(LibraryImportCommand):
    help = "Adds images to a library, new or existing, and clusters them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("paths", nargs="+", type=Path, metavar="path", help="a file, a folder, a .gz or a .zip")
        parser.add_argument(
            "--metadata",
            type=Path,
            action="append",
            default=[],
            metavar="CSV",
            help="a CSV, TSV or XLSX with the columns file, description, tags, credit and licence",
        )

    def handle(self, *args: Any, slug: str, paths: list[Path], metadata: list[Path], **options: Any) -> None:
        check_exist([*paths, *metadata])
        check_hold_files(paths)

        def receive(library: Library, unreadable: list[Note]) -> Upload:
            files = _sent(paths, metadata, unreadable)
            return uploads.receive(library, files, Annotation(), publish=not options["hold_back"])

        self.add_to(slug, receive, options["public"])


def _sent(paths: list[Path], sheets: list[Path], unreadable: list[Note]) -> Iterator[uploads.IncomingFile]:
    named = {sheet.resolve() for sheet in sheets}
    files = list(files_under(paths))
    among_images = {path.resolve() for _, path in files}
    files += files_under(sheet for sheet in sheets if sheet.resolve() not in among_images)
    for name, path, content in opened(files, unreadable):
        yield uploads.IncomingFile(name, content, is_sheet=path.resolve() in named)
