"""Model files from the Hugging Face hub, by way of its cache on this machine."""

import time
from dataclasses import dataclass, field
from pathlib import Path

TIMEOUT_SECONDS = 5
RETRY_SECONDS = 10  # spares the jobs that follow at once, and is over by the time a curator presses Retry


class EncoderUnavailable(Exception):
    """Why a model cannot be used, in words for a curator."""


@dataclass
class HubModel:
    repository: str
    revision: str  # a commit. Builds hold vectors, so raise both apps' formats with any change to it.
    files: list[str]
    _folder: Path | None = field(default=None, init=False)
    _failure: str = field(default="", init=False)
    _retry_at: float = field(default=0.0, init=False)

    @property
    def name(self) -> str:
        """What vectors from these very weights are stored under."""
        return f"{self.repository}@{self.revision}"

    def folder(self, download: bool) -> Path:
        """Where the files are. Once they are on this machine the hub is never asked again."""
        self._folder = self._folder or self._cached()
        if self._folder is None:
            if not download:
                raise EncoderUnavailable(f"{self.repository} has not been downloaded yet")
            self._folder = self._downloaded()
        return self._folder

    def _cached(self) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        paths = [try_to_load_from_cache(self.repository, file, revision=self.revision) for file in self.files]
        if not all(isinstance(path, str) for path in paths):
            return None
        return Path(str(paths[0])).parents[self.files[0].count("/")]

    def _downloaded(self) -> Path:
        from huggingface_hub import model_info, snapshot_download

        if time.monotonic() < self._retry_at:
            raise EncoderUnavailable(self._failure)
        try:
            # The download's own first request has no time limit.
            model_info(self.repository, revision=self.revision, timeout=TIMEOUT_SECONDS)
            snapshot_download(self.repository, revision=self.revision, allow_patterns=self.files)
            # If the hub fails by now, that call returns whatever part of the model an earlier attempt left.
            if (folder := self._cached()) is None:
                raise FileNotFoundError("some of its files did not arrive")
            return folder
        except Exception as error:  # the hub's client passes on the errors of its transport and of the disk as they are
            self._failure = f"{self.repository} could not be downloaded ({type(error).__name__}: {error})"
            self._retry_at = time.monotonic() + RETRY_SECONDS
            raise EncoderUnavailable(self._failure) from error
