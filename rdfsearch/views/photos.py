"""A photo as the start of a search."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from kxsite.files.query_photos import PhotoError
from rdfsearch import searching
from rdfsearch.live import NotReadyError, open_dataset
from rdfsearch.views.state import SearchState


@csrf_exempt  # a search changes nothing; it is a POST only so that it can carry a photo
@require_POST
def identify(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        dataset, catalogue = open_dataset(request, slug)
    except NotReadyError as error:
        return redirect(error.dataset)
    state, _ = SearchState.read(catalogue, request.GET)
    try:
        photo = request.FILES.get("photo")
        state = replace(state, photo=searching.glimpse_of(dataset, photo.read() if photo else b"").token(catalogue))
    except (NotReadyError, PhotoError) as error:
        messages.error(request, str(error))
    return redirect(dataset.get_absolute_url() + state.query)
