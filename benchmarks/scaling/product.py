"""KX from outside, by its commands and over HTTP, with what each call costs."""

import http.client
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

KX = [sys.executable, str(Path(__file__).resolve().parents[2] / "manage.py")]


@dataclass(frozen=True)
class Cost:
    wall: float  # in seconds, as is the next
    cpu: float
    peak_bytes: int


@dataclass(frozen=True)
class Request:
    path: str
    body: dict[str, Any] | None = None  # makes it a POST


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process

    def ask(self, request: Request) -> float:
        """The seconds from connecting to the last byte. Raises OSError for any answer but 200."""
        start, connection = time.perf_counter(), http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            body = None if request.body is None else json.dumps(request.body).encode()
            connection.request("POST" if body else "GET", request.path, body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            response.read()
        finally:
            connection.close()
        if response.status != 200:
            raise OSError(f"{request.path} answered {response.status}")
        return time.perf_counter() - start

    def cpu(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def peak_bytes(self) -> int:
        """Of the web process, with the pages of the builds that it has mapped."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024


def run(command: list[Any], data: Path) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), env=_environment(data), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


@contextmanager
def serving(data: Path) -> Iterator[Server]:
    """Yields as soon as the port takes connections, which is before the first can be answered."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*KX, "serve", "--no-demo", "--port", str(port)]
    with subprocess.Popen(command, env=_environment(data), stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and not _listens(port):
                time.sleep(0.02)
            yield Server(port, psutil.Process(process.pid))
        finally:
            process.terminate()


def _listens(port: int) -> bool:
    with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def _environment(data: Path) -> dict[str, str]:
    site = {"KX_DATA_DIR": str(data), "DATABASE_URL": "", "REDIS_URL": "", "KX_PUBLIC_URL": ""}
    return os.environ | site | {"KX_PRETRAINED": "off", "KX_RATE_LIMIT": "off"}
