"""The addresses that every kind of collection has."""

from django.urls import path

from kxsite.access import public
from kxsite.collections import about, editors
from kxsite.collections.models import collection_models

PAGES = [("cover.webp", about.cover, "cover"), ("manage/editors", editors.change, "editors")]

urlpatterns = [
    path("join/<uidb64>/<token>/", public(editors.JoinView.as_view()), name="join"),
    *(
        path(f"{model.plural}/<slug:slug>/{route}", view, {"model": model}, name=f"{model.plural}_{name}")
        for model in collection_models()
        for route, view, name in PAGES
    ),
]
