import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mediaretrieval.engine.baps import is_html, problems, segment

STORY = [
    "The ferry leaves the north pier at seven, and it takes about an hour to reach the island when the sea is calm.",
    "Bicycles travel free, but there is room for only twelve of them, so it is wise to come early in the summer.",
    "In winter the crossing is often cancelled, and the harbour master posts a note on the gate the evening before.",
]
PARAGRAPHS = "".join(f"<p>{text}</p>" for text in STORY)
MENU = "<nav><a href='/'>Start</a> <a href='/fares'>Fares</a> <a href='/jobs'>Work for us</a></nav>"
FOOTER = "<footer><p>Copyright Island Lines. All rights reserved. Registered in Scotland.</p></footer>"
CONSENT = (
    "<div class='cookie-banner'><p>We use cookies to count visitors and to show you offers that suit you.</p>"
    "<button>Accept all</button><button>Manage settings</button></div>"
)


def page(body, title="The ferry | Island Lines", head=""):
    return segment(f"<!doctype html><title>{title}</title>{head}<body>{body}".encode())


@pytest.mark.parametrize("classes", [0, 40])
def test_content_is_kept_and_clutter_dropped(classes):
    links = "".join(f"<div class='route-{n}'><a href='/{n}'>Route {n}</a></div>" for n in range(classes))
    found = page(f"{MENU}{CONSENT}<article><h1>The ferry</h1>{PARAGRAPHS}</article><aside>{links}</aside>{FOOTER}")
    assert (found.title, found.text, found.problem) == ("The ferry", "\n\n".join(STORY), "")
    assert [block.kind for block in found.blocks if block.kept] == ["title", "paragraph", "paragraph", "paragraph"]
    assert "Accept all" in [block.text for block in found.blocks if not block.kept]


@pytest.mark.parametrize("wrapper", ["<article>{}</article>", "<main>{}</main>", "{}", "<noscript>{}</noscript>"])
@pytest.mark.parametrize("lines", [["Closed."], ["Share this", "12", *STORY, "Copyright law is hard."]])
def test_a_plain_page_keeps_all_its_text(wrapper, lines):
    found = page(wrapper.format("<h1>Notes</h1>" + "".join(f"<p>{line}</p>" for line in lines)), title="Notes")
    assert [block.text for block in found.blocks if block.kept] == ["Notes", *lines]


def test_a_heading_that_is_not_the_title_stays_in_the_text():
    found = page(f"<h1>Getting there</h1>{PARAGRAPHS}", title="Island Lines")
    assert (found.title, found.text) == ("Island Lines", "\n\n".join(["Getting there", *STORY]))


@pytest.mark.parametrize(
    ("text", "encoding", "declared", "served"),
    [
        ("Grüße „für“ 5 €", "cp1252", "iso-8859-1", None),
        ("Паром уходит", "koi8-r", "koi8-r", None),
        ("フェリーは七時に出ます", "shift_jis", "Shift_JIS", None),
        ("Паром уходит", "cp1251", "utf-8", "windows-1251"),
        ("Grüße", "utf-16", "iso-8859-1", None),
        ("Grüße", "utf-8", "utf-16", None),
        ("Grüße", "utf-8", "nonsense", "nonsense"),
    ],
)
def test_the_declared_charset_is_honoured(text, encoding, declared, served):
    data = f"<meta charset='{declared}'><p>{text}</p>".encode(encoding)
    assert is_html(data)
    assert segment(data, served).text == text


@pytest.mark.parametrize(
    ("title", "body", "problem"),
    [
        ("Island Lines", MENU + CONSENT + FOOTER, problems.CONSENT_WALL),
        ("Island Lines", "<p>Please accept cookies to read on.</p><button>Agree</button>", problems.CONSENT_WALL),
        ("404 Not Found", "<h1>Not Found</h1><p>Nothing lives here.</p><hr>nginx", problems.ERROR_PAGE),
        ("Page not found | Island Lines", f"{MENU}<main><p>Try the search.</p></main>{FOOTER}", problems.ERROR_PAGE),
        ("Just a moment...", "<p>Checking your browser before you go on.</p>", problems.BARRED),
        ("App", "<div id=root></div><noscript>You need to enable JavaScript.</noscript>", problems.EMPTY_SHELL),
        ("App", f"{MENU}<div id=root></div>{FOOTER}", problems.EMPTY_SHELL),
        ("", "", problems.EMPTY_SHELL),
    ],
)
def test_a_page_without_its_content_says_why_and_keeps_nothing(title, body, problem):
    found = page(body, title)
    assert found.problem == problem
    assert not any(block.kept for block in found.blocks)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Error in wind tunnels", "The walls of a tunnel bend the flow."),
        ("500 years of ferries", "The first one was rowed."),
        ("Oat cookies", "Bake the cookies for ten minutes."),
        ("Peugeot 404", "A saloon of the sixties."),
        ("Route 66: 500", "A race along the old road, held each May."),
    ],
)
def test_a_short_page_about_errors_or_cookies_is_content(title, text):
    assert page(f"<article><h1>{title}</h1><p>{text}</p></article>", title).text == text


def test_keys_are_unique_and_outlive_changes_around_the_block():
    before = page(PARAGRAPHS + PARAGRAPHS)
    after = page(f"{MENU}<div>{PARAGRAPHS}</div>")
    assert len({block.key for block in before.blocks}) == 6
    assert [block.key for block in after.blocks[1:]] == [block.key for block in before.blocks[:3]]


@pytest.mark.parametrize(
    ("head", "address"),
    [
        ("<link rel=canonical href='https://ferry.example/a'>", "https://ferry.example/a"),
        ("<meta property='og:url' content='http://ferry.example/b'>", "http://ferry.example/b"),
        ("<!-- saved from url=(0023)https://ferry.example/c -->", "https://ferry.example/c"),
        ("<link rel=canonical href='javascript:alert(1)'>", ""),
        ("<link rel=canonical href='http://[broken'>", ""),
        ("<link rel=canonical href='/a'>", ""),
    ],
)
def test_only_a_web_address_is_taken_as_the_pages_own(head, address):
    assert page(PARAGRAPHS, head=head).address == address


def test_a_deeply_nested_story_is_kept():
    assert page("<div>" * 30_000 + PARAGRAPHS).text == "\n\n".join(STORY)


@pytest.mark.parametrize("data", [b"", b"plain words", b"\x89PNG\r\n", b"<svg></svg>", b"<?xml version='1.0'?><rss>"])
def test_other_files_are_not_html(data):
    assert not is_html(data)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.binary(max_size=8) | st.sampled_from([b"<p>", b"<h1>", b"<a>", b"<li>", b"</a>", b"a b", b"&#0;"])))
def test_any_bytes_give_either_text_or_a_problem(pieces):
    found = segment(b"".join(pieces))
    assert bool(found.text) != bool(found.problem)
    assert "\0" not in found.title + found.text


def test_as_published_the_walk_alone_decides():
    html = b"<nav><a href='/'>Home</a></nav><script>track()</script><main><p>High water is at noon.</p></main>"
    assert segment(html).text == "High water is at noon."
    assert segment(html, as_published=True).text == "Home\n\nHigh water is at noon."
