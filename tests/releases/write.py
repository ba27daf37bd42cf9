"""Keeps a data folder, a backup and exports as this release writes them: python -m tests.releases.write

Run it for each release that changes what is stored, after raising the version in kxsite/__init__.py and adding what
is new to `survey.ADDITIONS`. What an earlier release wrote is never written again.
"""

import argparse
import os
import shutil
import tarfile
import tempfile
from pathlib import Path

import django

from kxsite import __version__

HERE = Path(__file__).resolve().parent


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    target = HERE / __version__
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="kxsite.settings",
            KX_DATA_DIR=scratch,
            KX_PRETRAINED="off",
            DATABASE_URL="",
            REDIS_URL="",
        )
        django.setup()
        write(Path(scratch), target)
    for path in sorted(target.rglob("*.*")):
        print(f"{path}: {path.stat().st_size:,} bytes")


def write(folder, target):
    from django.db import connection

    from kxsite.backup import LEFT_BEHIND
    from kxsite.backup.create import back_up
    from kxsite.cli import bring_up_to_date
    from kxsite.collections.moving.export import export_collection
    from rdfsearch import jobs as dataset_jobs
    from rdfsearch.models import Dataset
    from tests.releases import contents, since_0_2, survey

    bring_up_to_date(folder)
    for module in (contents, *survey.additions(target.name)):
        module.fill()
    dataset_jobs.TRAIN.enqueue(Dataset.objects.get(slug="beetles"))
    contents.run_jobs(networks=True)
    assert (seen := survey.survey()) == survey.EXPECTED, seen
    connection.close()
    for path in filter(Path.is_file, folder.rglob("*")):
        assert not any(bytes(place) in path.read_bytes() for place in (folder, HERE.parents[1])), path

    shutil.rmtree(target, ignore_errors=True)
    (target / "exports").mkdir(parents=True)
    with tarfile.open(target / "data.tar.xz", "w:xz") as archive:
        for path in sorted(folder.iterdir()):
            if path.name not in LEFT_BEHIND:
                archive.add(path, path.name, filter=_ownerless)
    back_up(target / "backup.zip")
    for slug, model in since_0_2.COLLECTIONS.items():
        export_collection(model.objects.get(slug=slug), target / "exports" / f"{slug}.zip")
    for path in target.rglob("*.zip"):
        path.chmod(0o644)


def _ownerless(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    main()
