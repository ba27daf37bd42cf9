import uuid

import django.core.validators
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
            name="Library",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=80, unique=True)),
                ("title", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("is_public", models.BooleanField(default=False, verbose_name="published")),
                (
                    "method",
                    models.CharField(
                        choices=[("default", "Recommended"), ("published", "As published (WordNet only)")],
                        default="default",
                        max_length=10,
                    ),
                ),
                (
                    "threshold",
                    models.FloatField(
                        default=0.5,
                        help_text="How alike items must be to share a cluster. Higher gives more and smaller clusters.",
                        validators=[
                            django.core.validators.MinValueValidator(0.05),
                            django.core.validators.MaxValueValidator(0.95),
                        ],
                    ),
                ),
                ("key", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("revision", models.PositiveIntegerField(default=0, editable=False)),
                ("build", models.CharField(blank=True, editable=False, max_length=40)),
                ("build_revision", models.PositiveIntegerField(default=0, editable=False)),
                ("build_format", models.PositiveSmallIntegerField(default=0, editable=False)),
                (
                    "awaiting_vectors",
                    models.PositiveIntegerField(
                        default=0, editable=False, help_text="How many items the build has no pretrained vectors for."
                    ),
                ),
                (
                    "encoder_failure",
                    models.TextField(blank=True, editable=False, help_text="Why a pretrained model is missing."),
                ),
            ],
            options={
                "verbose_name_plural": "libraries",
                "ordering": ["title", "slug"],
            },
        ),
        migrations.CreateModel(
            name="Cluster",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("machine_name", models.CharField(blank=True, editable=False, max_length=200)),
                (
                    "curator_name",
                    models.CharField(
                        blank=True, help_text="Left empty, KX names it.", max_length=200, verbose_name="name"
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="merged",
                        to="mediaretrieval.cluster",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="children",
                        to="mediaretrieval.cluster",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("when", models.DateTimeField(auto_now_add=True)),
                ("summary", models.TextField()),
                (
                    "undoes",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="undone_by",
                        to="mediaretrieval.edit",
                    ),
                ),
                (
                    "who",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="edits", to="mediaretrieval.library"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "history",
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(choices=[("image", "Image")], default="image", editable=False, max_length=10),
                ),
                ("name", models.TextField(help_text="The uploaded file's base name.")),
                ("digest", models.CharField(editable=False, max_length=64)),
                ("width", models.PositiveIntegerField(default=0, editable=False)),
                ("height", models.PositiveIntegerField(default=0, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("description", models.TextField(blank=True)),
                (
                    "tags",
                    models.JSONField(
                        blank=True, default=list, help_text="As people gave them, without machine suggestions."
                    ),
                ),
                ("credit", models.TextField(blank=True)),
                ("licence", models.TextField(blank=True)),
                ("imported", models.JSONField(default=dict, editable=False)),
                ("published", models.BooleanField(default=True)),
                ("pinned", models.BooleanField(default=False, help_text="Re-clustering leaves it in its cluster.")),
                (
                    "cluster",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="items",
                        to="mediaretrieval.cluster",
                    ),
                ),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="items", to="mediaretrieval.library"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="cluster",
            name="cover",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="mediaretrieval.item",
            ),
        ),
        migrations.AddField(
            model_name="cluster",
            name="library",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="clusters", to="mediaretrieval.library"
            ),
        ),
        migrations.CreateModel(
            name="TagSuggestion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("tag", models.TextField()),
                ("score", models.FloatField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("accepted", "Accepted"), ("rejected", "Rejected")],
                        default="pending",
                        max_length=10,
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="mediaretrieval.item",
                    ),
                ),
            ],
            options={
                "verbose_name": "suggested tag",
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("before", models.JSONField(help_text="The fields that changed, by name.")),
                ("after", models.JSONField()),
                (
                    "cluster",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mediaretrieval.cluster",
                    ),
                ),
                (
                    "edit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="changes", to="mediaretrieval.edit"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mediaretrieval.item",
                    ),
                ),
                (
                    "suggestion",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mediaretrieval.tagsuggestion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.UUIDField(default=uuid.uuid4, editable=False)),
                (
                    "files",
                    models.JSONField(default=list, help_text="Each file's name and digest, and what was typed for it."),
                ),
                ("for_all", models.JSONField(default=dict, help_text="What was typed for all of the files.")),
                ("publish", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("is_read", models.BooleanField(default=False)),
                ("added", models.PositiveIntegerField(default=0)),
                ("updated", models.PositiveIntegerField(default=0)),
                ("unchanged", models.PositiveIntegerField(default=0)),
                ("notes", models.JSONField(default=list)),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="mediaretrieval.library"
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["library", "published", "cluster"], name="mediaretrie_library_a5d062_idx"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("library", "digest"), name="same_bytes_are_one_item"),
        ),
        migrations.AddIndex(
            model_name="tagsuggestion",
            index=models.Index(fields=["state", "-score"], name="mediaretrie_state_b2d6dd_idx"),
        ),
        migrations.AddConstraint(
            model_name="tagsuggestion",
            constraint=models.UniqueConstraint(fields=("item", "tag"), name="a_tag_is_suggested_once"),
        ),
    ]
