"""A real site in subprocesses, as an operator would run it."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
MANAGE = [sys.executable, str(ROOT / "manage.py")]
ACTIVE = "SELECT id, kind, state, error FROM jobs_job WHERE state IN ('queued', 'running', 'waiting')"


def wait_for(condition, seconds=60):
    """Returns the condition's first true value. The deadline only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


@cache
def empty_database():
    """Migrating takes as long as all the rest of a start, so it is done once."""
    with TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.run("migrate").check_returncode()
        return site.database.read_bytes()


class Site:
    username = "curator"

    def __init__(self, folder, **environment):
        self.data_dir = Path(environment.get("KX_DATA_DIR", folder / "data"))
        self.database = self.data_dir / "kx.sqlite3"
        self.log = folder / "server.log"
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "kxsite.settings",
            "DATABASE_URL": "",
            "KX_DATA_DIR": str(self.data_dir),
            **environment,
        }
        self.server = self.url = self.password = None

    def run(self, *command, **environment):
        """Runs a command on this site's data folder to its end, and returns the CompletedProcess."""
        arguments = [*MANAGE, *map(str, command)]
        return subprocess.run(
            arguments, env=self.environment | environment, capture_output=True, encoding="utf-8", timeout=300
        )

    def query(self, sql):
        with closing(sqlite3.connect(self.database, timeout=60)) as database:
            return database.execute(sql).fetchall()

    def cancel_jobs(self):
        if self.query(ACTIVE):
            program = "from kxsite.jobs.queue import *\nfor job in Job.objects.active(): cancel_all(job.subject)"
            result = self.run("shell", "--no-imports", "--command", program)
            assert result.returncode == 0, result.stderr

    def start(self, *, demo=False, folder=None, migrated=True):
        """A new site is given an `empty_database`, unless `serve` is to migrate one itself."""
        if migrated and not self.environment["DATABASE_URL"] and not self.database.exists():
            self.data_dir.mkdir(exist_ok=True)
            self.database.write_bytes(empty_database())
        command = [*MANAGE, "serve", "--port", "0", *([] if demo else ["--no-demo"])]
        with self.log.open("w") as log:
            self.server = subprocess.Popen(
                command, cwd=folder, env=self.environment, stdout=log, stderr=log, start_new_session=True
            )
        wait_for(lambda: "Ctrl-C" in self.log.read_text() or self.server.poll() is not None)
        output = self.log.read_text()
        assert self.server.poll() is None, output
        self.url = re.search(r"running at (\S+)/", output)[1]
        if password := re.search(r"Password: (\S+)", output):
            self.password = password[1]
        return self

    def stop(self, how=signal.SIGTERM):
        if self.server and self.server.poll() is None:
            self.server.send_signal(how)
            self.server.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()
        # pytest shows this beside a failure.
        if self.log.exists():
            print(self.log.read_text())
