from typing import Any

from django.db import migrations


def link_duplicates(apps: Any, schema_editor: Any) -> None:
    """Only its message said which page an address led to."""
    items = apps.get_model("mediaretrieval", "Item").objects.using(schema_editor.connection.alias)
    if not (duplicates := list(items.filter(status="duplicate").values_list("pk", "library", "problem"))):
        return
    pages = items.filter(kind="page").exclude(digest="").order_by("-pk").values_list("pk", "library", "name")
    by_message = {(library, f"it is the same page as {name}"): pk for pk, library, name in pages}
    for pk, library, problem in duplicates:
        if first := by_message.get((library, problem)):
            items.filter(pk=pk).update(duplicate_of=first)
        else:
            items.filter(pk=pk).update(status="failed", problem="it led to a page that has since been deleted")


class Migration(migrations.Migration):
    dependencies = [("mediaretrieval", "0006_fingerprints_and_outcomes")]

    operations = [migrations.RunPython(link_duplicates, migrations.RunPython.noop)]
