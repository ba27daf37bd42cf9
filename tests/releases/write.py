"""Keeps a data folder and a backup as this release writes them: python -m tests.releases.write NAME

Run it for each release that changes what is stored. What an earlier release wrote is never written again.
"""

import argparse
import os
import tarfile
import tempfile
from pathlib import Path

import django

from rdfsearch import jobs as dataset_jobs

HERE = Path(__file__).resolve().parent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="the release's version, such as 0.1.0")
    target = HERE / parser.parse_args().name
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
    for path in sorted(target.iterdir()):
        print(f"{path}: {path.stat().st_size:,} bytes")


def write(folder, target):
    from django.db import connection

    from kxsite.backup import LEFT_BEHIND
    from kxsite.backup.create import back_up
    from kxsite.cli import bring_up_to_date
    from rdfsearch.models import Dataset
    from tests.releases import contents, survey

    bring_up_to_date(folder)
    contents.fill()
    dataset_jobs.TRAIN.enqueue(Dataset.objects.get(slug="beetles"))
    contents.run_jobs(networks=True)
    assert (seen := survey.survey()) == survey.EXPECTED, seen
    connection.close()
    for path in filter(Path.is_file, folder.rglob("*")):
        assert not any(bytes(place) in path.read_bytes() for place in (folder, HERE.parents[1])), path

    target.mkdir(exist_ok=True)
    with tarfile.open(target / "data.tar.xz", "w:xz") as archive:
        for path in sorted(folder.iterdir()):
            if path.name not in LEFT_BEHIND:
                archive.add(path, path.name, filter=_ownerless)
    (target / "backup.zip").unlink(missing_ok=True)
    back_up(target / "backup.zip")
    (target / "backup.zip").chmod(0o644)


def _ownerless(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    main()
