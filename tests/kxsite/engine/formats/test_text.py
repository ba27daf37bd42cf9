import pytest

from kxsite.engine.formats.text import decoded

TEXTS = [
    "Nom;Milieu\rGrèbe à cou noir;étang\r",
    "Art;Lebensraum\nGrünspecht;Wälder\n",
    "name,spore\nIsoëtes,450 µm\n",
    "name,note\nWren,“small”\nOwl,it’s big\n",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac-roman"])
def test_text_comes_back_from_each_encoding_that_spreadsheets_save_in(encoding):
    assert [decoded(text.encode(encoding)) for text in TEXTS] == TEXTS


def test_an_empty_file_is_empty_text():
    assert decoded(b"") == ""


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    assert decoded(("wren\n" * 500_000 + "Héron cendré").encode(encoding))[-12:] == "Héron cendré"
