"""Where exports and imports keep their files. Backups leave all of these out."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import UUID

from django.conf import settings

from kxsite.backup.stage import remove_partial
from kxsite.jobs.recovery import new_claim


def folder(name: str) -> Path:
    return settings.DATA_DIR / "moving" / name


def made(name: str) -> Path:
    folder(name).mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder(name)


def export_path(key: UUID) -> Path:
    """The zip that a curator has asked for."""
    return folder("exports") / f"{key.hex}.zip"


def upload_path(key: UUID) -> Path:
    """The zip that waits for its import."""
    return folder("uploads") / f"{key.hex}.zip"


@contextmanager
def new_stage() -> Iterator[Path]:
    """It is named after a claim, by which the clean-up tells whether its process is alive."""
    with new_claim() as claim:
        (stage := made("stages") / str(claim)).mkdir()
        try:
            yield stage
        finally:
            remove_stage(stage)


def remove_stage(stage: Path) -> None:
    remove_partial(stage)
    shutil.rmtree(stage, ignore_errors=True)
