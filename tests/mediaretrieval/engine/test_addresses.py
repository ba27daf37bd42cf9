from hypothesis import given
from hypothesis import strategies as st

from mediaretrieval.engine.addresses import normalised, read_pasted


def test_addresses_are_read_as_people_paste_them():
    pasted = " HTTP://A.example#top \n\nb.example/x?y=1\nhttps://c.example/1, https://c.example/Two"
    assert list(read_pasted(pasted)) == [
        "http://a.example/",
        "https://b.example/x?y=1",
        "https://c.example/1",
        "https://c.example/Two",
    ]


def test_what_cannot_be_fetched_is_named_by_line_without_its_password():
    notes = list(read_pasted(f"my links\nftp://a.example\nhttp://me:secret@a.example\nhttp://a.example/{'x' * 2000}"))
    assert [note.line for note in notes] == [1, 2, 3, 4]
    assert "secret" not in str(notes)


@given(st.text("ab.:/#?@[] \n"))
def test_any_text_gives_tidy_addresses_or_notes(text):
    assert all(normalised(found) == found for found in read_pasted(f"http://{text}") if isinstance(found, str))
