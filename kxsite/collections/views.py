"""What the curator's pages of every collection do alike. Their template is collections/manage.html."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from kxsite.auth import is_curator
from kxsite.collections.about import AboutForm
from kxsite.collections.deletion import delete_collection
from kxsite.collections.editors import editors_context
from kxsite.collections.models import Collection
from kxsite.collections.moving import jobs as moving_jobs
from kxsite.collections.moving.views import export_context
from kxsite.engine.formats.report import Note, NoteGroup, grouped, skipped_first
from kxsite.jobs.views import panel_url
from kxsite.publishing.embedding import snippet

NOTES_PER_PAGE = 200


def progress_context(collection: Collection) -> dict[str, Any]:
    """For a page that shows the collection's jobs. Call it before reading anything that a job may change."""
    jobs_panel = panel_url(collection.job_subject)
    try:
        collection.refresh_from_db()  # a job that ended just now is not one that the panel will announce
    except ObjectDoesNotExist:
        raise Http404 from None
    return {"jobs_panel": jobs_panel, str(collection._meta.model_name): collection}


def manage_context(request: HttpRequest, collection: Collection) -> dict[str, Any]:
    return progress_context(collection) | {
        **editors_context(request, collection),
        "collection": collection,
        "noun": collection._meta.verbose_name,
        "change": reverse(f"{collection.plural}:change", args=[collection.slug]),
        "about": AboutForm(collection),
        "snippet": snippet(request, collection),
        "export": export_context(collection),
    }


def change_collection(request: HttpRequest, collection: Collection) -> HttpResponse:
    """The manage page's actions that every collection has. An app's view tries its own first."""
    match request.POST.get("action"):
        case "about":
            _save_about(request, AboutForm(collection, request.POST, request.FILES))
        case "export":
            moving_jobs.queue_export(collection)
        case "publish" | "unpublish" | "delete" if not is_curator(request.user):
            raise PermissionDenied
        case "publish" | "unpublish" as action:
            collection.set_public(action == "publish")
        case "delete":
            delete_collection(collection)
            messages.success(request, f"{collection} was deleted.")
            return redirect("home")
        case _:
            refuse_unknown_change(request)
    return redirect(collection.manage_url)


def _save_about(request: HttpRequest, form: AboutForm) -> None:
    """A picture that cannot be used does not cost the text that was typed with it."""
    problems = [f"{form[name].label}: {' '.join(map(str, errors))}" for name, errors in form.errors.items()]
    if is_usable := set(form.errors) <= {"new_cover"}:
        form.save()
    if problems:
        messages.error(request, " ".join([*problems, "The text was saved." if is_usable else "Nothing was saved."]))
    else:
        messages.success(request, "Saved.")


def refuse_unknown_change(request: HttpRequest) -> None:
    messages.error(request, "That change could not be made. The page may have been out of date.")


def notes_page(request: HttpRequest, notes: Sequence[Note]) -> "Page[NoteGroup]":
    return Paginator(grouped(skipped_first(list(notes))), NOTES_PER_PAGE).get_page(request.GET.get("page"))
