"""Starts `kxsite serve` on the sample, and times its start and its answers, alone and beside idle connections.

python benchmarks/server.py [--requests N]
"""

import argparse
import http.client
import json
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psutil

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
SEARCH = ("POST", "/api/datasets/sample-animals/search", json.dumps({"text": "striped and eats grass"}))
REQUESTS = {"health": ("GET", "/healthz", None), "style sheet": ("GET", "/static/kx/base.css", None), "search": SEARCH}
IDLE_CONNECTIONS = 500
PATIENCE_SECONDS = 10


@contextmanager
def serving(folder: str) -> Iterator[tuple[int, psutil.Process]]:
    environment = os.environ | {"KX_DATA_DIR": folder, "KX_PRETRAINED": "off", "KX_RATE_LIMIT": "off"}
    command = [sys.executable, str(MANAGE), "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.findall(r":(\d+)/", server.stdout.readline())[0]), psutil.Process(server.pid)
        finally:
            server.terminate()


def connect(port: int) -> closing[http.client.HTTPConnection]:
    return closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS))


def ask(connection: http.client.HTTPConnection, method: str, path: str, body: str | None) -> tuple[int, float]:
    started = time.perf_counter()
    connection.request(method, path, body and body.encode(), {"Content-Type": "application/json"})
    response = connection.getresponse()
    response.read()
    return response.status, time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=1000)
    count = parser.parse_args().requests
    with tempfile.TemporaryDirectory() as folder:
        with serving(folder) as (port, _), connect(port) as connection:
            for _ in range(600):
                if ask(connection, *SEARCH)[0] == 200:
                    break
                time.sleep(0.2)
        starts = []
        for _ in range(5):
            started = time.perf_counter()
            with serving(folder) as (port, _), connect(port) as connection:
                ask(connection, *REQUESTS["health"])
                starts.append(time.perf_counter() - started)
        print(f"start to first answer: {min(starts):.2f} s")
        with serving(folder) as (port, server), connect(port) as connection, ExitStack() as idle:
            time.sleep(8)  # for the workers to start
            for name, request in REQUESTS.items():
                seconds = [ask(connection, *request)[1] for _ in range(count)]
                print(f"{name}: {1000 * statistics.median(seconds):.2f} ms")
            print(f"processes: {1 + len(server.children(recursive=True))}")
            for _ in range(IDLE_CONNECTIONS):
                with suppress(TimeoutError):
                    idle.enter_context(socket.create_connection(("127.0.0.1", port), timeout=0.02))
            try:
                with connect(port) as newcomer:
                    print(
                        f"search beside {IDLE_CONNECTIONS} idle connections: {1000 * ask(newcomer, *SEARCH)[1]:.0f} ms"
                    )
            except TimeoutError:
                print(f"search beside {IDLE_CONNECTIONS} idle connections: no answer in {PATIENCE_SECONDS} s")


if __name__ == "__main__":
    main()
