"""The pictures on the page of an entity, a facet or a value, and the changes to them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from kxsite.collections import offers
from kxsite.collections.models import EditRefusedError
from kxsite.forms import MAX_PICTURE_BYTES, ManyFilesField
from rdfsearch.admin.base import cleaned, save, with_working_copy
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.pictures import Album
from rdfsearch.services.edits.working_copy import WorkingCopy
from rdfsearch.services.pictures import copies_of

NAMES_ASKED = 8


class PicturesForm(forms.Form):
    pictures = ManyFilesField(required=False)
    credit = forms.CharField(required=False, max_length=500)
    licence = forms.CharField(required=False, max_length=500)


def album_context(request: HttpRequest, working_copy: WorkingCopy, key: str) -> dict[str, Any]:
    if (album := Album.of(working_copy, key)) is None:
        return {}
    index, dataset = working_copy.index, working_copy.dataset
    held = {row for owner in album.owners for row in copies_of(dataset, index, owner)}
    pictures = [(index.graph.key(index.depictions.shown[row]), row in held, *index.credit(row)) for row in album.rows]
    return {"album": key, "pictures": pictures, "offered": _offered(request, album, key)}


@require_POST
@with_working_copy
def change(request: HttpRequest, working_copy: WorkingCopy, key: str) -> HttpResponse:
    pk = working_copy.dataset.pk
    if (album := Album.of(working_copy, key)) is None:
        messages.error(request, "That is no longer in the dataset.")
        return redirect("admin:rdfsearch_dataset_entities", pk)
    try:
        with transaction.atomic():  # or a refused picture would stay among the files
            save(request, _draft(request, album, key))
    except EditRefusedError as refusal:
        messages.error(request, str(refusal))
    name = "value" if "." in key else "question" if key in working_copy.index.features.facet_by_key else "entity"
    return redirect(reverse(f"admin:rdfsearch_dataset_{name}", args=[pk, *key.split(".", 1)]) + "#pictures")


def _draft(request: HttpRequest, album: Album, key: str) -> StatementDraft:
    index = album.working_copy.index
    files, credit, licence = cleaned(PicturesForm(request.POST, request.FILES)).values()
    action, chosen = request.POST.get("action"), request.POST.get("picture")
    if action == "add":
        if not files or any(file.size > MAX_PICTURE_BYTES for file in files):
            raise EditRefusedError(f"Choose one or more pictures of up to {MAX_PICTURE_BYTES >> 20} MiB each.")
        return album.add([(file.name, file.read()) for file in files], credit, licence)
    if photo := next((photo for photo in _offered(request, album, key) if photo.id == chosen), None):
        return album.add([(photo.name, photo.path.read_bytes())], photo.credit, photo.licence)
    row = next((row for row in album.rows if index.graph.key(index.depictions.shown[row]) == chosen), None)
    if row is None:
        raise EditRefusedError("Not saved: that picture has gone since you opened this page.")
    if action == "credit":
        return album.credit(row, credit, licence)
    return album.show_first(row) if action == "first" else album.remove(row)


def _offered(request: HttpRequest, album: Album, key: str) -> list[offers.OfferedPhoto]:
    index = album.working_copy.index
    if (entity := index.entity_by_key(key)) is None:
        return []
    names = [album.name, *index.labels.other_names(index.graph, index.node(entity))]
    return offers.photos_of(request.user, names[:NAMES_ASKED])
