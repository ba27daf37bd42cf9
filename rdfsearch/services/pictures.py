"""The copies of a dataset's pictures that pages show. No page links to a picture on another site."""

from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import numpy as np

from kxsite.engine.formats.images import decode, rendition
from rdfsearch.engine.graph.labels import NONE
from rdfsearch.engine.graph.pictures import PICTURES, content_key, key_of_picture
from rdfsearch.engine.graph.terms import web_address
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset
from rdfsearch.services.builds import INDEX

# Fetched copies are source data, since their site may be gone. Those of uploads are made again from the originals.
FETCHED, UPLOADED = "pictures", "renditions"
LARGE_SIDE, SMALL_SIDE = 1280, 400
TRIED_PER_PICTURE = 5  # some may not have been fetched


@dataclass(frozen=True)
class PictureCopy:
    folder: Path
    key: str

    @classmethod
    def of(cls, dataset: Dataset, term: str) -> "PictureCopy":
        """For an uploaded file's node, or a web address."""
        return cls(dataset.folder / (UPLOADED if term.startswith(PICTURES) else FETCHED), key_of_picture(term))

    @property
    def large(self) -> Path:
        return self.folder / f"{self.key}.webp"

    @property
    def small(self) -> Path:
        return self.folder / f"{self.key}-small.webp"

    def write(self, content: bytes) -> None:
        """Raises `PictureError`. The large one comes last, since it says that the copy is there."""
        image = decode(content, LARGE_SIDE).image
        self.folder.mkdir(exist_ok=True)
        for path, side in ((self.small, SMALL_SIDE), (self.large, LARGE_SIDE)):
            (part := self.folder / f"{uuid4().hex}.part").write_bytes(rendition(image, side))
            part.replace(path)


def keep_upload(dataset: Dataset, content: bytes) -> None:
    copy = PictureCopy(dataset.folder / UPLOADED, content_key(content))
    if not copy.large.exists():
        copy.write(content)


def copies_of(dataset: Dataset, index: DatasetIndex, owner: int) -> dict[int, PictureCopy]:
    """Those of an owner's pictures that can be shown, by their row in the index's depictions."""
    shown, terms = index.depictions.shown, index.graph.terms
    copies = {row: PictureCopy.of(dataset, terms[shown[row]]) for row in index.depictions.of_owner(owner)}
    return {row: copy for row, copy in copies.items() if copy.large.exists()}


def spread_of_pictures(dataset: Dataset, count: int) -> list[str]:
    """The keys of some entities' first pictures, from all over the dataset."""
    has_copies = any((dataset.folder / name).exists() for name in (FETCHED, UPLOADED))
    if not has_copies or (index := INDEX.load(dataset)) is None:
        return []
    pictured = np.intersect1d(np.delete(index.scope.entities, index.stubs), index.depictions.owners)
    tried = pictured[:: max(len(pictured) // (TRIED_PER_PICTURE * count), 1)].tolist()
    rows = [row for node in tried for row in list(copies_of(dataset, index, node))[:1]]
    keys = list(dict.fromkeys(index.graph.key(index.depictions.shown[row]) for row in rows))
    return keys[:: max(len(keys) // count, 1)][:count]


def missing_pictures(dataset: Dataset, index: DatasetIndex) -> dict[str, PictureCopy]:
    """The addresses of the pictures on the web that have not been fetched."""
    depictions, held = index.depictions, {path.stem for path in (dataset.folder / FETCHED).glob("*.webp")}
    terms = map(index.graph.terms.__getitem__, depictions.references[depictions.files == NONE].tolist())
    return {
        web_address(term) or "": PictureCopy.of(dataset, term) for term in terms if key_of_picture(term) not in held
    }


def unused_renditions(dataset: Dataset, index: DatasetIndex | None) -> list[Path]:
    used = {key_of_picture(index.graph.terms[node]) for node in index.graph.terms.starting(PICTURES)} if index else ()
    return [path for path in (dataset.folder / UPLOADED).glob("*") if path.stem.removesuffix("-small") not in used]
