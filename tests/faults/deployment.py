"""A site's processes on either set-up, and a way to read its database from outside."""

import os
import signal
import subprocess
from contextlib import suppress

import psutil
import psycopg

from tests.kxsite.sites import MANAGE, Site, wait_for


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Deployment:
    """One `serve` on SQLite or, given both servers, two of `serve` and two of `worker`."""

    def __init__(self, folder, data_dir, postgres_url="", redis=None, **environment):
        self.folder, self.data_dir, self.postgres_url, self.redis = folder, data_dir, postgres_url, redis
        environment |= {"DATABASE_URL": postgres_url, "REDIS_URL": redis.url if redis else "", "OMP_NUM_THREADS": "1"}
        self.sites, self.workers, self._seen = [], [], set()
        for number in range(2 if redis else 1):
            (folder / f"web-{number}").mkdir()
            self.sites.append(Site(folder / f"web-{number}", KX_DATA_DIR=str(data_dir), **environment))
        self._postgres = psycopg.connect(postgres_url, autocommit=True) if postgres_url else None

    def __enter__(self):
        return self

    def start(self):
        """Starts whatever is not running."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while self.redis and len(self.workers) < 2:
            with (self.folder / "workers.log").open("a") as log:
                command, environment = [*MANAGE, "worker"], self.sites[0].environment
                self.workers.append(subprocess.Popen(command, env=environment, stdout=log, stderr=log))
        for site in self.sites:
            if site.server is None or site.server.poll() is not None:
                site.start()

    def commands(self):
        return [*(site.server for site in self.sites if site.server), *self.workers]

    def processes(self):
        """All that this deployment has started and that still run, including any whose parent has died."""
        for command in self.commands():
            if command.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    self._seen |= {process := psutil.Process(command.pid), *process.children(recursive=True)}
        return list(filter(is_alive, self._seen))

    def query(self, sql):
        if self._postgres:
            return self._postgres.execute(sql).fetchall()
        return self.sites[0].query(sql)

    def column(self, sql):
        return [value for (value,) in self.query(sql)]

    def stop(self):
        """Nothing may outlive the commands."""
        self.processes()
        for command in self.commands():
            command.send_signal(signal.SIGTERM)
        for command in self.commands():
            command.wait(60)
        wait_for(lambda: not self.processes())

    def __exit__(self, *exception):
        kill(self.processes())
        for command in self.commands():
            command.wait()
        if self._postgres:
            self._postgres.close()
        for log in sorted(self.folder.rglob("*.log")):  # pytest shows these beside a failure
            print(log.relative_to(self.folder), log.read_text()[-6000:], sep=os.linesep)
