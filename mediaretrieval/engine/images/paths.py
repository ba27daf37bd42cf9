"""Which picture a sheet's row is about. People name a file by any part of its path, in any case, or by its stem."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from kxsite.engine.formats.report import Note
from mediaretrieval.engine.images.sheet import Annotated

Parts = tuple[str, ...]

_ARCHIVE = re.compile(r".*\.(zip|tar|tgz)", re.IGNORECASE)


class Paths:
    """Pictures' digests by the paths that they came under."""

    def __init__(self, pictures: Iterable[tuple[str, str]]) -> None:
        self._whole: dict[Parts, set[str]] = defaultdict(set)
        self._within: dict[Parts, set[str]] = defaultdict(set)
        self._endings: dict[Parts, set[str]] = defaultdict(set)
        self._loose_endings: dict[Parts, set[str]] = defaultdict(set)
        self.digests: set[str] = set()
        for path, digest in pictures:
            self.digests.add(digest)
            parts = _parts(path)
            self._whole[parts].add(digest)
            self._within[_folded(outside_archives(parts))].add(digest)
            for ending in _endings(parts):
                self._endings[ending].add(digest)
                self._loose_endings[_folded(ending)].add(digest)
                self._loose_endings[_folded((*ending[:-1], PurePosixPath(path).stem))].add(digest)

    def ending_in(self, file: str, sheet: str) -> set[str]:
        """The pictures that a name fits, trying the sheet's own folder first."""
        parts = _parts(file)
        return (
            self._whole.get(_parts(sheet)[:-1] + parts)
            or self._endings.get(parts)
            or self._loose_endings.get(_folded(parts), set())
        )

    def at_end_of(self, file: str) -> set[str]:
        """The pictures that a path fits if it starts with folders that were not uploaded."""
        return next(filter(None, map(self._within.get, _endings(folded_parts(file)))), set())


def match(sheet: str, rows: list[Annotated], places: list[Paths]) -> Iterator[str | Note]:
    """Each row's digest. The first of `places` in which anything fits decides."""
    spellings = defaultdict(set)
    for row in rows:
        spellings[folded_parts(row.file)[-1:]].add(row.file)
    for row in rows:
        is_known = any(row.digest in paths.digests for paths in places)
        digests, by_end = ({row.digest}, False) if is_known else _fitting(row.file, sheet, places)
        if not digests:
            yield Note("skipped", sheet, f"there is no image called {row.file}", row.line)
        elif len(digests) > 1:
            message = f"{len(digests)} different images are called {row.file}; name its folder too"
            yield Note("skipped", sheet, message, row.line)
        elif by_end and _is_contested(row.file, spellings[folded_parts(row.file)[-1:]], digests, places):
            message = f"{row.file} and another row fit the same image; upload it with its folder"
            yield Note("skipped", sheet, message, row.line)
        else:
            yield next(iter(digests))


def could_be(row: Annotated, sheet: str, places: list[Paths]) -> set[str]:
    """Every picture that a row may be about, if `match` cannot tell. At the least, the first place's of its name."""
    return _fitting(row.file, sheet, places)[0] or places[0].ending_in(row.file.rpartition("/")[2], "")


def folded_parts(path: str) -> Parts:
    return _folded(_parts(path))


def outside_archives(parts: Parts) -> Parts:
    """The path as it was before its files were packed."""
    return tuple(part for part in parts if not _ARCHIVE.fullmatch(part))


def _fitting(file: str, sheet: str, places: list[Paths]) -> tuple[set[str], bool]:
    """The digests, and whether only the end of the row's path fitted."""
    for paths in places:
        if digests := paths.ending_in(file, sheet):
            return digests, False
        if digests := paths.at_end_of(file):
            return digests, True
    return set(), False


def _is_contested(file: str, same_name: set[str], digests: set[str], places: list[Paths]) -> bool:
    return any(other != file and _fitting(other, "", places)[0] == digests for other in same_name)


def _parts(path: str) -> Parts:
    return tuple(part for part in path.split("/") if part not in ("", ".", ".."))


def _endings(parts: Parts) -> list[Parts]:
    return [parts[start:] for start in range(len(parts))]


def _folded(parts: Parts) -> Parts:
    return tuple(part.casefold() for part in parts)
