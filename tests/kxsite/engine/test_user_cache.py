from concurrent.futures import ThreadPoolExecutor

import pytest

from kxsite.engine.user_cache import made_once


def test_a_folder_is_made_once_however_many_want_it(tmp_path):
    drafts = []

    def fill(folder):
        drafts.append(folder)
        (folder / "part").write_text("whole")

    with ThreadPoolExecutor(4) as pool:
        read = pool.map(lambda _: (made_once("model", fill, tmp_path) / "part").read_text(), range(8))
    assert list(read) == ["whole"] * 8 and len(drafts) == 1


def test_a_failure_leaves_nothing_half_made(tmp_path):
    def fail(folder):
        (folder / "part").write_text("half")
        raise OSError("no space left")

    with pytest.raises(OSError, match="no space"):
        made_once("model", fail, tmp_path)
    assert not list(tmp_path.rglob("part"))
    (tmp_path / "model.draft").mkdir()
    (tmp_path / "model.draft" / "part").write_text("left by a killed process")
    assert list(made_once("model", lambda folder: None, tmp_path).iterdir()) == []
