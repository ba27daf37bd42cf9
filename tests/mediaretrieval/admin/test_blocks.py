from django.urls import reverse
from django.utils.html import strip_tags

from mediaretrieval.engine import baps
from mediaretrieval.models import Edit, Extraction, Item
from mediaretrieval.services.blocks import blocks_of
from mediaretrieval.services.edits.history import undo
from mediaretrieval.services.maintenance import catch_up
from tests.mediaretrieval.websites import PURR, SHELL, found_pages, send_pages


def flip(client, verb, words):
    page = Item.objects.get()
    key = next(block.key for block in blocks_of(page) if words in block.text)
    return client.post(reverse("admin:mediaretrieval_item_blocks", args=[page.pk]), {verb: key}, follow=True)


def test_flips_change_the_search_outlast_a_new_extraction_and_can_be_undone_apart(curator, run_jobs, monkeypatch):
    send_pages({"purr.html": PURR})
    run_jobs()
    flip(curator, "drop", "cheetahs")
    assert "corrected" in flip(curator, "keep", "Advertise").text
    monkeypatch.setattr(baps, "VERSION", baps.VERSION + 1)
    catch_up(Item.objects.get().library)
    run_jobs()
    assert Extraction.objects.get().version == baps.VERSION
    assert [len(found_pages(curator, words)) for words in ('"cheetahs"', '"advertise"')] == [0, 1]
    dropping = Edit.objects.last()
    assert "Lions cannot purr" in curator.get(reverse("admin:mediaretrieval_edit_change", args=[dropping.pk])).text
    history = curator.get(reverse("admin:mediaretrieval_item_history", args=[Item.objects.get().pk]), follow=True)
    assert history.context["cl"].result_count == 2
    undo(dropping, curator.user)
    run_jobs()
    assert [len(found_pages(curator, words)) for words in ('"cheetahs"', '"advertise"')] == [1, 1]


def test_keeping_a_block_rescues_a_page_whose_content_was_not_captured(curator, outsider, run_jobs):
    send_pages({"shell.html": SHELL})
    run_jobs()
    flip(outsider, "keep", "Greyhounds")
    assert not Edit.objects.exists()
    flip(curator, "keep", "Greyhounds")
    run_jobs()
    assert found_pages(outsider, "greyhound") == ["Kennel"]
    undo(Edit.objects.get(), curator.user)
    assert found_pages(outsider, "greyhound") == []


def test_only_curators_see_dropped_blocks(client, outsider, curator, run_jobs):
    send_pages({"purr.html": PURR.replace(b"Advertise", b"Signed in as Ann")})
    run_jobs()
    for query in ("", "?blocks=all", "?blocks=kept&blocks=all&page=1"):
        texts = [who.get(Item.objects.get().get_absolute_url() + query).text for who in (client, outsider, curator)]
        assert [("cheetahs" in text, "as Ann" in text) for text in texts] == [
            (True, False),
            (True, False),
            (True, bool(query)),
        ]


def test_a_block_that_is_dropped_is_quoted_by_no_search_even_before_the_next_build(client, curator, run_jobs):
    def quoting():
        urls = ["/api/libraries/web/pages/search", "/libraries/web/", "/libraries/~matches"]
        return ["cannot purr" in strip_tags(client.get(url, {"q": "cheetahs"}).text) for url in urls]

    send_pages({"purr.html": PURR})
    run_jobs()
    assert quoting() == [True] * 3
    flip(curator, "drop", "cheetahs")
    assert quoting() == [False] * 3
    run_jobs()
    assert (quoting(), found_pages(client, "purr")) == ([False] * 3, ["Why cats purr"])
