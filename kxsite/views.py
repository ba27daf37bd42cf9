from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from kxsite.access import public
from kxsite.collections.search import query_of
from kxsite.jobs.models import Job


@public
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "home.html", {"query": query_of(request)})


@public
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Searches need the database but no worker, so only the database is asked."""
    Job.objects.exists()
    return HttpResponse("ok", content_type="text/plain")
