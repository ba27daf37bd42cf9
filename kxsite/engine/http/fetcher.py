"""Copies of what URLs name, fetched politely and within limits."""

import gzip
import io
import math
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from ipaddress import ip_network
from typing import Self

import httpx
from protego import Protego

from kxsite.engine.http.failures import FetchError, explained, status_error
from kxsite.engine.http.transport import Deadline, GuardedTransport, RefusedHost, UnknownHost

ROBOT_NAME = "KX"
USER_AGENT = f"{ROBOT_NAME} (self-hosted search; fetches single pages and pictures at a curator's request)"
MAX_BYTES = 50_000_000
MAX_SECONDS = 60.0
MAX_WAIT_SECONDS = 60.0
MAX_REDIRECTS = 10
MAX_RETRIES = 2
MAX_ROBOTS_BYTES = 512_000  # what RFC 9309 asks to be read

_YEAR_SECONDS = 365 * 86_400
_BUSY = (httpx.codes.TOO_MANY_REQUESTS, httpx.codes.SERVICE_UNAVAILABLE)
# Other values of Content-Encoding ("none", "UTF-8") are servers' mistakes, and mean no compression.
_COMPRESSIONS = {"gzip", "x-gzip", "deflate", "br", "zstd", "compress"}


@dataclass(frozen=True)
class Fetched:
    url: str  # after redirects
    data: bytes
    content_type: str  # lower case, without parameters; empty if the server named none
    charset: str | None  # as the server declared it, which need not be a real one


class Fetcher:
    """Fetches one URL at a time from public addresses and from the `allowed` networks (CIDR).

    `pause` is the rest in seconds between requests to one host, and `max_wait` the longest Retry-After that is sat
    out. Neither counts towards `max_seconds`, which covers one URL with all its redirects and retries.

    `obeys_robots` is for pages. A picture is fetched without asking, as a browser fetches it for a page.
    """

    def __init__(
        self,
        allowed: Sequence[str] = (),
        pause: float = 1.0,
        *,
        max_bytes: int = MAX_BYTES,
        max_seconds: float = MAX_SECONDS,
        max_wait: float = MAX_WAIT_SECONDS,
        obeys_robots: bool = False,
    ) -> None:
        self._pause = pause
        self._max_bytes = max_bytes
        self._max_seconds = max_seconds
        self._max_wait = max_wait
        self._obeys_robots = obeys_robots
        self._robots: dict[httpx.URL, Protego] = {}  # by the address of each site's robots.txt
        self._crawl_delays: dict[str, float] = {}
        self._next_turn: dict[str, float] = {}
        self._busy: dict[str, tuple[float, int]] = {}  # by host: until when, and the status that said so
        self._deadline = Deadline()
        self._client = httpx.Client(
            transport=GuardedTransport([ip_network(network) for network in allowed], self._deadline),
            headers={"User-Agent": USER_AGENT, "Accept-Encoding": "gzip"},
            trust_env=False,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def fetch(self, url: str) -> Fetched:
        self._deadline.restart(self._max_seconds)
        # Some sites need their cookies along a chain of redirects, but one URL must not affect the next.
        self._client.cookies.clear()
        try:
            return self._follow(httpx.URL(url.strip()), self._obeys_robots)
        except (httpx.InvalidURL, ValueError, UnknownHost, RefusedHost, httpx.HTTPError) as error:
            raise explained(error) from error

    def _follow(self, url: httpx.URL, obeys_robots: bool) -> Fetched:
        redirects = retries = 0
        while redirects <= MAX_REDIRECTS:
            _check(url)
            if obeys_robots and not self._rules_for(url).can_fetch(str(url), ROBOT_NAME):
                raise FetchError(f"the robots.txt of {url.host} asks programs not to fetch this page")
            with self._request(url) as response:
                if response.next_request:
                    url = response.next_request.url
                    redirects += 1
                elif (seconds := _retry_after(response)) is not None:
                    self._busy[url.host] = (time.monotonic() + seconds, response.status_code)
                    retries += 1
                    if retries > MAX_RETRIES:
                        raise status_error(response.status_code)
                else:
                    return _copy(response, self._max_bytes)
        raise FetchError(f"the site redirects more than {MAX_REDIRECTS} times")

    def _rules_for(self, url: httpx.URL) -> Protego:
        """As in RFC 9309, a site without a robots.txt allows all, and one that fails to send it allows nothing."""
        address = url.join("/robots.txt")
        if address not in self._robots:
            try:
                data = self._follow(address, obeys_robots=False).data
            except FetchError as error:
                if httpx.codes.is_server_error(error.status or 0) or error.status in _BUSY:
                    raise FetchError(f"its robots.txt could not be read: {error}", error.status) from error
                data = b""
            rules = self._robots[address] = Protego.parse(data[:MAX_ROBOTS_BYTES].decode("utf-8-sig", "replace"))
            self._crawl_delays[url.host] = min(rules.crawl_delay(ROBOT_NAME) or 0, self._max_wait)
            self._next_turn.pop(url.host, None)  # asking for leave is no reason to pause
        return self._robots[address]

    @contextmanager
    def _request(self, url: httpx.URL) -> Iterator[httpx.Response]:
        self._await_turn(url.host)
        try:
            with self._client.stream("GET", url) as response:
                yield response
        except (UnknownHost, RefusedHost):
            raise  # nothing was sent, so no pause is owed
        except Exception:
            self._rest(url.host)
            raise
        self._rest(url.host)

    def _rest(self, host: str) -> None:
        self._next_turn[host] = time.monotonic() + max(self._pause, self._crawl_delays.get(host, 0))

    def _await_turn(self, host: str) -> None:
        now = time.monotonic()
        busy_until, status = self._busy.get(host, (now, None))
        if busy_until - now > self._max_wait:
            minutes = math.ceil((busy_until - now) / 60)
            raise FetchError(f"{host} is busy and asks to be left alone; try again in {minutes:,} min", status)
        seconds = max(busy_until, self._next_turn.get(host, now)) - now
        if seconds > 0:
            time.sleep(seconds)
            self._deadline.postpone(seconds)


def _check(url: httpx.URL) -> None:
    if url.scheme not in ("http", "https") or not url.host:
        raise FetchError("only addresses that start with http:// or https:// and name a site are fetched")
    if url.userinfo:
        # The final address is stored and shown, and the password would be with it.
        raise FetchError("an address with a user name or password in it is not fetched")
    if url.port is not None and not 0 < url.port < 2**16:
        raise httpx.InvalidURL("the port is out of range")


def _retry_after(response: httpx.Response) -> float | None:
    """The seconds for which a busy site asks to be left alone, if it does."""
    if response.status_code not in _BUSY:
        return None
    value = response.headers.get("Retry-After", "")
    if value.isdecimal():
        return min(float(value), _YEAR_SECONDS)
    try:
        return parsedate_to_datetime(value).replace(tzinfo=UTC).timestamp() - time.time()  # HTTP dates are in GMT
    except (ValueError, OverflowError):
        return None


def _copy(response: httpx.Response, max_bytes: int) -> Fetched:
    if not response.is_success:
        raise status_error(response.status_code)
    data = _decompress(_download(response, max_bytes), response.headers, max_bytes)
    content_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    return Fetched(str(response.url), data, content_type, response.charset_encoding)


def _download(response: httpx.Response, max_bytes: int) -> bytes:
    declared = response.headers.get("Content-Length", "")
    if declared.isdecimal():
        _check_size(int(declared), max_bytes)
    body = io.BytesIO()
    for block in response.iter_raw():
        body.write(block)
        _check_size(body.tell(), max_bytes)
    return body.getvalue()


def _decompress(body: bytes, headers: httpx.Headers, max_bytes: int) -> bytes:
    # httpx would do this, but with no bound on the output and no complaint about a stream that is cut short.
    codings = [coding.lower() for coding in headers.get_list("Content-Encoding", split_commas=True)]
    compressions = [coding for coding in codings if coding in _COMPRESSIONS]
    if not compressions:
        return body
    if compressions not in (["gzip"], ["x-gzip"]):
        raise FetchError("the site compressed its answer in a way that was not asked for")
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(body)) as stream:
            data = stream.read(max_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise FetchError("the site's compressed answer was broken or cut short") from error
    _check_size(len(data), max_bytes)
    return data


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise FetchError(f"it is larger than the limit of {max_bytes / 1e6:g} MB")
