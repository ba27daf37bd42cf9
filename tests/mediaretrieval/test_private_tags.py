from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from kxsite.collections.maintenance import catch_up
from mediaretrieval.engine.images.annotation import is_private
from mediaretrieval.models import Item, TagSuggestion
from mediaretrieval.services import libraries
from tests.mediaretrieval.albums import found, png, send, with_keywords


@pytest.mark.parametrize(
    "tag",
    ["geo:lat=59.91", "GEO:Lon = -3.2", "exif:serial=77", "foursquare:venue=4b", "geo:59.9,10.7", "geo:lat:59.91"]
    + ["lat=59.91", "GPS 59.91 10.75", "59.9139, 10.7522", "59.9139° N 10.7522° E"],
)
def test_machine_tags_and_coordinates_are_private(tag):
    assert is_private(tag)


@pytest.mark.parametrize(
    "tag", ["taxonomy:binomial=Parus major", "E=mc2", "16:9", "Oslo: the fjord", "long 1930s", "f/2.8"]
)
def test_words_and_taxa_are_not(tag):
    assert not is_private(tag)


def test_private_keywords_of_a_file_or_a_sheet_are_reported_and_become_no_tags(run_jobs):
    photo = with_keywords(png(1), "owl", "geo:lat=59.91")
    upload = send({"owl.png": photo, "s.csv": b"file,tags\nowl.png,nest;geo:lon=10.75"})
    run_jobs()
    upload.refresh_from_db()
    assert Item.objects.get().tags == ["owl", "nest"]
    assert upload.report[0].message.endswith("geo:lat=59.91; geo:lon=10.75")


def test_those_of_an_earlier_release_leave_the_tags_the_names_and_the_search(farm, client, run_jobs):
    farm.items.filter(description__contains="dog").update(tags=["geo:locality=Hideaway", "pet"])
    libraries.changed(farm)
    run_jobs()
    farm.items.last().suggestions.create(tag="geo:lat=1.5")
    assert len(found(client, "hideaway")) == 3
    migration = import_module("mediaretrieval.migrations.0004_remove_private_tags")
    migration.remove_private_tags(apps, SimpleNamespace(connection=connection))
    assert client.get("/api/libraries/farm/images/search?q=hideaway").status_code == 503
    assert (farm.items.first().tags, farm.items.first().cluster.machine_name) == (["pet"], "")
    assert not TagSuggestion.objects.filter(tag__startswith="geo").exists()
    catch_up()
    run_jobs()
    assert (found(client, "hideaway"), len(found(client, "pet"))) == ([], 3)
