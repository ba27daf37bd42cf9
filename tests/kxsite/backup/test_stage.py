"""What a killed backup leaves."""

import signal

from kxsite.backup import STAGE
from kxsite.backup.stage import empty_stage
from kxsite.collections.maintenance import clean_up
from tests.kxsite.sites import Site, wait_for

KILLED_WHILE_WRITING = """
import os, pathlib, signal
from kxsite.backup.create import back_up
os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGKILL)
back_up(pathlib.Path({!r}))
"""


def test_a_running_site_removes_what_a_killed_backup_left(tmp_path):
    with Site(tmp_path) as site:
        original = site.data_dir / "datasets/0123/originals/abc"
        original.parent.mkdir(parents=True)
        original.write_text("withheld")
        killed = site.run("shell", "-c", KILLED_WHILE_WRITING.format(str(tmp_path / "kx.zip")))
        assert (killed.returncode, original.stat().st_nlink) == (-signal.SIGKILL, 2)
        assert len(list(tmp_path.glob("kx.zip*"))) == 1

        site.start()
        wait_for(lambda: not (site.data_dir / STAGE).exists())

        assert (original.stat().st_nlink, list(tmp_path.glob("kx.zip*"))) == (1, [])


def test_tidying_removes_an_abandoned_stage_but_not_one_in_use(db):
    with empty_stage() as stage:
        clean_up()
        assert stage.exists()
    stage.mkdir()
    (stage / "original").touch()
    clean_up()
    assert not stage.exists()
