import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mediaretrieval.engine.baps.layout import Layout
from mediaretrieval.engine.baps.markup import MAX_DEPTH
from mediaretrieval.engine.baps.walk import walk

TAGS = "div p ul li table tr td h1 h2 span a b pre noscript section my-card form body html".split()
soup = st.lists(st.sampled_from([*(f"<{t}>" for t in TAGS), *(f"</{t}>" for t in TAGS), "<br>", *["word"] * 20]))


def texts(markup):
    return [passage.text for passage in walk(markup).passages]


def test_an_only_child_is_wrapped_by_its_node_and_text_among_blocks_is_not():
    outline = walk("<div>Loose <b>text</b><p>Alone</p><p></p></div>")
    assert [(each.text, each.wrappers) for each in outline.passages] == [("Loose text", []), ("Alone", [("p", {})])]
    assert [(container.start, container.stop) for container in outline.containers] == [(0, 2)]


def test_headings_paragraphs_lists_and_tables_are_separate():
    outline = walk(
        "<h2>Counts</h2><p>In <i>salt</i> H<sub>2</sub>O<ul><li>Teal<li><p>Wigeon</ul>"
        "<table><tr><th>Bird<th>Seen<tr><td>Teal<td>12</table>"
    )
    assert [(passage.kind, passage.text) for passage in outline.passages] == [
        ("heading", "Counts"),
        ("paragraph", "In salt H2O"),
        ("list", "Teal\nWigeon"),
        ("table", "Bird | Seen\nTeal | 12"),
    ]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>a<script>x</script><style>y</style><svg><title>z</title></svg><!-- c -->b", ["ab"]),
        ("<p>one<br>two<br> <br>three", ["one\ntwo", "three"]),
        ("<pre>if a:\n    b</pre>", ["if a:\n    b"]),
        ("<a href=a>Home</a><a href=b>Shop</a>", ["Home Shop"]),
        ("<p>Seen <time-ago>today</time-ago> at dawn", ["Seen today at dawn"]),
        ("<p>sand&shy;piper&nbsp;&amp; knot", ["sandpiper & knot"]),
        ("<head><noscript><p>Inside</p></noscript></head>", ["Inside"]),
        ("<html><body>Before</body></html><p>After", ["Before", "After"]),
        ("", []),
    ],
)
def test_text_is_read_as_a_browser_shows_it(markup, expected):
    assert texts(markup) == expected


@pytest.mark.parametrize("tag", ["<div>", "<span>", "<ul><li>", "<table><tr><td>"])
def test_deep_nesting_loses_no_text(tag):
    found = " ".join(texts("".join(f"{tag}w{number} " for number in range(20 * MAX_DEPTH)) + "<p>end"))
    assert found.replace("|", "").split() == [*(f"w{number}" for number in range(20 * MAX_DEPTH)), "end"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(soup)
def test_any_tag_soup_keeps_its_words_and_nests_its_containers(pieces):
    outline = walk("first" + "".join(pieces))
    assert sum(passage.text.count("word") for passage in outline.passages) == pieces.count("word")
    layout = Layout(outline)
    for place, ancestors in enumerate(layout.ancestors):
        around = [number for number, held in enumerate(outline.containers) if held.start <= place < held.stop]
        assert [number for number in ancestors if number < len(outline.containers)] == around[: len(ancestors)]
