"""Small web pages, a loopback server for them, and libraries that are made of them by the real import."""

import io
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mediaretrieval import jobs
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.models import Library
from mediaretrieval.services import uploads
from mediaretrieval.services.maintenance import DEMO_PAGES

PURR, KITTEN, ESPRESSO = (
    (DEMO_PAGES / f"{name}.html").read_bytes() for name in ("why-cats-purr", "new-kitten", "pulling-espresso")
)
SHELL = b"""<!doctype html><title>Kennel</title><nav><a href="/">Greyhounds</a></nav><div id="app"></div>
<noscript>Please enable JavaScript to use this site.</noscript>"""


def ok(body, content_type="text/html"):
    return 200, {"Content-Type": content_type}, body


@contextmanager
def serving(answers, tls=None):
    """A server with `answers` (path → status, headers and body), its `url`, and the paths that it was `asked`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            status, headers, body = answers.get(self.path, (404, {}, b""))
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.asked, server.url = answers, [], f"http://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.url = server.url.replace("http:", "https:")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def send_pages(files=None, addresses="", slug="web", publish=True, **for_all):
    library, _ = Library.objects.get_or_create(slug=slug, defaults={"title": slug.title(), "is_public": True})
    sent = [uploads.IncomingFile(name, io.BytesIO(data)) for name, data in (files or {}).items()]
    upload = uploads.receive_pages(library, sent, addresses, Annotation(**for_all), publish)
    jobs.IMPORT.enqueue(upload)
    return upload


def found_pages(client, text, slug="web"):
    return [each["title"] for each in client.get(f"/api/libraries/{slug}/pages/search", {"q": text}).json()["results"]]
