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

from kxsite.engine.http.transport import Deadline, GuardedTransport, RefusedHost, UnknownHost

USER_AGENT = "KX (self-hosted search; fetches single pages and pictures at a curator's request)"
MAX_BYTES = 50_000_000
MAX_SECONDS = 60.0
MAX_WAIT_SECONDS = 60.0
MAX_REDIRECTS = 10
MAX_RETRIES = 2

_YEAR_SECONDS = 365 * 86_400
_BUSY = (httpx.codes.TOO_MANY_REQUESTS, httpx.codes.SERVICE_UNAVAILABLE)
# Other values of Content-Encoding ("none", "UTF-8") are servers' mistakes, and mean no compression.
_COMPRESSIONS = {"gzip", "x-gzip", "deflate", "br", "zstd", "compress"}


class FetchError(Exception):
    """Why there is no copy, in words for a curator. `status` is the HTTP status, where that is the cause."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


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
    """

    def __init__(
        self,
        allowed: Sequence[str] = (),
        pause: float = 1.0,
        *,
        max_bytes: int = MAX_BYTES,
        max_seconds: float = MAX_SECONDS,
        max_wait: float = MAX_WAIT_SECONDS,
    ) -> None:
        self._pause = pause
        self._max_bytes = max_bytes
        self._max_seconds = max_seconds
        self._max_wait = max_wait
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
            return self._follow(httpx.URL(url.strip()))
        except (httpx.InvalidURL, ValueError) as error:
            raise FetchError("the address, or one that it redirects to, is not a valid web address") from error
        except UnknownHost as host:
            raise FetchError(f"no site named {host} was found; check the address and the network") from host
        except RefusedHost as host:
            raise FetchError(f"{host} is not on the public internet, nor in a network that is allowed") from host
        except httpx.TimeoutException as error:
            raise FetchError("the site took too long to answer") from error
        except httpx.ConnectError as error:
            raise FetchError(f"no connection could be made to the site ({error})") from error
        except httpx.HTTPError as error:
            raise FetchError(f"the site's answer was broken or cut short ({error})") from error

    def _follow(self, url: httpx.URL) -> Fetched:
        redirects = retries = 0
        while redirects <= MAX_REDIRECTS:
            with self._request(url) as response:
                if response.next_request:
                    url = response.next_request.url
                    redirects += 1
                elif (seconds := _retry_after(response)) is not None:
                    self._busy[url.host] = (time.monotonic() + seconds, response.status_code)
                    retries += 1
                    if retries > MAX_RETRIES:
                        raise _status_error(response.status_code)
                else:
                    return _copy(response, self._max_bytes)
        raise FetchError(f"the site redirects more than {MAX_REDIRECTS} times")

    @contextmanager
    def _request(self, url: httpx.URL) -> Iterator[httpx.Response]:
        _check(url)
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
        self._next_turn[host] = time.monotonic() + self._pause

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


def _status_error(status: int) -> FetchError:
    answer = f"{status} {httpx.codes.get_reason_phrase(status)}".strip()
    return FetchError(f"the site answered {answer}", status)


def _copy(response: httpx.Response, max_bytes: int) -> Fetched:
    if not response.is_success:
        raise _status_error(response.status_code)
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
