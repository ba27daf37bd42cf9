"""Every request here goes to a server that the test starts, and no name is looked up outside the test."""

import gzip
import socket
import ssl
import threading
import time
from contextlib import suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import IPv4Network, ip_network
from types import SimpleNamespace

import pytest
import trustme
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kxsite.engine.http import fetcher as fetching
from kxsite.engine.http import transport
from kxsite.engine.http.addresses import is_permitted
from kxsite.engine.http.failures import FetchError
from kxsite.engine.http.fetcher import Fetched, Fetcher

LOOPBACK = ["127.0.0.1/32"]


@pytest.mark.parametrize("address", ["8.8.8.8", "172.32.0.1", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::8.8.8.8"])
def test_public_addresses_are_permitted(address):
    assert is_permitted(address)


@pytest.mark.parametrize(
    "address",
    [
        *("0.0.0.0", "127.0.0.1", "10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.169.254", "100.64.0.1"),
        *("168.63.129.16", "192.0.0.192", "192.88.99.1", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
        *("::", "::1", "fe80::1%eth0", "fec0::1", "fd00::1", "ff0e::1", "2001:db8::1", "3fff::1", "2001::1"),
        *("::ffff:127.0.0.1", "::127.0.0.1", "::ffff:0:10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::"),
    ],
)
def test_other_addresses_are_refused(address):
    assert not is_permitted(address)


def test_an_allowed_network_permits_its_own_addresses_alone():
    allowed = [ip_network("10.1.0.0/16"), ip_network("fd00::/64")]
    assert all(is_permitted(address, allowed) for address in ("10.1.2.3", "::ffff:10.1.2.3", "fd00::9"))
    assert not any(is_permitted(address, allowed) for address in ("10.2.0.1", "64:ff9b::10.1.2.3", "fd01::9"))


@settings(derandomize=True, max_examples=100)
@given(st.ip_addresses(v=4) | st.ip_addresses(network=IPv4Network("100.64.0.0/10")))
def test_an_ipv4_address_is_judged_alike_inside_ipv6(address):
    assert is_permitted(f"::ffff:{address}") == is_permitted(f"64:ff9b::{address}") == is_permitted(str(address))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        with suppress(OSError):
            for part in [reply] if isinstance(reply, bytes) else reply:
                self.wfile.write(part)


class Site(ThreadingHTTPServer):
    """Gives its replies in turn, and the last one from then on."""

    def __init__(self, replies, host):
        super().__init__((host, 0), Handler)
        self.replies, self.requests, self.connections = list(replies), [], 0
        self.url = f"http://{host}:{self.server_port}"

    def verify_request(self, request, client_address):
        self.connections += 1
        return True


def reply(body=b"", status=200, **headers):
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.0 {status} -\r\n{lines}\r\n".encode() + body


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """Stands in for DNS. A name has a list of answers, one for each lookup."""
    answers = {}
    numeric = socket.getaddrinfo

    def look_up(host, port, *args, **options):
        addresses = answers[host].pop(0) if host in answers else [host]
        if not set(addresses) <= {"127.0.0.1", "127.0.0.2"}:
            raise socket.gaierror
        return [entry for address in addresses for entry in numeric(address, port, *args, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(socket, "getfqdn", lambda host: host)
    return answers


@pytest.fixture
def serve():
    sites = []

    def start(*replies, host="127.0.0.1", tls=None):
        try:
            site = Site(replies, host)
        except OSError:
            pytest.skip(f"this system has no {host}")
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=(0.005,), daemon=True).start()
        sites.append(site)
        return site

    yield start
    for site in sites:
        site.shutdown()
        site.server_close()


@pytest.fixture
def waits(monkeypatch):
    """The fetcher's sleeps, on a clock that nothing else moves."""
    slept = []
    clock = SimpleNamespace(sleep=slept.append, monotonic=lambda: sum(slept), time=lambda: 1e9 + sum(slept))
    monkeypatch.setattr(fetching, "time", clock)
    monkeypatch.setattr(transport, "time", clock)
    return slept


def fetch(url, allowed=LOOPBACK, **limits):
    with Fetcher(allowed, pause=0, **limits) as fetcher:
        return fetcher.fetch(url)


def test_a_copy_comes_with_its_final_address_type_and_charset(serve):
    site = serve(reply(status=301, Location="/café"), reply(b"caf\xe9", Content_Type='Text/HTML; charset="ISO-8859-1"'))
    assert fetch(f" {site.url}/a b\n") == Fetched(f"{site.url}/caf%C3%A9", b"caf\xe9", "text/html", "iso-8859-1")
    assert [request.path for request in site.requests] == ["/a%20b", "/caf%C3%A9"]
    assert site.requests[0].headers["User-Agent"].startswith("KX ")


@pytest.mark.parametrize("host", ["127.0.0.1", "intranet.test"])
def test_a_private_address_is_never_connected_to(serve, names, host):
    site = serve(reply())
    names["intranet.test"] = [["127.0.0.1"]]
    with pytest.raises(FetchError, match=f"{host} is not on the public internet"):
        fetch(f"http://{host}:{site.server_port}/", allowed=())
    assert site.connections == 0


def test_a_redirect_to_a_private_address_is_not_followed(serve):
    private = serve(reply(), host="127.0.0.2")
    with pytest.raises(FetchError, match="not on the public internet"):
        fetch(serve(reply(status=302, Location=private.url)).url)
    assert private.connections == 0


@pytest.mark.parametrize("answers", [[["127.0.0.2"], ["127.0.0.1"]], [["127.0.0.1", "127.0.0.2"]]])
def test_the_connection_goes_to_the_address_that_was_checked(serve, names, answers):
    site = serve(reply(b"checked"), host="127.0.0.2")
    names["site.test"] = list(answers)
    with socket.create_server(("127.0.0.1", site.server_port)) as private:
        assert fetch(f"http://site.test:{site.server_port}/", ["127.0.0.2/32"], max_seconds=5).data == b"checked"
        private.setblocking(False)
        with pytest.raises(BlockingIOError):
            private.accept()
    assert site.requests[0].headers["Host"] == f"site.test:{site.server_port}"


def test_a_dead_address_gives_way_to_the_next(serve, names):
    site = serve(reply(b"alive"), host="127.0.0.2")
    names["site.test"] = [["127.0.0.1", "127.0.0.2"]]
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", site.server_port))
        assert fetch(f"http://site.test:{site.server_port}/", ["127.0.0.0/30"]).data == b"alive"


def test_a_certificate_must_be_for_the_name_in_the_url(serve, names, monkeypatch, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("site.test").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    names.update({"site.test": [["127.0.0.1"]] * 2, "other.test": [["127.0.0.1"]]})
    port = serve(reply(b"secure", Content_Length=6), tls=tls).server_port
    assert fetch(f"https://site.test:{port}/").data == b"secure"
    with pytest.raises(FetchError, match="certificate is for another site"):
        fetch(f"https://other.test:{port}/")
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(FetchError, match="certificate does not come from a trusted authority"):
        fetch(f"https://site.test:{port}/")


def test_a_refused_connection_is_told_in_words():
    with socket.socket() as dead, pytest.raises(FetchError, match=r"^the site refused the connection\D*$"):
        dead.bind(("127.0.0.1", 0))
        fetch(f"http://127.0.0.1:{dead.getsockname()[1]}/")


def test_robots_txt_is_read_once_and_holds_after_a_redirect(serve, waits):
    rules = b"\xef\xbb\xbfUser-agent: KX\nDisallow: /private\nCrawl-delay: 5\n\nUser-agent: *\nDisallow: /\n"
    site = serve(reply(rules), reply(b"open"), reply(status=302, Location="/private/b"))
    with Fetcher(LOOPBACK, obeys_robots=True) as fetcher:
        assert fetcher.fetch(f"{site.url}/open").data == b"open"
        for path in ("/private/a", "/moved"):
            with pytest.raises(FetchError, match="asks programs not to fetch"):
                fetcher.fetch(site.url + path)
    assert ([request.path for request in site.requests], waits) == (["/robots.txt", "/open", "/moved"], [5])


def test_a_missing_robots_txt_allows_all_and_a_failing_one_nothing(serve):
    assert fetch(serve(reply(status=403), reply(b"page")).url, obeys_robots=True).data == b"page"
    with pytest.raises(FetchError, match="robots.txt could not be read"):
        fetch(serve(reply(status=500), reply(b"page")).url, obeys_robots=True)


def test_proxies_and_netrc_in_the_environment_are_ignored(serve, monkeypatch, tmp_path):
    proxy, site = serve(reply()), serve(reply())
    (tmp_path / "netrc").write_text("default login curator password secret")
    for name, value in {"http_proxy": proxy.url, "no_proxy": "", "NETRC": str(tmp_path / "netrc")}.items():
        monkeypatch.setenv(name, value)
    fetch(site.url)
    assert proxy.connections == 0
    assert "Authorization" not in site.requests[0].headers


def test_cookies_last_for_one_url(serve):
    site = serve(reply(status=302, Location="/next", Set_Cookie="seen=1"), reply())
    with Fetcher(LOOPBACK, pause=0) as fetcher:
        fetcher.fetch(site.url)
        fetcher.fetch(site.url)
    assert [request.headers["Cookie"] for request in site.requests] == [None, "seen=1", None]


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("ftp://site.test/", "http:// or https://"),
        ("file://site.test/picture.png", "http:// or https://"),
        ("http://curator:secret@site.test/", "password"),
        ("http://site.test:99999/", "not a valid"),
        ("http://xn--/", "not a valid"),
        ("http://missing.test/", "no site named missing.test"),
    ],
)
def test_an_unusable_address_says_why_also_after_a_redirect(serve, url, message):
    for start in (url, serve(reply(status=302, Location=url)).url):
        with pytest.raises(FetchError, match=message):
            fetch(start)


def test_any_text_as_an_address_gives_a_fetch_error():
    with Fetcher() as fetcher:

        @settings(derandomize=True, max_examples=200, deadline=None, suppress_health_check=[HealthCheck.too_slow])
        @given(st.sampled_from(["", "http:", "http://", "https://["]), st.text() | st.text("ax-n.:/[]@%#?é\ud800 9"))
        def check(start, rest):
            with pytest.raises(FetchError):
                fetcher.fetch(start + rest)

        check()


def test_an_error_page_is_not_a_copy(serve):
    with pytest.raises(FetchError, match="404 Not Found") as failure:
        fetch(serve(reply(b"Sorry", 404)).url)
    assert failure.value.status == 404


def test_a_redirect_loop_ends(serve):
    site = serve(reply(status=302, Location="/"))
    with pytest.raises(FetchError, match="more than 10 times"):
        fetch(site.url)
    assert len(site.requests) == 11


@pytest.mark.parametrize(("coding", "pack"), [("GZIP", gzip.compress), ("identity", bytes), ("UTF-8", bytes)])
def test_a_body_of_just_the_limit_is_fetched(serve, coding, pack):
    assert fetch(serve(reply(pack(b"a" * 1000), Content_Encoding=coding)).url, max_bytes=1000).data == b"a" * 1000


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (reply(Content_Length=1001), "larger than"),
        (reply(b"a" * 1001), "larger than"),
        (reply(gzip.compress(b"a" * 100_000), Content_Encoding="gzip"), "larger than"),
        (reply(gzip.compress(gzip.compress(b"a")), Content_Encoding="gzip, gzip"), "not asked for"),
        (reply(gzip.compress(b"a" * 100)[:-9], Content_Encoding="gzip"), "cut short"),
        (reply(b"half", Content_Length=8), "cut short"),
        (b"not HTTP\r\n\r\n", "broken"),
    ],
    ids=["declared", "undeclared", "expands", "nested", "cut-gzip", "cut", "garbage"],
)
def test_a_large_or_broken_answer_says_why(serve, answer, message):
    with pytest.raises(FetchError, match=message) as failure:
        fetch(serve(answer).url, max_bytes=1000)
    assert failure.value.status is None


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 -\r\nSlow: ", reply()], ids=["headers", "body"])
def test_a_dripping_answer_meets_the_deadline(serve, start):
    def drip():
        yield start
        for _ in range(1000):
            time.sleep(0.01)
            yield b"a"

    with pytest.raises(FetchError, match="too long"):
        fetch(serve(drip()).url, max_seconds=0.1)


def test_each_host_gets_a_pause_between_requests(serve, names, waits):
    site = serve(reply(status=404), reply())
    names["other.test"] = [["127.0.0.1"]]
    with Fetcher(LOOPBACK, pause=3) as fetcher:
        with pytest.raises(FetchError):
            fetcher.fetch(site.url)
        fetcher.fetch(f"http://other.test:{site.server_port}/")
        assert waits == []
        fetcher.fetch(site.url)
    assert waits == [3]


@pytest.mark.parametrize(("status", "when"), [(429, "7"), (503, formatdate(1e9 + 7, usegmt=True))])
def test_retry_after_is_sat_out_beyond_the_deadline(serve, waits, status, when):
    assert fetch(serve(reply(status=status, Retry_After=when), reply(b"now")).url, max_seconds=5).data == b"now"
    assert waits == [7]


def test_a_long_retry_after_spares_the_host_further_requests(serve, waits):
    site = serve(reply(status=429, Retry_After=3600))
    with Fetcher(LOOPBACK) as fetcher:
        for path in ("/a", "/b"):
            with pytest.raises(FetchError, match="try again in 60 min") as failure:
                fetcher.fetch(site.url + path)
            assert failure.value.status == 429
    assert (len(site.requests), waits) == (1, [])


@pytest.mark.parametrize(("when", "requests"), [("1", 3), ("soon", 1)])
def test_a_site_that_stays_busy_is_given_up(serve, waits, when, requests):
    site = serve(reply(status=503, Retry_After=when))
    with pytest.raises(FetchError, match="503 Service Unavailable"):
        fetch(site.url)
    assert len(site.requests) == requests
