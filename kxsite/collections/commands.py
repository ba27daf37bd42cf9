"""The bases of the commands that work on one collection."""

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from kxsite.collections.deletion import delete_collection
from kxsite.collections.models import C
from kxsite.collections.moving.arrivals import is_arriving
from kxsite.collections.moving.format import is_export
from kxsite.engine.formats.originals import files_under
from kxsite.text import printable


class CollectionCommand(BaseCommand, Generic[C]):
    model: type[C]
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help=f"the {self.model._meta.verbose_name}'s name in addresses")

    def find(self, slug: str) -> C:
        if (collection := self.model.objects.filter(slug=slug).first()) is None:
            raise CommandError(f"There is no {self.model._meta.verbose_name} called {slug!r}.")
        return collection

    def print_line(self, text: object) -> None:
        """For text that quotes a file, which must neither steer the terminal nor pass for another line."""
        self.stdout.write(printable(str(text)).replace("\n", "\\n"))


class ImportCommand(CollectionCommand[C]):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--public", action="store_true", help=f"publish the {self.model._meta.verbose_name}")

    @contextmanager
    def importing_into(self, slug: str, public: bool) -> Iterator[C]:
        """Makes the collection if need be. If the block fails, a new one goes again unless it holds something."""
        try:
            collection, is_new = self.model.objects.get_or_create_by_slug(slug)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        if is_arriving(collection):
            raise CommandError(f"{slug!r} is still being imported from an export. Wait for that, or run `kxsite tidy`.")
        try:
            yield collection
        except (CommandError, KeyboardInterrupt):
            if is_new and not self.holds_content(collection):
                delete_collection(collection)
            raise
        if public:
            collection.set_public(True)

    def holds_content(self, collection: C) -> bool:
        """Whether a failed first import left anything worth keeping."""
        return False

    def print_summary(self, collection: C, size: str) -> None:
        access = "public" if collection.is_public else "private"
        address = f"/{collection.plural}/{collection.slug}/"  # `reverse` would import every view and the API
        self.stdout.write(f"{collection.slug}: {size}, {access}, at {address}")


def check_exist(paths: Iterable[Path]) -> None:
    if missing := [str(path) for path in paths if not path.exists()]:
        raise CommandError(f"No such file or folder: {', '.join(missing)}")


def check_hold_files(paths: list[Path]) -> None:
    if export := next((path for path in paths if path.is_file() and is_export(path)), None):
        raise CommandError(f"{export} is a whole collection. Use `kxsite import_collection` for it.")
    if next(files_under(paths), None) is None:
        raise CommandError(f"There are no files in {', '.join(map(str, paths))}.")
