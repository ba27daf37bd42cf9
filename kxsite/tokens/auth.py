"""The two ways in which a call to the API can show that it is a curator's."""

from django.http import HttpRequest
from ninja.security import HttpBearer, SessionAuth

from kxsite.auth import is_curator


class ApiToken(HttpBearer):
    openapi_description = "Make one at /admin/tokens/token/ or with `kxsite token create NAME`."

    def authenticate(self, request: HttpRequest, token: str) -> object:
        return getattr(request, "token", None)  # the middleware has checked it


class CuratorSession(SessionAuth):
    openapi_description = "A signed-in curator's browser. Changes also need the X-CSRFToken header."

    def __call__(self, request: HttpRequest) -> object:
        # Ninja checks CSRF first, which would tell a script that forgot its token about the wrong thing.
        return super().__call__(request) if is_curator(request.user) else None


CURATOR = [ApiToken(), CuratorSession()]
