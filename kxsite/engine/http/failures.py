"""Why a fetch failed, in words for a curator."""

import errno
import ssl

import httpx

from kxsite.engine.http.transport import RefusedHost, UnknownHost

_CLOSED_TO_KX = "it asks for a sign-in or keeps programs out"
_NOTHING_THERE = "it has nothing at this address"
_MEANINGS = {401: _CLOSED_TO_KX, 403: _CLOSED_TO_KX, 404: _NOTHING_THERE, 410: _NOTHING_THERE, 429: "it is busy"}
# By OpenSSL's X509_V_ERR codes.
_CERTIFICATE_FAULTS = {9: "is not valid yet", 10: "has expired", 62: "is for another site", 64: "is for another site"}


class FetchError(Exception):
    """Why there is no copy. `status` is the HTTP status, where that is the cause."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def status_error(status: int) -> FetchError:
    answer = f"{status} {httpx.codes.get_reason_phrase(status)}".strip()
    meaning = "it is out of order for now" if httpx.codes.is_server_error(status) else _MEANINGS.get(status)
    return FetchError(f"the site answered {answer}" + (f", which means that {meaning}" if meaning else ""), status)


def explained(error: Exception) -> FetchError:
    match error:
        case UnknownHost():
            return FetchError(f"no site named {error} was found; check the address and the network")
        case RefusedHost():
            return FetchError(f"{error} is not on the public internet, nor in a network that is allowed")
        case httpx.TimeoutException():
            return FetchError("the site took too long to answer")
        case httpx.ConnectError():
            return FetchError(_why_unconnected(error))
        case httpx.HTTPError():
            return FetchError("the site's answer was broken or cut short")
    return FetchError("the address, or one that it redirects to, is not a valid web address")


def _why_unconnected(error: httpx.ConnectError) -> str:
    # httpx wraps httpcore's error, which holds the system's as its argument.
    match next(iter((error.__cause__ or error).args), None):
        case ssl.SSLCertVerificationError() as cause:
            fault = _CERTIFICATE_FAULTS.get(cause.verify_code, "does not come from a trusted authority")
            return f"the site's security certificate {fault}"
        case ssl.SSLError():
            return "no secure connection could be made; the site may only work with http://"
        case ConnectionRefusedError():
            return "the site refused the connection; it may be down, or the address may be wrong"
        case OSError(errno=errno.ENETUNREACH | errno.EHOSTUNREACH):
            return "the site cannot be reached from this server's network"
    return "no connection could be made to the site"
