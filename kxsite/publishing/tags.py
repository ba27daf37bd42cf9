"""The tags with which base.html describes a page and credits its collection."""

from typing import Any

from django import template
from django.urls import reverse

from kxsite.collections.models import Collection
from kxsite.publishing.embedding import PREFIX
from kxsite.publishing.licences import read_licence
from kxsite.web.addresses import absolute_url

register = template.Library()
register.filter(read_licence)


@register.simple_tag(takes_context=True)
def page_collection(context: template.Context) -> Collection | None:
    return context.get("dataset") or context.get("library")


@register.filter
def unframed(path: str) -> str:
    return path.removeprefix(PREFIX)


@register.inclusion_tag("parts/link_preview.html", takes_context=True)
def link_preview(
    context: template.Context, title: str = "", description: str = "", picture: str = "", is_shown: bool = True
) -> dict[str, Any]:
    """What is left out is the collection's, or on other pages the site's. What is not public gets none."""
    request, profile, collection = context["request"], context["profile"], page_collection(context)
    if not is_shown or (collection and not collection.is_public) or getattr(request, "is_embedded", False):
        return {}
    if collection:
        part_of = f"{title} in {collection.title}." if title else f"Search {collection.title} by what you noticed."
        description = description or ("" if title else collection.description) or part_of
        title, picture = title or collection.title, picture or collection.cover_url
    return {
        "site_name": profile.name,
        "title": title or profile.name,
        "description": " ".join((description or profile.introduction or "Find things from a description.").split()),
        "url": absolute_url(request, request.get_full_path()),
        "picture": (path := picture or (profile.logo and reverse("logo"))) and absolute_url(request, path),
        "is_large": bool(picture),
    }
