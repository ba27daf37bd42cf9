"""A library's photos, for a curator who is illustrating a dataset."""

from kxsite.auth import Account
from kxsite.collections.offers import OfferedPhoto
from mediaretrieval.models import Library
from mediaretrieval.services import related
from mediaretrieval.services.storage import rendition_path

MAX_OFFERED = 24


def photos_of(user: Account, names: list[str]) -> list[OfferedPhoto]:
    found = related.about(Library.objects.visible_to(user), names, [])
    return [
        OfferedPhoto(
            item.digest,
            item.name,
            item.library.title,
            item.thumbnail_url,
            rendition_path(item.library, item.digest, "preview"),
            item.credit,
            item.licence,
        )
        for item in [result.item for result in found if not result.item.is_page][:MAX_OFFERED]
    ]
