import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rdfsearch", "0003_dataset_health"),
    ]

    operations = [
        migrations.AddField(
            model_name="override",
            name="anchors",
            field=models.JSONField(
                default=dict, help_text="By which its blank nodes are found after they have changed."
            ),
        ),
        migrations.AddField(
            model_name="override",
            name="base",
            field=models.JSONField(
                help_text="The files' values for its subject and predicate when it was edited.", null=True
            ),
        ),
        migrations.AddField(
            model_name="override",
            name="conflict",
            field=models.CharField(blank=True, help_text="Why an added statement is not applied.", max_length=10),
        ),
        migrations.AddField(
            model_name="override",
            name="file_values",
            field=models.JSONField(default=list, help_text="What the files say instead."),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="choices",
            field=models.JSONField(blank=True, default=dict, help_text="For its source, once it is in use."),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="intent",
            field=models.CharField(
                blank=True,
                choices=[
                    ("ask", "Ask"),
                    ("ask if alike", "Ask If Alike"),
                    ("replace", "Replace"),
                    ("separate", "Separate"),
                ],
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="is_format_1",
            field=models.BooleanField(default=False, help_text="Its source's memory is still to be made from it."),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="previews",
            field=models.JSONField(blank=True, default=list, help_text="How its tables were read."),
        ),
        migrations.AlterField(
            model_name="edit",
            name="changes",
            field=models.JSONField(
                help_text="An override's digest → its states before and after, and any earlier base."
            ),
        ),
        migrations.AlterField(
            model_name="override",
            name="in_files",
            field=models.BooleanField(help_text="Whether the live build's files state it."),
        ),
        migrations.AlterField(
            model_name="override",
            name="state",
            field=models.CharField(
                choices=[("added", "Added"), ("retracted", "Retracted"), ("undone", "Undone"), ("held", "Held")],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="sourcefile",
            name="dataset",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="files", to="rdfsearch.dataset"
            ),
        ),
        migrations.AlterField(
            model_name="sourcefile",
            name="state",
            field=models.CharField(
                choices=[
                    ("in use", "In Use"),
                    ("unpublished", "Unpublished"),
                    ("replaced", "Replaced"),
                    ("pending", "Pending"),
                ],
                default="in use",
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "stamp",
                    models.CharField(help_text="Of the revision and the files that were compared.", max_length=32),
                ),
                ("changes", models.JSONField()),
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="rdfsearch.dataset"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField(help_text="Of its latest version.")),
                ("choices", models.JSONField(default=dict, help_text="How a curator wants its tables read.")),
                (
                    "memory",
                    models.BinaryField(default=b"", help_text="The identities of its tables' rows and columns."),
                ),
                ("signature", models.JSONField(default=dict, help_text="Hashes by which a new version is recognised.")),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sources", to="rdfsearch.dataset"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="source",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="files", to="rdfsearch.source"
            ),
        ),
        migrations.AddConstraint(
            model_name="sourcefile",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "in use")), fields=("source",), name="one_version_in_use"
            ),
        ),
    ]
