from typing import Any

from django.core.management.base import BaseCommand, CommandError

from kxsite import disk
from kxsite.jobs.tidying import tidy


class Command(BaseCommand):
    help = "Removes old builds, orphaned files and ended jobs. Workers do this by themselves every hour."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        with disk.explained():
            if errors := tidy():
                raise CommandError(f"Not everything could be tidied: {errors[0]}") from errors[0]
