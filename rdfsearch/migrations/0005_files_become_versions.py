from typing import Any

from django.db import migrations


def group_versions(apps: Any, schema_editor: Any) -> None:
    """A file and those that it replaced become one source, with the newest one's column choices."""
    alias, Source = schema_editor.connection.alias, apps.get_model("rdfsearch", "Source")
    files = apps.get_model("rdfsearch", "SourceFile").objects.using(alias).in_bulk()
    sources = {}
    for file in files.values():
        newest, seen = file, set()
        while newest.state == "replaced" and newest.replaced_by_id and newest.pk not in seen:
            seen.add(newest.pk)
            newest = files[newest.replaced_by_id]
        choices, file.previews = newest.table_choices.get("wishes", {}), file.table_choices.get("previews", [])
        if newest.pk not in sources:
            sources[newest.pk] = Source.objects.using(alias).create(
                dataset_id=newest.dataset_id, name=newest.name, choices=choices
            )
        file.source, file.is_format_1 = sources[newest.pk], file is newest and bool(file.previews)
    for file in files.values():
        if file.replaces_namesakes and file.statement_count is None and not file.previews:  # its job has yet to run
            file.source, file.state, file.intent, file.choices = None, "pending", "replace", file.source.choices
        file.save()
    Source.objects.using(alias).filter(files=None).delete()


class Migration(migrations.Migration):
    dependencies = [("rdfsearch", "0004_sources")]

    operations = [migrations.RunPython(group_versions)]
