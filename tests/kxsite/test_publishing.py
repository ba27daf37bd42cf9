"""The site's appearance, a collection's credits and cover, and what search engines and other sites are given."""

import io
import re

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from kxsite.publishing.licences import read_licence
from kxsite.publishing.palette import palette
from kxsite.publishing.sitemaps import SiteSitemap
from mediaretrieval.models import Library
from rdfsearch.models import Dataset
from tests.crawling import plant
from tests.kxsite.sites import ROOT

BY_SA = "https://creativecommons.org/licenses/by-sa/4.0/"
PROFILE = "/admin/kxsite/siteprofile/1/change/"
BASE_COLOURS = {
    name: (light, dark)
    for name, light, dark in re.findall(
        r"--([\w-]+): light-dark\((#\w+), (#\w+)\)", (ROOT / "static/kx/base.css").read_text()
    )
}


def located_photo():
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    Image.new("RGB", (2400, 1200), "green").save(file := io.BytesIO(), "JPEG", exif=exif)
    return SimpleUploadedFile("bog.jpg", file.getvalue())


def picture_at(client, url):
    picture = Image.open(io.BytesIO(client.get(url).getvalue()))
    return picture.size, dict(picture.getexif())


def contrast(*colours):
    """As WCAG 2 defines it."""

    def luminance(colour):
        digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
        levels = [level / 255 for level in bytes.fromhex(digits)]
        linear = [level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4 for level in levels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


def previews(response):
    tags = BeautifulSoup(response.text, "lxml").select("meta[property]")
    return {tag["property"].removeprefix("og:"): tag["content"] for tag in tags}


@given(st.binary(min_size=3, max_size=3))
@example(b"\xff\xff\xff")
@example(b"\xff\xff\x00")
@example(b"\x00\x00\xff")
def test_text_stays_readable_whatever_the_colour(levels):
    colours = BASE_COLOURS | palette(f"#{levels.hex()}")
    pairs = [("accent", ground) for ground in ("page", "panel", "wash", "on-accent")] + [
        ("ink", "wash"),
        ("muted", "wash"),
    ]
    assert min(contrast(colours[a][scheme], colours[b][scheme]) for a, b in pairs for scheme in (0, 1)) >= 4.5


def test_a_colour_that_is_readable_is_kept():
    assert (palette("#7a1f3d")["accent"][0], palette("#ffd700")["accent"][1]) == ("#7a1f3d", "#ffd700")


@pytest.mark.parametrize(
    ("text", "name", "is_link"),
    [
        (BY_SA, "CC BY-SA 4.0", True),
        ("http://creativecommons.org/licenses/by-nc-nd/3.0/de/deed.en", "CC BY-NC-ND 3.0 DE", True),
        (" creativecommons.org/licenses/by/4.0/legalcode ", "CC BY 4.0", True),
        ("https://creativecommons.org/publicdomain/zero/1.0/deed.fr", "CC0 1.0", True),
        ("https://www.example.org/terms", "See the terms at example.org", True),
        ("All rights reserved", "All rights reserved", False),
        ("javascript:alert(1)", "javascript:alert(1)", False),
    ],
)
def test_a_licence_goes_by_its_usual_name(text, name, is_link):
    assert (read_licence(text).name, bool(read_licence(text).url)) == (name, is_link)


def test_the_site_takes_a_name_a_logo_and_a_colour(
    curator, client, django_capture_on_commit_callbacks, django_assert_num_queries
):
    form = {"name": "Bog & Fen", "introduction": "Plants of wet places.", "colour": "#7a1f3d"}
    assert "theme.css" not in client.get("/").text
    assert "Write a colour as in" in curator.post(PROFILE, form | {"colour": "red;}"}).text
    with django_capture_on_commit_callbacks(execute=True):
        curator.post(PROFILE, form | {"new_logo": located_photo()})
        curator.post(PROFILE, form)
    assert picture_at(client, "/logo.webp") == ((320, 160), {})
    assert "--accent: light-dark(#7a1f3d," in client.get("/theme.css").text
    with django_assert_num_queries(0):
        home = client.get("/")
    assert "· Bog &amp; Fen</title>" in home.text and "<p>Plants of wet places.</p>" in home.text
    assert previews(home)["image"] == "http://testserver/logo.webp"
    with django_capture_on_commit_callbacks(execute=True):
        curator.post(PROFILE, form | {"remove_logo": "on"})
    assert client.get("/logo.webp").status_code == 404


@pytest.mark.parametrize("kind", [Dataset, Library])
def test_a_cover_and_credits_are_set_in_the_admin_or_on_the_manage_page(curator, client, kind):
    ferns = kind.objects.create(slug="ferns", title="Ferns")
    cover, change = f"/{kind.plural}/ferns/cover.webp", f"{ferns.manage_url}change"
    kept = {"title": "Ferns", "slug": "ferns", "method": "default", "threshold": 0.5}
    form = kept | {f"initial-{name}": value for name, value in kept.items()}
    form |= {"authors": "The fern group", "licence": BY_SA, "new_cover": located_photo()}
    assert (
        curator.post(f"/admin/{kind._meta.app_label}/{kind._meta.model_name}/{ferns.pk}/change/", form).status_code
        == 302
    )
    assert picture_at(curator, cover) == ((1200, 600), {})
    assert client.get(cover).status_code == 404

    ferns.set_public(True)
    footer = BeautifulSoup(client.get(ferns.get_absolute_url()).text, "lxml").select_one(".credits")
    assert (footer.dd.text, footer.a.text, footer.a["href"]) == ("The fern group", "CC BY-SA 4.0", BY_SA)
    assert cover in client.get(f"/{kind.plural}/").text and client.get(cover).status_code == 200

    about = {"action": "about", "title": "Ferns", "citation": "Ferns, second edition"}
    page = curator.post(change, about | {"new_cover": SimpleUploadedFile("notes.txt", b"words")}, follow=True).text
    assert "notes.txt cannot be used" in page and "<dd>Ferns, second edition</dd>" in page
    assert client.get(cover).status_code == 200
    # A page from before the authors were filled in leaves them alone, and a field that was emptied is saved so.
    about |= {"authors": "", "initial-authors": "", "licence": "", "initial-licence": BY_SA}
    curator.post(change, about | {"remove_cover": "on"})
    assert list(ferns.row.values_list("authors", "licence")) == [("The fern group", "")]
    assert client.get(cover).status_code == 404 and not ferns.cover_path.exists()


def test_search_engines_and_other_sites_get_what_is_public_and_no_more(
    curator, client, run_jobs, monkeypatch, settings
):
    settings.PUBLIC_URL = origin = "https://keys.example.org"
    monkeypatch.setattr(SiteSitemap, "limit", 4)
    content = plant("open", "Heron", curator.user, run_jobs, is_public=True)
    hidden, image, *_ = content.library.items.filter(kind="image")
    content.library.items.filter(pk=hidden.pk).update(published=False)
    entity = f"/datasets/open/entities/{content.entity}"

    def locations(url):
        return re.findall(f"<loc>{origin}(.*?)</loc>", client.get(url).text)

    assert f"Sitemap: {origin}/sitemap.xml" in client.get("/robots.txt").text
    listed = [url for sitemap in locations("/sitemap.xml") for url in locations(sitemap)]
    assert len(set(listed)) == 3 + 6 + 3 and entity in listed  # three front pages, six birds, two images and a page
    assert {client.get(url).status_code for url in listed} == {200}
    picture = previews(client.get(entity))["image"]
    assert picture.startswith(f"{origin}/datasets/open/pictures/")
    assert client.get(picture.removeprefix(origin)).status_code == 200
    assert previews(client.get(image.get_absolute_url()))["image"] == origin + image.preview_url
    assert previews(client.get("/datasets/open/"))["image"] == f"{origin}/datasets/open/cover.webp"
    assert previews(curator.get(hidden.get_absolute_url())) == {}

    framed = curator.get(f"/embed{entity}")
    assert "X-Frame-Options" not in framed and "frame-ancestors" not in framed["Content-Security-Policy"]
    assert not re.search("masthead|Edit this entity", framed.text) and 'href="/embed/datasets/open/"' in framed.text
    assert not curator.get("/embed/datasets/open/?q=heron").cookies
    for url in (entity, "/embed/sign-in/", "/embed/admin/", "/embed/api/datasets"):
        assert curator.get(url)["X-Frame-Options"] == "DENY"
    refused = client.post("/embed/datasets/open/identify", follow=True)
    assert 'class="notice notice-error" role="status"' in refused.text

    for collection in (content.dataset, content.library):
        collection.set_public(False)
        assert previews(curator.get(collection.get_absolute_url())) == {}
    assert [url for sitemap in locations("/sitemap.xml") for url in locations(sitemap)] == ["/"]
