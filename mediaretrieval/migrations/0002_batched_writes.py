import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mediaretrieval", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="library",
            name="is_deleted",
            field=models.BooleanField(default=False, editable=False, help_text="Its rows are still being purged."),
        ),
        migrations.CreateModel(
            name="Deletion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deletions",
                        to="mediaretrieval.library",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DeletedItem",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="deleted",
                        serialize=False,
                        to="mediaretrieval.item",
                    ),
                ),
                (
                    "deletion",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="items", to="mediaretrieval.deletion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PendingBatch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("column", models.CharField(help_text="Of Change, for the kind of row.", max_length=20)),
                ("fields", models.TextField(help_text="Those that it changes, with spaces between.")),
                ("steps", models.TextField(help_text="JSON, encoded before the write lock is taken.")),
                (
                    "edit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="mediaretrieval.edit"
                    ),
                ),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="mediaretrieval.library"
                    ),
                ),
            ],
        ),
    ]
