"""Showing a public collection in another site's frame.

Under /embed/ the site is served again, to someone who has no cookies and is given none. Only there may it be framed, so
a frame never holds anything that needs a sign-in. As /embed/ is Django's script prefix, every link stays under it.
"""

import re
from urllib.parse import urlencode

from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponse
from django.urls import get_script_prefix, set_script_prefix
from django.utils.html import format_html

from kxsite.collections.models import Collection, collection_models
from kxsite.middleware import FRAMEABLE_POLICY, View
from kxsite.web.addresses import absolute_url

PREFIX = "/embed"
MESSAGES = CookieStorage.cookie_name


def embedded_pages(get_response: View) -> View:
    embeddable = re.compile(rf"{PREFIX}/($|({'|'.join(kind.plural for kind in collection_models())})/)")

    def middleware(request: HttpRequest) -> HttpResponse:
        if not embeddable.match(request.path_info):
            return get_response(request)
        cookies = {MESSAGES: request.GET[MESSAGES]} if MESSAGES in request.GET else {}
        vars(request).update(is_embedded=True, path_info=request.path_info.removeprefix(PREFIX), COOKIES=cookies)
        outer = get_script_prefix()
        set_script_prefix(PREFIX)
        try:
            response = get_response(request)
        finally:
            set_script_prefix(outer)
        _move_messages_to_address(response)
        response.cookies.clear()
        del response["X-Frame-Options"]
        response["Content-Security-Policy"] = FRAMEABLE_POLICY
        return response

    return middleware


def snippet(request: HttpRequest, collection: Collection) -> str:
    """As text, to be shown and copied."""
    html = '<iframe src="{}" title="{}" width="100%" height="720" loading="lazy" style="border: 0"></iframe>'
    return format_html(html, absolute_url(request, PREFIX + collection.get_absolute_url()), collection.title)


def _move_messages_to_address(response: HttpResponse) -> None:
    """Such as why a photo was refused. The cookie's value is signed, so nobody can put words of their own there."""
    if "Location" in response and (cookie := response.cookies.get(MESSAGES)) and cookie.value:
        response["Location"] += ("&" if "?" in response["Location"] else "?") + urlencode({MESSAGES: cookie.value})
