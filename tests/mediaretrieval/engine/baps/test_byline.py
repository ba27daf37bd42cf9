import json

import pytest

from mediaretrieval.engine.baps import segment


def meta(**contents):
    return "".join(f'<meta name="{name.replace("__", ":")}" content="{text}">' for name, text in contents.items())


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


GRAPH = [
    {"@type": "Comment", "author": "A reader", "datePublished": "2020-01-01"},
    {"@type": "Article", "author": {"@id": "#desk"}, "datePublished": "2019-11-19T08:00:00Z"},
    {"@type": "Person", "@id": "#desk", "name": "Tide &amp; Time"},
]


@pytest.mark.parametrize(
    ("head", "author", "date"),
    [
        (meta(Author="By  Harbour Desk", article__published_time="2019-11-19T08:00Z"), "Harbour Desk", "2019-11-19"),
        (meta(article__author="https://social.test/desk", date="soon"), "", ""),
        (meta(author="desk@harbour.test", citation_date="2001"), "", "2001"),
        (meta(author="The site") + json_ld({"author": [{"name": "North"}, "South"]}), "North, South", ""),
        (json_ld({"@graph": GRAPH}), "Tide & Time", "2019-11-19"),
        (json_ld([{"comment": {"author": "A reader"}, "author": 7, "datePublished": [], "@id": {}}]), "", ""),
        ('<script type="application/ld+json">{"author":</script>' + meta(author="Desk"), "Desk", ""),
    ],
)
def test_a_page_has_the_author_and_date_that_it_states(head, author, date):
    page = segment(f"<html><head>{head}</head><body><p>High water is at noon.</p>".encode())
    assert (page.author, page.date, page.text) == (author, date, "High water is at noon.")
