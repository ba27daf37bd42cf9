import time
from typing import Any

from django.core.management.base import BaseCommand

from kxsite.jobs.supervisor import supervised_workers
from kxsite.server import require_redis_if_configured, until_stopped


class Command(BaseCommand):
    help = "Runs one more Celery worker for each queue: short, long and fetch."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        require_redis_if_configured()
        with until_stopped(), supervised_workers():
            self.stdout.write("Waiting for jobs. Press Ctrl-C to stop.")
            self.stdout.flush()
            while True:
                time.sleep(3600)
