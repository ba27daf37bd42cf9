import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Dataset",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=80, unique=True)),
                ("title", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("is_public", models.BooleanField(default=False, verbose_name="published")),
                (
                    "wanted_class",
                    models.TextField(blank=True, help_text="An IRI, * for everything, or empty to have one proposed."),
                ),
                ("key", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("revision", models.PositiveIntegerField(default=0, editable=False)),
                ("withdrawal_revision", models.PositiveIntegerField(default=0, editable=False)),
                ("build", models.CharField(blank=True, editable=False, max_length=40)),
                ("build_revision", models.PositiveIntegerField(default=0, editable=False)),
                ("build_format", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("entity_count", models.PositiveIntegerField(default=0, editable=False)),
                ("statement_count", models.PositiveBigIntegerField(default=0, editable=False)),
                ("repertoire", models.CharField(blank=True, editable=False, max_length=40)),
                ("meanings", models.CharField(blank=True, editable=False, max_length=40)),
                ("wanted_model", models.CharField(blank=True, editable=False, max_length=20)),
                ("previous_model", models.CharField(editable=False, max_length=20, null=True)),
                ("pretrained", models.CharField(blank=True, editable=False, max_length=40)),
                ("pretrained_format", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("reranker", models.CharField(blank=True, editable=False, max_length=40)),
                (
                    "transfer_source",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="borrowers",
                        to="rdfsearch.dataset",
                    ),
                ),
            ],
            options={
                "ordering": ["title", "slug"],
            },
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("when", models.DateTimeField(auto_now_add=True)),
                ("summary", models.TextField(verbose_name="what")),
                (
                    "about",
                    models.CharField(blank=True, help_text="The key of the entity that it changed.", max_length=16),
                ),
                ("revision", models.PositiveIntegerField(help_text="That it gave the dataset.")),
                ("changes", models.JSONField(help_text="An override's digest → its state before and after.")),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="edits", to="rdfsearch.dataset"
                    ),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="undone_by",
                        to="rdfsearch.edit",
                    ),
                ),
                (
                    "who",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="dataset_edits",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "history entry",
                "verbose_name_plural": "history entries",
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Evaluation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "protocol",
                    models.CharField(
                        choices=[
                            ("user", "on descriptions"),
                            ("paper", "as in the paper"),
                            ("reranking", "with and without the GRU"),
                            ("transfer", "the GRU and its baselines"),
                        ],
                        max_length=10,
                    ),
                ),
                ("revision", models.PositiveIntegerField(help_text="Of the build that was tested.")),
                ("report", models.JSONField()),
                ("plots", models.JSONField(help_text="SVG, by name.")),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="evaluations", to="rdfsearch.dataset"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("dataset", "protocol"), name="one_evaluation_a_protocol")
                ],
            },
        ),
        migrations.CreateModel(
            name="Judgment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("query", models.TextField()),
                ("iri", models.TextField(verbose_name="IRI")),
                ("name", models.TextField(help_text="Its name when it was judged.", verbose_name="entity")),
                (
                    "pair",
                    models.CharField(
                        help_text="A digest of query and IRI, which may be too long to index.", max_length=32
                    ),
                ),
                ("is_right", models.BooleanField(choices=[(True, "Right"), (False, "Wrong")], verbose_name="verdict")),
                (
                    "is_accepted",
                    models.BooleanField(
                        choices=[(False, "Waiting"), (True, "Accepted")], default=False, verbose_name="review"
                    ),
                ),
                ("clicks", models.PositiveBigIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="first given")),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="judgments", to="rdfsearch.dataset"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["dataset", "is_accepted"], name="rdfsearch_j_dataset_9ab076_idx")],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("dataset", "pair", "is_right"), name="same_clicks_are_one_judgment"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("is_accepted", True)),
                        fields=("dataset", "pair"),
                        name="one_verdict_is_accepted",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Mistake",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("about", models.CharField(help_text="The entity's key.", max_length=16)),
                ("name", models.TextField(help_text="Its name when the mistake was reported.", verbose_name="entity")),
                ("message", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("resolved", "Resolved"), ("dismissed", "Dismissed")],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="reported")),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="mistakes", to="rdfsearch.dataset"
                    ),
                ),
            ],
            options={
                "verbose_name": "reported mistake",
                "indexes": [models.Index(fields=["dataset", "state"], name="rdfsearch_m_dataset_306622_idx")],
            },
        ),
        migrations.CreateModel(
            name="Override",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "digest",
                    models.CharField(help_text="Of the statement, which may be too long to index.", max_length=32),
                ),
                ("about", models.CharField(help_text="The subject's key.", max_length=16)),
                ("subject", models.TextField()),
                ("predicate", models.TextField()),
                ("value", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[("added", "Added"), ("retracted", "Retracted"), ("undone", "Undone")], max_length=10
                    ),
                ),
                ("in_files", models.BooleanField(help_text="Whether the files stated it when it was first edited.")),
                ("revision", models.PositiveIntegerField(help_text="Of the dataset, when the state last changed.")),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="overrides", to="rdfsearch.dataset"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["dataset", "about"], name="rdfsearch_o_dataset_583da1_idx")],
                "constraints": [models.UniqueConstraint(fields=("dataset", "digest"), name="one_override_a_statement")],
            },
        ),
        migrations.CreateModel(
            name="SourceFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("size", models.PositiveBigIntegerField()),
                ("base", models.TextField(blank=True, verbose_name="base IRI")),
                (
                    "state",
                    models.CharField(
                        choices=[("in use", "In Use"), ("unpublished", "Unpublished"), ("replaced", "Replaced")],
                        default="in use",
                        max_length=12,
                    ),
                ),
                ("replaces_namesakes", models.BooleanField(default=False)),
                (
                    "statement_count",
                    models.PositiveBigIntegerField(blank=True, help_text="Empty until it has been read.", null=True),
                ),
                ("notes", models.JSONField(blank=True, default=list)),
                (
                    "table_choices",
                    models.JSONField(blank=True, default=dict, help_text="How a curator wants its columns read."),
                ),
                ("uploaded_at", models.DateTimeField(auto_now_add=True)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sources", to="rdfsearch.dataset"
                    ),
                ),
                (
                    "replaced_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="rdfsearch.sourcefile",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("dataset", "digest"), name="same_bytes_are_one_source")
                ],
            },
        ),
    ]
