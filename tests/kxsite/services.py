"""Real PostgreSQL and Redis servers on loopback, each in a scratch folder of its own."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest
import redis

from tests.kxsite.sites import wait_for


def find_program(name, *elsewhere):
    """Without the program the test is skipped, except in CI, where that would hide it for good."""
    if program := shutil.which(name) or next(iter(elsewhere), None):
        return Path(program)
    reason = f"{name} is not installed, and this test needs a real server"
    if os.environ.get("CI", "").lower() in ("true", "1"):
        pytest.fail(reason)
    pytest.skip(reason)


class Server:
    """Runs inside a `with` block. It can be stopped and started again on the same port."""

    stop_signal = signal.SIGTERM
    account = {}

    def __enter__(self):
        # Not under pytest's temporary folder, which another account cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix="kx-server-"))
        self.process = None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, stdout=output, stderr=output, **self.account
            )
        wait_for(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, log.read_text()

    def stop(self, how=None):
        if self.process and self.process.poll() is None:
            self.process.send_signal(how or self.stop_signal)
            self.process.wait(60)


class Postgres(Server):
    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave

    def __init__(self):
        # Debian keeps the server's programs off the PATH.
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
        self.programs = find_program("initdb", *debian).resolve().parent
        self.password = secrets.token_hex(8)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self.account = {"user": "postgres"}

    def prepare(self):
        (self.folder / "password").write_text(self.password)
        if self.account:
            shutil.chown(self.folder, **self.account)
            shutil.chown(self.folder / "password", **self.account)
        options = "-D data -U kx --pwfile=password --auth=password --encoding=UTF8 --no-locale --no-sync".split()
        command = [self.programs / "initdb", *options]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **self.account)

    def command(self):
        return [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]

    def answers(self):
        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def url(self, database):
        return f"postgres://kx:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty database."""
        name = f"kx_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Server):
    """It saves nothing, so a restart loses every message and count."""

    def __init__(self):
        self.program = find_program("redis-server")

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.RedisError:
            return False
