"""A key that comes as loose files, such as DELTA's chars, items and specs, is kept as one zip with one history."""

import shutil
import tempfile
import zipfile
from pathlib import Path
from posixpath import basename, dirname

from kxsite.engine.formats import originals
from rdfsearch.engine.keys import detect
from rdfsearch.models import Dataset


def bundled(dataset: Dataset, stored: list[originals.Original]) -> list[originals.Original]:
    """The parts' own copies are left to the clean-up, since another upload may have the same bytes."""
    folder, by_name = dataset.folder / "originals", {original.name: original for original in stored}
    heads = {name: _head(folder / original.digest) for name, original in by_name.items()}
    for format_name, names in detect.keys_among(heads):
        parts = [by_name[name] for name in sorted(names)]
        # Tables that the dataset already has stay the tables that they are.
        in_use = dataset.files.filter(name__in=names, statement_count__gt=0)
        if len(parts) > 1 and not in_use.exists():
            title = dirname(names[0]) or f"{format_name}{' key' * (format_name == detect.DELTA)}"
            stored = [*(each for each in stored if each not in parts), _zipped(folder, f"{title}.zip", parts)]
    return stored


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(detect.HEAD_BYTES)


def _zipped(folder: Path, name: str, parts: list[originals.Original]) -> originals.Original:
    """Without dates or compression, so that the same files always give the same bytes."""
    with tempfile.TemporaryFile(dir=folder) as file:
        with zipfile.ZipFile(file, "w") as archive:
            for part in parts:
                entry = zipfile.ZipInfo(basename(part.name))
                entry.file_size = part.size
                with (folder / part.digest).open("rb") as source, archive.open(entry, "w") as target:
                    shutil.copyfileobj(source, target)
        file.seek(0)
        return originals.store(folder, name, file)
