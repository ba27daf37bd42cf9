"""Vectors by model and content, so that an edit re-encodes one item and an interrupted job resumes."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np


class Model(Protocol):
    name: str
    dimensions: int


def text_key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class VectorCache:
    """Several processes may use one folder at once. A key is the hash of a picture's file, or a `text_key`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def missing(self, model: Model, keys: Iterable[str]) -> list[str]:
        """The keys that have no vector yet, each once."""
        with self._database() as database:
            known = {key for (key,) in database.execute("SELECT key FROM vectors WHERE model = ?", [model.name])}
        return [key for key in dict.fromkeys(keys) if key not in known]

    def put(self, model: Model, keys: Sequence[str], vectors: np.ndarray) -> None:
        rows = [(model.name, key, row.tobytes()) for key, row in zip(keys, vectors.astype(np.float32), strict=True)]
        with self._database() as database:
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

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.folder / "vectors.sqlite3", timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (model, key, vector, PRIMARY KEY (model, key))")
            yield database
