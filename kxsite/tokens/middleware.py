"""Lets a request with `Authorization: Bearer` act as the token's owner."""

from django.http import HttpRequest, HttpResponse

from kxsite.collections.models import collection_models
from kxsite.errors import error_response, is_api_call
from kxsite.middleware import View
from kxsite.tokens.models import Token


def bearer_tokens(get_response: View) -> View:
    # The API's replies point to thumbnails, and exports are plain downloads. Accounts and tokens stay out of reach.
    readable = tuple(f"/{kind.plural}/" for kind in collection_models())

    def middleware(request: HttpRequest) -> HttpResponse:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        is_reading = request.method in ("GET", "HEAD") and request.path.startswith(readable)
        if scheme.lower() == "bearer" and (is_api_call(request) or is_reading):
            if token := Token.accept(secret.strip()):
                vars(request).update(user=token.owner, token=token)
            elif is_api_call(request):
                return error_response(
                    request, 401, "The token is unknown or revoked, or its owner is no longer a curator or an editor."
                )
        return get_response(request)

    return middleware
