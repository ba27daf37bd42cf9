import json

import pytest
from django.core.management import CommandError, call_command


def test_each_page_gives_a_line_although_one_file_is_missing(tmp_path, capsys):
    (tmp_path / "tide.html").write_text("<h1>Tides</h1><p>High water is at noon.</p>")
    (tmp_path / "empty.html").write_text("")
    with pytest.raises(CommandError, match="gone.html could not be read"):
        call_command("extract_page", *(str(tmp_path / name) for name in ("tide.html", "gone.html", "empty.html")))
    tide, empty = map(json.loads, capsys.readouterr().out.splitlines())
    assert tide == {
        "file": str(tmp_path / "tide.html"),
        "title": "Tides",
        "author": "",
        "date": "",
        "text": "High water is at noon.",
        "problem": "",
    }
    assert empty["text"] == ""
    assert "no text" in empty["problem"]
