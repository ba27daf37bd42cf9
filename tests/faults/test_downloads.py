"""A hub on loopback that breaks down in the middle of a download, and then recovers."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "1" * 40
FILES = {"tokenizer.json": b"{}", "model.onnx": b"weights" * 1000}
ASK = f"""
from kxsite.engine.encoders import hub
hub.RETRY_SECONDS = 0
model = hub.HubModel("kx/tiny", "{COMMIT}", {list(FILES)})
while input():
    try:
        print(sorted((file.name, file.stat().st_size) for file in model.folder(True).iterdir()), flush=True)
    except hub.EncoderUnavailable as error:
        print(repr(str(error)), flush=True)
"""


def tag(name):
    return hashlib.sha1(name.encode()).hexdigest()


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._answer()

    def do_GET(self):
        self.wfile.write(self._answer())

    def _answer(self):
        name = self.path.partition("?")[0].rpartition("/")[2]
        if "/tree/" in self.path:
            listed = [{"type": "file", "path": file, "size": len(FILES[file]), "oid": tag(file)} for file in FILES]
            body = json.dumps(listed).encode()
        else:
            about = {"id": "kx/tiny", "sha": COMMIT, "siblings": [{"rfilename": file} for file in FILES]}
            body = FILES.get(name) or json.dumps(about).encode()
        is_refused = name == self.server.refused and self.command == "GET"
        self.send_response(403 if is_refused else 200)
        for header in {"X-Repo-Commit": COMMIT, "ETag": f'"{tag(name)}"', "Content-Length": len(body)}.items():
            self.send_header(*header)
        self.end_headers()
        return body

    def log_message(self, *arguments):
        pass


def test_a_part_of_a_model_is_never_taken_for_the_whole(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", ASK], env=environment, **pipes) as worker:
            answers = []
            # The weights are refused; then the look at the revision; then nothing.
            for hub.refused in ["model.onnx", COMMIT, None]:
                print("again", file=worker.stdin, flush=True)
                answers.append(worker.stdout.readline().strip())
            print(file=worker.stdin, flush=True)
        hub.shutdown()
    assert ["could not be downloaded" in answer for answer in answers] == [True, True, False], answers
    assert answers[2] == "[('model.onnx', 7000), ('tokenizer.json', 2)]"
