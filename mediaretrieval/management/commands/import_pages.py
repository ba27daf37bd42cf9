from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from kxsite.collections.commands import check_exist, check_hold_files
from kxsite.engine.formats.originals import files_under
from kxsite.engine.formats.report import Note
from kxsite.engine.formats.text import clean
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.management.base import LibraryImportCommand, opened
from mediaretrieval.models import Item, Library, Upload
from mediaretrieval.services import uploads
from mediaretrieval.services.pages import why_held


class Command(LibraryImportCommand):
    help = "Adds web pages to a library, new or existing, and clusters them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        about = "a saved page, a bookmark export, a folder, a .gz, a .zip or a URL"
        parser.add_argument("sources", nargs="+", metavar="path", help=about)

    def handle(self, *args: Any, slug: str, sources: list[str], **options: Any) -> None:
        addresses = clean("\n".join(source for source in sources if "://" in source))
        paths = [Path(source) for source in sources if "://" not in source]
        check_exist(paths)
        if not addresses:
            check_hold_files(paths)

        def receive(library: Library, unreadable: list[Note]) -> Upload:
            files = (uploads.IncomingFile(name, content) for name, _, content in opened(files_under(paths), unreadable))
            return uploads.receive_pages(library, files, addresses, Annotation(), publish=not options["hold_back"])

        self._report_on_content(self.add_to(slug, receive, options["public"]))

    def _report_on_content(self, upload: Upload) -> None:
        pages = Item.objects.filter(last_upload=upload)
        for page in pages.without_content():
            self.print_line(f"{page.get_status_display()}: {page.submitted or page.name}: {page.problem}")
        for page in pages.filter(published=False).exclude(held_for="").exclude(submitted=""):
            self.print_line(f"Unpublished: {page.submitted}: {why_held(page)}")
        if pages.without_content().exclude(status=Item.Status.DUPLICATE).count() == pages.count():
            raise CommandError("None of these pages has content. Import an address again, or upload a saved copy.")
