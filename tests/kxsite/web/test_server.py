"""The real server, in a thread of this process, and clients that send too much, too slowly or nothing."""

import http.client
import socket
import tempfile
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from kxsite import server
from kxsite.access import public
from kxsite.web import connections, gateway
from tests.kxsite.sites import wait_for

MIB = 2**20
FORM = "multipart/form-data; boundary=x"
pytestmark = [pytest.mark.urls(__name__), pytest.mark.django_db(transaction=True)]
downloads = []


@csrf_exempt
def count(request):
    return HttpResponse(f"{request.scheme} {request.META['REMOTE_ADDR']} {len(request.read())}")


def download(request):
    def lines():
        downloads.append("started")
        try:
            yield from (b"%1023d\n" % number for number in range(int(request.GET["lines"])))
        finally:
            downloads.remove("started")

    return StreamingHttpResponse(lines())


urlpatterns = [path("", public(count)), path("download", public(download))]


@contextmanager
def serving(host="127.0.0.1"):
    with server.listen(host, 0) as listener, ExitStack() as sockets:
        web = server.create_server(listener)
        web.address, web.sockets = listener.getsockname()[:2], sockets
        web.url = f"http://{server.local_host(listener)}:{web.address[1]}"
        thread = threading.Thread(target=web.run, args=[[listener]])
        thread.start()
        try:
            with httpx.Client(base_url=web.url, trust_env=False, timeout=30) as web.client:
                yield web
        finally:
            sockets.close()
            web.should_exit = True
            thread.join()


@pytest.fixture
def web():
    with serving() as web:
        yield web


def connect(web):
    return web.sockets.enter_context(socket.create_connection(web.address, timeout=30))


def begin(web, length, *headers, body=b""):
    """Sends a form's headers, and none or some of its body."""
    lines = ["POST / HTTP/1.1", "Host: localhost", f"Content-Type: {FORM}", f"Content-Length: {length}", *headers]
    connection = connect(web)
    connection.sendall("\r\n".join([*lines, "", ""]).encode() + body)
    return connection


def answer(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response.status, response.read().decode()


def cookie(curator):
    return f"kx_session={curator.cookies['kx_session'].value}"


def test_too_large_a_body_is_refused_before_any_of_it_is_sent(web, curator):
    assert answer(begin(web, 2**31)) == (413, "Sign in, or use a token, to send more than 32 MiB.")
    assert answer(begin(web, 2**31, "Cookie: kx_session=guessed"))[0] == 413
    assert answer(begin(web, 2**31 + 1, f"Cookie: {cookie(curator)}")) == (413, "Send at most 2 GiB at once.")
    assert begin(web, 2**31, "Expect: 100-continue").recv(12) == b"HTTP/1.1 413"
    assert begin(web, 2**31, "Expect: 100-continue", f"Cookie: {cookie(curator)}").recv(12) == b"HTTP/1.1 100"


def test_a_client_that_reads_only_after_sending_gets_the_refusal_and_nothing_is_stored(web, monkeypatch):
    monkeypatch.delattr(tempfile, "TemporaryFile")
    assert answer(begin(web, 40 * MIB, "Connection: close", body=bytes(40 * MIB)))[0] == 413


def test_a_chunked_body_is_read_whole_and_held_to_the_same_limits(web, curator):
    def send(size, **headers):
        reply = web.client.post("/", content=iter([bytes(size - 1), b"."]), headers=headers)
        return reply.text

    assert [send(10), send(MIB)] == ["http 127.0.0.1 10", f"http 127.0.0.1 {MIB}"]
    assert send(MIB + 1) == "Sign in, or use a token, to send more than 1 MiB."
    assert send(3 * MIB, Cookie=cookie(curator)) == f"http 127.0.0.1 {3 * MIB}"


def test_a_large_request_counts_once_towards_the_rate_limit_and_is_refused_unread_beyond_it(web, settings):
    settings.RATE_LIMIT = "2/day"
    assert [web.client.post("/", content=bytes(MIB)).status_code for _ in range(2)] == [200, 200]
    assert answer(begin(web, MIB))[0] == 429


def test_visitors_together_get_only_so_much_room_and_curators_are_not_counted(web, settings, curator):
    settings.MAX_ALL_VISITORS_UPLOAD_BYTES = 3 * MIB
    first = begin(web, 3 * MIB, body=bytes(2 * MIB))
    wait_for(lambda: web.config.app.visitors_bytes == 2 * MIB)
    status, text = answer(begin(web, 2 * MIB, body=bytes(2 * MIB)))
    assert (status, text) == (503, "KX is busy receiving other uploads. Try again in a moment.")
    assert answer(begin(web, 4 * MIB, f"Cookie: {cookie(curator)}", body=bytes(4 * MIB)))[0] == 200
    first.close()
    wait_for(lambda: web.config.app.visitors_bytes == 0)
    assert answer(begin(web, 3 * MIB, body=bytes(3 * MIB)))[0] == 200


def test_a_visitor_cannot_keep_its_room_for_ever(web, monkeypatch):
    monkeypatch.setattr(gateway, "VISITOR_BODY_SECONDS", 0.1)
    assert answer(begin(web, 2 * MIB, body=bytes(MIB)))[0] == 408
    assert web.config.app.visitors_bytes == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full to stand for a disk")
def test_an_upload_that_there_is_no_room_to_receive_is_answered(web, monkeypatch):
    with monkeypatch.context() as full:
        full.setattr(tempfile, "TemporaryFile", lambda **options: Path("/dev/full").open("w+b"))  # noqa: SIM115
        status, text = answer(begin(web, 20 * MIB, body=bytes(20 * MIB)))
    assert (status, "disk is full" in text) == (507, True)
    assert answer(begin(web, 2 * MIB, body=bytes(2 * MIB))) == (200, f"http 127.0.0.1 {2 * MIB}")


def test_idle_connections_and_slow_senders_and_readers_hold_no_thread(web):
    for _ in range(250):
        connect(web)
    for _ in range(2 * gateway.THREADS):
        begin(web, MIB, body=b"slowly")
        connect(web).sendall(b"GET /download?lines=100000 HTTP/1.1\r\nHost: localhost\r\n\r\n")
    wait_for(lambda: len(downloads) == 2 * gateway.THREADS)
    assert web.client.get("/").status_code == 200
    web.sockets.close()
    wait_for(lambda: not downloads)


def test_a_download_arrives_whole(web):
    assert list(map(int, web.client.get("/download?lines=1000").text.split())) == list(range(1000))
    assert web.client.get("/download?lines=0").text == web.client.head("/download?lines=9").text == ""


def test_a_full_server_drops_the_longest_silent_connection_for_a_newcomer(web, monkeypatch):
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", 3)
    oldest, *others = (begin(web, 1) for _ in range(3))
    wait_for(lambda: len(web.server_state.tasks) == 3)
    assert web.client.get("/").status_code == 200
    assert oldest.recv(1) == b""
    for other in others:
        other.sendall(b".")
    assert [answer(other)[0] for other in others] == [200, 200]


def test_a_silent_connection_is_closed(web, monkeypatch):
    monkeypatch.setattr(connections, "SILENCE_SECONDS", 0.2)
    assert [connection.recv(1) for connection in (connect(web), begin(web, 10, body=b"half"))] == [b"", b""]


def test_headers_without_end_are_refused(web):
    connection = connect(web)
    connection.sendall(b"GET /?".ljust(connections.MAX_HEAD_BYTES + 1, b"a"))
    assert answer(connection)[0] == 400


def test_a_few_requests_may_be_sent_ahead_but_not_thousands(web):
    request, few, many = b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", connect(web), connect(web)
    few.sendall(2 * request + request.replace(b"Host", b"Connection: close\r\nHost"))
    many.sendall(100 * request)
    assert [connection.makefile("rb").read().count(b"200 OK") for connection in (few, many)] == [3, 0]


def test_an_address_that_is_not_ascii_is_refused(web):
    connection = connect(web)
    connection.sendall(b"GET /?q=\xff HTTP/1.1\r\nHost: localhost\r\n\r\n")
    assert answer(connection)[0] == 400


@pytest.mark.parametrize(
    ("public_url", "peer", "seen"),
    [
        ("https://kx.example.org", "127.0.0.1", "https 192.0.2.2 0"),
        ("https://kx.example.org", "127.0.0.2", "https 127.0.0.2 0"),
        (None, "127.0.0.1", "http 127.0.0.1 0"),
    ],
)
def test_only_a_proxy_at_the_server_s_own_address_names_the_client(settings, public_url, peer, seen):
    settings.PUBLIC_URL = public_url
    headers = {"X-Forwarded-For": "192.0.2.1, 192.0.2.2", "X-Forwarded-Proto": "http" if public_url else "https"}
    with serving() as web, httpx.Client(transport=httpx.HTTPTransport(local_address=peer), trust_env=False) as client:
        assert client.get(web.url, headers=headers).text == seen


def test_it_listens_on_ipv6(settings):
    settings.ALLOWED_HOSTS = ["[::1]"]
    try:
        server.listen("::1", 0).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    with serving("::1") as web:
        assert web.client.get("/").text == "http ::1 0"
