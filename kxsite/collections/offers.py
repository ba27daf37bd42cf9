"""The photos that one kind of collection offers to another, as a library's may become the pictures of an entity."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from kxsite.auth import Account
from kxsite.collections.models import collection_models


@dataclass
class OfferedPhoto:
    id: str
    name: str
    collection: str
    thumbnail_url: str
    path: Path  # of a copy without its location or other metadata
    credit: str
    licence: str


def photos_of(user: Account, names: list[str]) -> list[OfferedPhoto]:
    """Those tagged with one of the names, from the collections that the user can see."""
    modules = (import_module(model.offers) for model in collection_models() if model.offers)
    return [photo for module in modules for photo in module.photos_of(user, names)]
