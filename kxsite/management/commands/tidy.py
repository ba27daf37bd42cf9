from typing import Any

from django.core.management.base import BaseCommand, CommandError

from kxsite.collections.maintenance import clean_up
from kxsite.errors import reporting_full_disk


class Command(BaseCommand):
    help = "Removes old builds, orphaned files and ended jobs. Workers do this by themselves every hour."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        with reporting_full_disk():
            if errors := clean_up():
                raise CommandError(f"Not everything could be tidied: {errors[0]}") from errors[0]
