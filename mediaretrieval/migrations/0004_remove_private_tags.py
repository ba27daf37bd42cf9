from typing import Any

from django.db import migrations, models

from mediaretrieval.engine.images.annotation import is_private


def remove_private_tags(apps: Any, schema_editor: Any) -> None:
    """Also from what the machine made of them. Each item's `imported` and its original still have them."""
    libraries, clusters, items, suggestions = (
        apps.get_model("mediaretrieval", name).objects.using(schema_editor.connection.alias)
        for name in ("Library", "Cluster", "Item", "TagSuggestion")
    )
    rows = items.values_list("pk", "library", "named_cluster", "tags").iterator()
    tagged = [row for row in rows if any(map(is_private, row[-1]))]
    for pk, _, _, tags in tagged:
        items.filter(pk=pk).update(tags=[tag for tag in tags if not is_private(tag)])
    for cluster in {row[2] for row in tagged}:
        clusters.filter(pk=cluster).update(machine_name="")
    # A build of no known format is not searched, and is made again when the site starts.
    libraries.filter(pk__in={row[1] for row in tagged}).update(revision=models.F("revision") + 1, build_format=0)
    for tag in filter(is_private, set(suggestions.filter(state="pending").values_list("tag", flat=True))):
        suggestions.filter(state="pending", tag=tag).delete()


class Migration(migrations.Migration):
    dependencies = [("mediaretrieval", "0003_cluster_cores")]

    operations = [migrations.RunPython(remove_private_tags, migrations.RunPython.noop)]
