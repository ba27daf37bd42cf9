"""More searches by photo at once than the server has threads to spare."""

from contextlib import ExitStack

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from kxsite.engine.formats import images
from kxsite.web import gateway
from tests.mediaretrieval.albums import png

BUSY = "KX is busy with other photos. Try again in a moment."


def test_photo_searches_beyond_the_limit_are_told_so_and_other_searches_go_on(dataset, farm, client):
    def send(url, content=None):
        return client.post(url, {"photo": SimpleUploadedFile("photo.png", content or png(1))}, follow=True)

    calls = ["/api/datasets/birds/identify", reverse("api:search_by_photo", args=["farm"])]
    pages = [reverse("datasets:identify", args=["birds"]), farm.get_absolute_url()]
    assert images.MAX_PHOTO_SEARCHES <= gateway.THREADS / 2
    with ExitStack() as others:
        for _ in range(images.MAX_PHOTO_SEARCHES):
            others.enter_context(images.query_photo(png(2)))
        for reply in map(send, calls):
            assert (reply.status_code, reply["Retry-After"], reply.json()) == (503, "3", {"detail": BUSY})
        assert [BUSY in send(page).text for page in pages] == [True, True]
        assert "Tawny owl" in client.get("/datasets/birds/?q=brown", follow=True).text

    # A photo that cannot be read gives its place back too.
    assert {send(calls[0], b"no photo").status_code for _ in range(images.MAX_PHOTO_SEARCHES + 1)} == {422}
