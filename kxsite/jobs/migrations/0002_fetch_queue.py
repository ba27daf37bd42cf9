from typing import Any

from django.db import migrations, models

FETCHING_KINDS = ["mediaretrieval.fetch", "rdfsearch.pictures"]


def move_fetching(apps: Any, schema_editor: Any) -> None:
    """Ended jobs move too, since Retry queues the same row again."""
    apps.get_model("jobs", "Job").objects.filter(kind__in=FETCHING_KINDS).update(queue="fetch")


def move_back(apps: Any, schema_editor: Any) -> None:
    apps.get_model("jobs", "Job").objects.filter(queue="fetch").update(queue="long")


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="queue",
            field=models.CharField(
                choices=[("short", "Short"), ("long", "Long"), ("fetch", "Fetch")], default="long", max_length=10
            ),
        ),
        migrations.RunPython(move_fetching, move_back),
    ]
