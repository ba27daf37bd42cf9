import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kxsite.engine.encoders import minilm, siglip
from tests.kxsite.sites import MANAGE
from tests.mediaretrieval.albums import png

ASK = """
import sys
from kxsite.engine import encoders
for _ in range(2):
    try:
        print(encoders.sentences(in_job=sys.argv[1] == "job").folder.name)
    except encoders.EncoderUnavailable as error:
        print(repr(str(error)))
print(encoders.downloaded(), {"torch", "transformers", "onnxruntime"} & set(sys.modules))
"""


class Hub(BaseHTTPRequestHandler):
    """Has only the pinned revisions, and fails for any address with the server's `broken` in it."""

    def do_GET(self):
        self.server.requests.append(self.path)
        model = next((each for each in (minilm.MODEL, siglip.MODEL) if each.revision in self.path), None)
        if model is None or (self.server.broken and self.server.broken in self.path and self.command == "GET"):
            self.send_error(403 if model else 404)
            return
        listing = [{"type": "file", "path": file, "size": 2, "oid": f"{at:040}"} for at, file in enumerate(model.files)]
        about = {"id": model.repository, "sha": model.revision} if "/revision/" in self.path else {}
        body = json.dumps(listing if "/tree/" in self.path else about).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("X-Repo-Commit", model.revision)
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    def do_HEAD(self):
        self.do_GET()


@pytest.fixture
def hub(tmp_path):
    """Its `environment` is that of a machine that has no model yet."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        hub.requests, hub.broken = [], ""
        hub.environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("HF_", "KX_", "DJANGO_"))
        } | {"HF_HOME": str(tmp_path / "hub"), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        yield hub
        hub.shutdown()


def ask_twice(hub, role):
    command = [sys.executable, "-c", ASK, role]
    return subprocess.check_output(command, env=hub.environment, text=True, timeout=120).splitlines()


def test_a_search_neither_downloads_nor_imports_a_runtime(hub):
    first, _, last = ask_twice(hub, "search")
    assert "has not been downloaded" in first
    assert last == "TextEncoders(sentences=None, pictures=None) set()"
    assert hub.requests == []


def test_a_failed_download_names_its_cause_and_is_not_retried_at_once(hub):
    hub.broken = "/"
    first, second, _ = ask_twice(hub, "job")
    assert "could not be downloaded" in first and "403" in first
    assert second == first
    assert len([path for path in hub.requests if "MiniLM" in path]) == 1


def test_an_import_survives_a_download_that_fails_halfway_and_a_later_one_completes_it(hub, tmp_path):
    hub.broken = "/model."
    (tmp_path / "heron.png").write_bytes(png(1))
    (tmp_path / "sheet.csv").write_text("file,description\nheron.png,A heron\n")
    done = subprocess.run(
        [*MANAGE, "import_images", "birds", tmp_path / "heron.png", "--metadata", tmp_path / "sheet.csv"],
        env=hub.environment | {"KX_DATA_DIR": str(tmp_path / "data")},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr
    assert "found only by their descriptions and tags" in done.stdout
    assert all(f"{model.repository} could not be downloaded" in done.stdout for model in (minilm.MODEL, siglip.MODEL))
    assert any("/resolve/" in path and hub.broken in path for path in hub.requests)
    assert "has not been downloaded" in ask_twice(hub, "search")[0]
    hub.broken = ""
    assert ask_twice(hub, "job")[0] == minilm.MODEL.revision
