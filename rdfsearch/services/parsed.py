"""What a large file said when it was last read, so that a change to something else does not have it read again."""

import json
import shutil
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from kxsite import __version__
from kxsite.engine import builds
from kxsite.engine.formats.report import Note
from kxsite.engine.orphans import orphans_in
from rdfsearch.engine.graph.curation import FILE_NAME
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import FORMAT
from rdfsearch.engine.parsers.tables.guide import Guide
from rdfsearch.models import Dataset
from rdfsearch.services.pictures import PictureCopy

MIN_STATEMENTS = 1000  # a smaller file is read as quickly as its arrays are


@dataclass
class ParsedSource:
    graph: Graph
    count: int  # of statements, as its documents have them
    notes: list[Note]
    previews: list[dict[str, Any]]
    columns: list[str]  # the predicates of its tables' columns, in their order
    guides: list[Guide]


class ParsedCache:
    """Each entry is named for all that its reading depended on, so it is never out of date, only unused."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self._folder = dataset, dataset.folder / "parsed"
        self._software = FORMAT, __version__

    def key(self, *inputs: object) -> str:
        return sha256(json.dumps([self._software, inputs], sort_keys=True).encode()).hexdigest()[:32]

    def get(self, key: str) -> ParsedSource | None:
        """Reading a file also makes the copies of its pictures, so an entry is of no use if one has gone."""
        try:
            parsed = builds.read(self._folder / key, ParsedSource)
        except FileNotFoundError:
            return None
        graph = parsed.graph
        pictures = graph.terms.at(graph.subjects[graph.using([FILE_NAME])])
        return parsed if all(PictureCopy.of(self._dataset, node).large.exists() for node in pictures) else None

    def put(self, key: str, parsed: ParsedSource) -> None:
        if parsed.count >= MIN_STATEMENTS:
            with suppress(OSError):  # the disk is full, or another job was quicker: at worst the file is read again
                written = self._folder / builds.write(self._folder, 0, parsed)
                _remove(self._folder / key)
                written.rename(self._folder / key)

    def keep_only(self, keys: Container[str]) -> None:
        for folder in orphans_in(self._folder, keys):
            _remove(folder)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
