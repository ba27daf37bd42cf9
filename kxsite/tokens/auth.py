"""The two ways in which a call to the API can show whose it is."""

from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer, SessionAuth

from kxsite.access import Rule, edits_any_collection, edits_named_collection


class ApiToken(HttpBearer):
    openapi_description = "Make one at /admin/tokens/token/ or with `kxsite token create NAME`."

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        super().__init__()

    def authenticate(self, request: HttpRequest, token: str) -> object:
        return hasattr(request, "token") and _admit(request, self._rule)  # the middleware has checked it


class CuratorSession(SessionAuth):
    openapi_description = "A signed-in curator's or editor's browser. Changes also need the X-CSRFToken header."

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        super().__init__()

    def __call__(self, request: HttpRequest) -> object:
        # Ninja checks CSRF first, which would tell a script that forgot its token about the wrong thing.
        return edits_any_collection(request) and super().__call__(request) and _admit(request, self._rule)


def _admit(request: HttpRequest, rule: Rule) -> bool:
    if not rule(request):
        raise HttpError(403, "This account is an editor, and that is not one of its collections.")
    return True


EDITOR = [ApiToken(edits_named_collection), CuratorSession(edits_named_collection)]
# For calls across collections, which themselves keep an editor to their own.
ANY_EDITOR = [ApiToken(edits_any_collection), CuratorSession(edits_any_collection)]
