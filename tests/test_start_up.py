"""What every command pays for before it starts."""

import subprocess
import sys
from pathlib import Path

SLOW_TO_IMPORT = {"numpy", "scipy", "rdflib", "pyoxigraph", "lxml", "bs4", "chardet", "PIL", "httpx", "celery", "ninja"}


def test_the_models_and_the_admin_import_no_slow_library():
    code = "import django, sys; django.setup(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[1], text=True).split()
    assert "rdfsearch.admin.datasets" in loaded
    assert SLOW_TO_IMPORT.isdisjoint(loaded)
