import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

ASK = """
import sys
from kxsite.engine import encoders
for _ in range(2):
    try:
        encoders.sentences(download=sys.argv[1] == "job")
    except encoders.EncoderUnavailable as error:
        print(repr(str(error)))
print(encoders.downloaded(), {"torch", "transformers", "onnxruntime"} & set(sys.modules))
"""


@pytest.fixture
def ask(tmp_path):
    """Asks twice for a model, on a machine that has none and whose hub is out of order."""
    requests = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(503)

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}

        def run(role):
            command = [sys.executable, "-c", ASK, role]
            lines = subprocess.check_output(command, env=environment, text=True, timeout=120).splitlines()
            return lines, [path for path in requests if "MiniLM" in path]

        yield run
        hub.shutdown()


def test_a_search_neither_downloads_nor_imports_a_runtime(ask):
    (first, _, last), requests = ask("search")
    assert "has not been downloaded" in first
    assert last == "TextEncoders(sentences=None, pictures=None) set()"
    assert requests == []


def test_a_failed_download_names_its_cause_and_is_not_retried_at_once(ask):
    (first, second, _), requests = ask("job")
    assert "could not be downloaded" in first and "503" in first
    assert second == first
    assert len(requests) == 1
