import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mediaretrieval", "0005_redacted_pages"),
    ]

    operations = [
        migrations.AddField(
            model_name="item",
            name="duplicate_of",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="mediaretrieval.item",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="held_for",
            field=models.TextField(blank=True, editable=False, help_text="The unpublished page that it seemed to be."),
        ),
        migrations.CreateModel(
            name="Outcome",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "entry",
                    models.CharField(help_text="A picture's digest, or a page's place in the upload.", max_length=64),
                ),
                (
                    "result",
                    models.CharField(
                        choices=[("added", "Added"), ("updated", "Updated"), ("unchanged", "Unchanged")], max_length=10
                    ),
                ),
                ("notes", models.JSONField(default=list)),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="outcomes", to="mediaretrieval.upload"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Fingerprint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.CharField(max_length=64)),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mediaretrieval.item",
                    ),
                ),
                (
                    "library",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mediaretrieval.library",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["library", "value"], name="mediaretrie_library_2b263b_idx")],
                "constraints": [models.UniqueConstraint(fields=("item", "value"), name="a_fingerprint_is_taken_once")],
            },
        ),
    ]
