"""An entity with thousands of values. A page puts only so many into words; a download has them all."""

import pytest
from django.urls import reverse

from rdfsearch.engine.graph.labels import Labels
from rdfsearch.engine.ranking.contrast import contrast
from rdfsearch.services.builds import INDEX
from tests.rdfsearch.graphs import BIRDS, index_of, new_dataset


def crowded(count):
    numbers = [f"{number:05}" for number in range(count)]
    values = {":keyword": '"word {}"', "skos:altLabel": '"name {}"', ":count": "1{}", ":link": '"http://a.example/{}"'}
    return BIRDS + "".join(f":heron {key} {', '.join(map(form.format, numbers))} ." for key, form in values.items())


@pytest.mark.parametrize("language", ["en", "fr"])
def test_more_values_bring_no_more_naming_and_no_longer_pages(client, run_jobs, monkeypatch, language):
    names, name, costs = [], Labels.name, []
    monkeypatch.setattr(Labels, "name", lambda *arguments: names.append(1) or name(*arguments))
    monkeypatch.setattr("rdfsearch.tasks.build._queue_later_stages", lambda *_: None)
    for count in (1600, 3200):
        dataset = new_dataset(crowded(count), slug=f"birds-{count}")
        run_jobs()
        dataset.refresh_from_db()
        index = INDEX.load(dataset)
        heron, wren = (index.entity_key(index.texts.called(bird)[0]) for bird in ("Grey heron", "Wren"))
        entity = reverse("datasets:entity", args=[dataset.slug, heron])
        names.clear()
        urls = entity, reverse("datasets:side_by_side", args=[dataset.slug], query={"e": [heron, wren]})
        page, compared = (client.get(url, headers={"Accept-Language": language}).text for url in urls)
        costs.append((len(names), len(page)))
        assert "Word 00059" in page and "Word 00060" not in page
        assert f"and {count - 500:,} more, too many to compare" in compared
    assert costs[0] == costs[1]
    table = client.get(reverse("datasets:export_entity", args=[dataset.slug, heron, "csv"])).getvalue().decode()
    assert (table.count("word 0"), table.count("name 0")) == (3200, 3200)


def test_a_value_late_in_one_entity_is_still_known_to_be_shared():
    index = index_of(crowded(700) + ':wren :keyword "word 00699", "tiny" .')
    found = contrast(index, [index.texts.called(bird)[0] for bird in ("Grey heron", "Wren")])
    heron, wren = next(row.cells for row in found.differing if row.label == "Keyword")
    assert (heron.shared, len(heron.distinct), heron.unread) == (["Word 00699"], 500, 199)
    assert (wren.shared, wren.distinct, wren.unread) == (["Word 00699"], ["Tiny"], 0)
