"""The site's addresses as other sites must write them."""

from django.conf import settings
from django.http import HttpRequest


def absolute_url(request: HttpRequest, path: str = "") -> str:
    return (settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}") + path
