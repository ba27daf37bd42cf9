import pytest
from django.db import connection

from mediaretrieval.models import TagSuggestion
from mediaretrieval.services.edits import tags
from mediaretrieval.services.edits.history import undo
from tests.mediaretrieval.services.edits.rows import library_of


def database_steps(who, size):
    library, steps = library_of(*[["cow"]] * size), []
    TagSuggestion.objects.bulk_create(TagSuggestion(item=item, tag="cow") for item in library.items.all())
    connection.connection.set_progress_handler(lambda: steps.append(1), 100)
    try:
        undo(tags.accept(library, who, TagSuggestion.objects.all()), who)
        tags.reject(library, who, TagSuggestion.objects.all())
        undo(tags.rename_tags(library, who, ["cow"], "cattle"), who)
    finally:
        connection.connection.set_progress_handler(None, 0)
    library.delete()
    return len(steps)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts the steps of SQLite's virtual machine")
def test_bulk_edits_cost_in_proportion_to_their_rows(who):
    assert database_steps(who, 400) < 5 * database_steps(who, 100)
