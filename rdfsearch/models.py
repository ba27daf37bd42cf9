from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse

from kxsite.files.report import Note
from rdfsearch import transfer


class Dataset(models.Model):
    slug = models.SlugField(unique=True, max_length=80)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    is_public = models.BooleanField("published", default=False)
    wanted_class = models.TextField(blank=True, help_text="An IRI, * for everything, or empty to have one proposed.")
    key = models.UUIDField(default=uuid4, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    # Every change to the truth raises the revision. The build is the pointer that searches follow.
    revision = models.PositiveIntegerField(default=0, editable=False)
    withdrawal_revision = models.PositiveIntegerField(default=0, editable=False)
    build = models.CharField(max_length=40, blank=True, editable=False)
    build_revision = models.PositiveIntegerField(default=0, editable=False)
    build_format = models.PositiveSmallIntegerField(default=0, editable=False)
    entity_count = models.PositiveIntegerField(default=0, editable=False)
    statement_count = models.PositiveBigIntegerField(default=0, editable=False)

    # The networks trained on that build. An empty name for a model is Auto; null is no earlier choice.
    repertoire = models.CharField(max_length=40, blank=True, editable=False)
    meanings = models.CharField(max_length=40, blank=True, editable=False)
    wanted_model = models.CharField(max_length=20, blank=True, editable=False)
    previous_model = models.CharField(max_length=20, null=True, editable=False)  # noqa: DJ001

    # The model pre-trained on this dataset, which outlives its builds, and the GRU that re-ranks the live build.
    pretrained = models.CharField(max_length=40, blank=True, editable=False)
    pretrained_format = models.PositiveSmallIntegerField(default=0, editable=False)
    transfer_source = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="borrowers")
    reranker = models.CharField(max_length=40, blank=True, editable=False)

    class Meta:
        ordering = ["title", "slug"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("datasets:search", args=[self.slug])

    @property
    def folder(self) -> Path:
        return settings.DATA_DIR / "datasets" / self.key.hex

    @property
    def repertoires_folder(self) -> Path:
        """Inside the build, because a network knows entities and features by that build's numbers."""
        return self.folder / "builds" / self.build / "repertoires"

    @property
    def rerankers_folder(self) -> Path:
        """Inside the build, for the same reason."""
        return self.folder / "builds" / self.build / f"rerankers-{transfer.FORMAT}"

    @property
    def pretrained_folder(self) -> Path:
        return self.folder / "pretrained"

    @property
    def meanings_folder(self) -> Path:
        return self.folder / "builds" / self.build / "meanings"

    @property
    def job_subject(self) -> str:
        return f"dataset:{self.key.hex}"

    @property
    def build_holds_withdrawn_data(self) -> bool:
        return self.build_revision < self.withdrawal_revision


class SourceFile(models.Model):
    """An uploaded original. An archive is one source."""

    class State(models.TextChoices):
        IN_USE = "in use"
        UNPUBLISHED = "unpublished"
        REPLACED = "replaced"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="sources")
    name = models.TextField()
    digest = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    base = models.TextField("base IRI", blank=True)
    state = models.CharField(max_length=12, choices=State, default=State.IN_USE)
    # Files of the same name give way only once this one has proved readable.
    replaces_namesakes = models.BooleanField(default=False)
    replaced_by = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    statement_count = models.PositiveBigIntegerField(null=True, blank=True, help_text="Empty until it has been read.")
    notes = models.JSONField(default=list, blank=True)
    uploaded_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["dataset", "digest"], name="same_bytes_are_one_source")]

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return self.dataset.folder / "originals" / self.digest

    @property
    def report(self) -> list[Note]:
        return [Note(**note) for note in self.notes]


class Evaluation(models.Model):
    """The last comparison of a dataset's models by one protocol."""

    class Protocol(models.TextChoices):
        USER = "user", "on descriptions"
        PAPER = "paper", "as in the paper"

    RERANKING, TRANSFER = "reranking", "transfer"
    GRU_PROTOCOLS = [(RERANKING, "with and without the GRU"), (TRANSFER, "the GRU and its baselines")]

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="evaluations")
    protocol = models.CharField(max_length=10, choices=[*Protocol.choices, *GRU_PROTOCOLS])
    revision = models.PositiveIntegerField(help_text="Of the build that was tested.")
    report = models.JSONField()
    plots = models.JSONField(help_text="SVG, by name.")
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "protocol"], name="one_evaluation_a_protocol")]

    def __str__(self) -> str:
        return f"{self.dataset}, {self.get_protocol_display()}"


class Judgment(models.Model):
    """That an entity is, or is not, an answer to a query. It names both as text, so it outlives every build."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="judgments")
    query = models.TextField()
    iri = models.TextField("IRI")
    name = models.TextField("entity", help_text="Its name when it was judged.")
    pair = models.CharField(max_length=32, help_text="A digest of query and IRI, which may be too long to index.")
    is_right = models.BooleanField("verdict", choices=[(True, "Right"), (False, "Wrong")])
    is_accepted = models.BooleanField("review", choices=[(False, "Waiting"), (True, "Accepted")], default=False)
    clicks = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField("first given", auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["dataset", "is_accepted"])]
        constraints = [
            models.UniqueConstraint(fields=["dataset", "pair", "is_right"], name="same_clicks_are_one_judgment"),
            models.UniqueConstraint(
                fields=["dataset", "pair"], condition=models.Q(is_accepted=True), name="one_verdict_is_accepted"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.name} is {self.get_is_right_display().lower()} for “{self.query[:80]}”"
