"""Vectors by weights and content, so that an edit re-encodes one item and an interrupted job resumes."""

import hashlib
import sqlite3
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np


class Model(Protocol):
    name: str  # "repository@revision"
    dimensions: int


@dataclass
class OtherRevision:
    """A model as another release stored its vectors. Early ones gave the repository alone as its name."""

    name: str
    dimensions: int


def text_key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class VectorCache:
    """Several processes may use one folder at once. A key is the hash of a picture's file, or a `text_key`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file = folder / "vectors.sqlite3"

    def missing(self, model: Model, keys: Iterable[str]) -> list[str]:
        """The keys that have no vector yet, each once."""
        with self._database() as database:
            known = {key for (key,) in database.execute("SELECT key FROM vectors WHERE model = ?", [model.name])}
        return [key for key in dict.fromkeys(keys) if key not in known]

    def never_encoded(self, model: Model, keys: Iterable[str]) -> list[str]:
        """The keys that have no vector from any revision of a model."""
        keys = self.missing(model, keys)
        for other in self.other_revisions(model):
            keys = self.missing(other, keys)
        return keys

    def other_revisions(self, model: Model) -> list[Model]:
        with self._database() as database:
            names = [name for (name,) in database.execute("SELECT DISTINCT model FROM vectors")]
        repository = model.name.partition("@")[0]
        others = [name for name in names if name != model.name and name.partition("@")[0] == repository]
        return [OtherRevision(name, model.dimensions) for name in others]

    def rename(self, old: Model, new: Model) -> None:
        with self._database() as database:
            database.execute("UPDATE OR REPLACE vectors SET model = ? WHERE model = ?", [new.name, old.name])

    def put(self, model: Model, keys: Sequence[str], vectors: np.ndarray) -> None:
        rows = [(model.name, key, row.tobytes()) for key, row in zip(keys, vectors.astype(np.float32), strict=True)]
        replaced = [(other.name, key) for other in self.other_revisions(model) for key in keys]
        with self._database() as database:
            database.executemany("DELETE FROM vectors WHERE model = ? AND key = ?", replaced)
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def get(self, model: Model, keys: Sequence[str]) -> np.ndarray:
        """A row for each key: its vector, or zeros if it has none."""
        vectors = np.zeros((len(keys), model.dimensions), np.float32)
        with self._database() as database:
            database.execute("BEGIN")  # one lock for all the reads
            for row, key in enumerate(keys):
                found = database.execute("SELECT vector FROM vectors WHERE model = ? AND key = ?", [model.name, key])
                for (vector,) in found:
                    vectors[row] = np.frombuffer(vector, np.float32)
        return vectors

    def needs_pruning(self, revision: int) -> bool:
        return self._file.exists() and self._number("user_version") != revision

    def prune(self, wanted: Container[str], revision: int) -> None:
        """Deletes all vectors but those that this revision of the data wants."""
        with self._database() as database:
            rows = database.execute("SELECT rowid, key FROM vectors")
            database.executemany("DELETE FROM vectors WHERE rowid = ?", [[at] for at, key in rows if key not in wanted])
            database.execute(f"PRAGMA user_version = {revision:d}")

    def shrink(self) -> None:
        """Gives the disk its room back once most of the file is unused. Less is left for new vectors to fill."""
        if 2 * self._number("freelist_count") > self._number("page_count"):
            with self._database() as database:
                database.execute("VACUUM")

    def _number(self, pragma: str) -> int:
        with self._database() as database:
            return database.execute(f"PRAGMA {pragma}").fetchone()[0]

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._file, timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (model, key, vector, PRIMARY KEY (model, key))")
            yield database
