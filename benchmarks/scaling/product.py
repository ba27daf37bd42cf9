"""KX from outside, by its commands and over HTTP, with what each call costs."""

import os
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
import psutil

CHECKOUT = Path(__file__).resolve().parents[2]
SLUG = "timed"
REPEATS = 5
PATIENCE_SECONDS = 600
PAUSE_SECONDS = 2
LOOK_SECONDS = 0.025


@dataclass(frozen=True)
class Cost:
    wall: float  # in seconds, as is the next
    cpu: float
    peak_bytes: int


Timings = Iterator[tuple[str, Cost]]  # the name of some work, and its cost


@dataclass(frozen=True)
class Site:
    data: Path
    has_models: bool = False
    checkout: Path = CHECKOUT

    def command(self, *arguments: object) -> Cost:
        return self.python(self.checkout / "manage.py", *arguments)

    def python(self, *arguments: object) -> Cost:
        start, process = time.perf_counter(), self._start(arguments, subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)

    @contextmanager
    def serving(self) -> Iterator["Server"]:
        """Yields as soon as the site answers, which is before its workers have started."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        start, arguments = time.perf_counter(), [self.checkout / "manage.py", "serve", "--no-demo", "--port", port]
        with self._start(arguments, subprocess.DEVNULL) as process:
            try:
                server = Server(f"http://127.0.0.1:{port}", psutil.Process(process.pid))
                wait_until(lambda: process.poll() is not None or server.answers())
                server.start = Cost(time.perf_counter() - start, server.cpu(), server.peak_bytes())
                yield server
            finally:
                process.terminate()

    def new_password(self) -> str:
        printed, _ = self._start([self.checkout / "manage.py", "reset_password"], subprocess.PIPE).communicate()
        return printed.split()[-1]

    def _start(self, arguments: Iterable[object], output: int) -> subprocess.Popen[str]:
        environment = os.environ | {
            "KX_DATA_DIR": str(self.data),
            "KX_PRETRAINED": "on" if self.has_models else "off",
            "KX_RATE_LIMIT": "off",
            **dict.fromkeys(["DATABASE_URL", "REDIS_URL", "KX_PUBLIC_URL"], ""),
        }
        return subprocess.Popen([sys.executable, *map(str, arguments)], env=environment, stdout=output, text=True)


class Client(httpx.Client):
    """Raises an error for any that the server reports, so that no failure is timed as work."""

    def __init__(self, address: str) -> None:
        super().__init__(base_url=address, timeout=PATIENCE_SECONDS, follow_redirects=True, trust_env=False)

    def request(self, *arguments: Any, **options: Any) -> httpx.Response:
        if token := self.cookies.get("csrftoken"):
            self.headers["X-CSRFToken"] = token
        response = super().request(*arguments, **options)
        return response.raise_for_status() if response.is_error else response


class Server:
    start: Cost

    def __init__(self, address: str, process: psutil.Process) -> None:
        self.address, self._process = address, process
        self.visitor, self.curator = Client(address), Client(address)

    def answers(self) -> bool:
        with suppress(httpx.ConnectError):
            return self.visitor.get("/healthz").is_success
        return False

    def sign_in(self, password: str) -> None:
        self.curator.get("/sign-in/")
        self.curator.post("/sign-in/", data={"username": "curator", "password": password})

    def wait_for_jobs(self, collection: str) -> None:
        """And for the workers to have started. `collection` is its address in the API."""
        wait_until(lambda: not self.curator.get(collection).json()["busy"])
        # An import succeeds without its models or its training, and what is left would then be timed.
        if errors := [job["error"] for job in self.curator.get(collection).json()["jobs"] if job["state"] == "failed"]:
            raise RuntimeError(errors[0])
        wait_until(self._is_idle)

    def _is_idle(self) -> bool:
        before = self.cpu()
        time.sleep(1)
        return self.cpu() - before < 0.15

    def each(self, call: Callable[[Any], object], inputs: Iterable[Any]) -> Cost:
        """The median time of a call, the mean CPU time of all of KX's processes, and the web process's peak memory."""
        before, times = self.cpu(), []
        for given in inputs:
            start = time.perf_counter()
            call(given)
            times.append(time.perf_counter() - start)
        return Cost(statistics.median(times), (self.cpu() - before) / len(times), self.peak_bytes())

    def pages(self, addresses: Iterable[str]) -> Cost:
        return self.each(self.visitor.get, addresses)

    def admin_pages(self, addresses: Iterable[str]) -> Cost:
        return self.each(self.curator.get, addresses)

    def cpu(self) -> float:
        seconds = 0.0
        for process in (self._process, *self._process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:4])  # with that of the children that have ended
        return seconds

    def peak_bytes(self) -> int:
        """With the pages of the builds that it has mapped."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(LOOK_SECONDS)


def with_pauses(edits: Iterable[Any]) -> Iterator[Any]:
    """At a curator's pace, so that each edit meets the jobs that the last one started."""
    for edit in edits:
        yield edit
        time.sleep(PAUSE_SECONDS)
