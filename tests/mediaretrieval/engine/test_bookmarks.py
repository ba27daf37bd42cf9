import pytest

from mediaretrieval.engine.baps import is_html
from mediaretrieval.engine.bookmarks import MAX_BOOKMARKS, Bookmark, BookmarksError, read_bookmarks

EXPORT = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE><H1>Bookmarks</H1>
<DL><p>
  <DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Bookmarks bar</H3>
  <DL><p>
    <DT><H3>Vögel</H3>
    <DD>What the folder is for
    <DL><p>
      <DT><H3>Owls</H3>
      <DL><p>
        <DT><A HREF="https://birds.example/barn?a=1&amp;b=2" TAGS="night, white">Barn owl</A>
        <DD>A note
      </DL><p>
      <DT><H3>Empty</H3>
      <DL><p></DL><p>
      <DT><A HREF="https://birds.example/wren">Wren &amp; nest</A>
    </DL><p>
    <DT><A HREF="https://birds.example/wren" TAGS="small">Again</A>
  </DL><p>
  <DT><A HREF="https://news.example/">News</A>
</DL><p>
"""


def test_folders_and_tags_become_tags_and_an_address_comes_once():
    assert is_html(EXPORT.encode("utf-8-sig"))
    assert read_bookmarks("bookmarks.html", EXPORT.encode("utf-8-sig")) == [
        Bookmark("https://birds.example/barn?a=1&b=2", "Barn owl", ["Vögel", "Owls", "night", "white"]),
        Bookmark("https://birds.example/wren", "Wren & nest", ["Vögel", "small"]),
        Bookmark("https://news.example/", "News", []),
    ]


def test_a_page_of_links_is_no_export():
    assert (
        read_bookmarks("bookmarks.html", b"<!doctype html><dl><dt><a href='https://birds.example/'>Birds</a></dl>")
        is None
    )


def test_folders_may_nest_deeper_than_python_recurses():
    export = (
        "<!DOCTYPE NETSCAPE-Bookmark-file-1>" + "<DT><H3>Birds</H3><DL><p>" * 3000 + '<DT><A HREF="e:wren">Wren</A>'
    )
    assert read_bookmarks("bookmarks.html", export.encode()) == [Bookmark("e:wren", "Wren", ["Birds"])]


def test_an_export_too_large_to_hold_in_memory_is_refused_before_it_is_parsed():
    links = b'<DT><A HREF="https://example.org/">x</A>' * (MAX_BOOKMARKS + 1)
    with pytest.raises(BookmarksError, match="more than 200,000 bookmarks"):
        read_bookmarks("bookmarks.html", b"<!DOCTYPE NETSCAPE-Bookmark-file-1>" + links)


@pytest.mark.parametrize(
    "export",
    [
        "title,url,time_added,tags,status\nTides,https://a.test/,1700000000,sea|moon,unread\n",
        'URL,Title,Selection,Folder,Timestamp,Tags\r\nhttps://a.test/,Tides,,Unread,1,"[""sea"",""moon""]"\r\n',
        "id,title,note,url,folder,tags\n1,Tides,,https://a.test/,sea / moon,\n2,,,https://a.test/,Unsorted,sea\n",
        "\ufeffTo read;;\n\nName;Link;Labels\nTides;https://a.test/;sea,moon\n;;\n",
    ],
)
def test_a_reading_list_may_be_a_table(export):
    assert read_bookmarks("List.CSV", export.encode()) == [Bookmark("https://a.test/", "Tides", ["sea", "moon"])]


def test_a_table_without_addresses_says_what_it_lacks():
    with pytest.raises(BookmarksError, match="heading “url”"):
        read_bookmarks("list.csv", b"title,tags\nTides,sea\n")
