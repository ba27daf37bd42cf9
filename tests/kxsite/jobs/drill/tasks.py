"""Jobs that a test steers through files in the data folder."""

import ctypes
import os
import time

from django.conf import settings

from kxsite.jobs.runner import handler


def note(name, text):
    with (settings.DATA_DIR / name).open("a") as file:
        print(text, file=file)


@handler("drill.wait")
def wait(run):
    """Notes its process and that one's parent, works until the file `go` exists, then publishes."""
    note("started", f"{os.getpid()} {os.getppid()}")
    while not (settings.DATA_DIR / "go").exists():
        run.progress("Waiting for the word", 0.5)
        time.sleep(0.02)
    with run.publishing():
        note("published", "wait")


@handler("drill.quick")
def quick(run):
    note("quick", os.getpid())


@handler("drill.hold_gil")
def hold_gil(run):
    note("held", os.getpid())
    ctypes.PyDLL(None).sleep(run.arguments["seconds"])
