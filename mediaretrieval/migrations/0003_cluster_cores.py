from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def record_cores(apps: Any, schema_editor: Any) -> None:
    """The members that they have now are all that is known."""
    Cluster, ClusterCore = (apps.get_model("mediaretrieval", name) for name in ("Cluster", "ClusterCore"))
    curated = Cluster.objects.using(schema_editor.connection.alias).filter(
        ~models.Q(curator_name="") | models.Q(merged__isnull=False)
    )
    ClusterCore.objects.using(schema_editor.connection.alias).bulk_create(
        ClusterCore(cluster=cluster, items=list(cluster.items.values_list("pk", flat=True)))
        for cluster in curated.distinct()
    )


class Migration(migrations.Migration):
    dependencies = [
        ("mediaretrieval", "0002_batched_writes"),
    ]

    operations = [
        migrations.CreateModel(
            name="ClusterCore",
            fields=[
                (
                    "cluster",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="core",
                        serialize=False,
                        to="mediaretrieval.cluster",
                    ),
                ),
                (
                    "items",
                    models.JSONField(
                        help_text="Their ids. They lie apart because a cluster is read with each of its items."
                    ),
                ),
            ],
        ),
        migrations.RunPython(record_cores, migrations.RunPython.noop),
    ]
