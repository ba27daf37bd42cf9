from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from kxsite.collections.models import Collection, HistoryEntry
from kxsite.engine.formats.report import Note


class Dataset(Collection):
    plural = "datasets"

    wanted_class = models.TextField(blank=True, help_text="An IRI, * for everything, or empty to have one proposed.")

    # Visitors are not shown a build from before this revision.
    withdrawal_revision = models.PositiveIntegerField(default=0, editable=False)
    entity_count = models.PositiveIntegerField(default=0, editable=False)
    statement_count = models.PositiveBigIntegerField(default=0, editable=False)

    # The later stages of the live build. An empty name for a model is Auto; null is no earlier choice.
    model_set = models.CharField(max_length=40, blank=True, editable=False)
    embeddings = models.CharField(max_length=40, blank=True, editable=False)
    health = models.CharField(max_length=40, blank=True, editable=False)
    wanted_model = models.CharField(max_length=20, blank=True, editable=False)
    previous_model = models.CharField(max_length=20, null=True, editable=False)  # noqa: DJ001

    # The model pre-trained on this dataset, which outlives its builds, and the GRU that re-ranks the live build.
    pretrained = models.CharField(max_length=40, blank=True, editable=False)
    pretrained_format = models.PositiveSmallIntegerField(default=0, editable=False)
    transfer_source = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="borrowers")
    reranker = models.CharField(max_length=40, blank=True, editable=False)

    def editor_url(self, entity_key: str) -> str:
        return reverse("admin:rdfsearch_dataset_entity", args=[self.pk, entity_key])

    @property
    def waiting_mistakes(self) -> models.QuerySet["Mistake"]:
        return self.mistakes.filter(state=Mistake.State.WAITING)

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
    table_choices = models.JSONField(default=dict, blank=True, help_text="How a curator wants its columns read.")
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


class Override(models.Model):
    """A statement that curators have added or retracted. It names its terms as text, so it outlives every import."""

    class State(models.TextChoices):
        ADDED = "added"
        RETRACTED = "retracted"
        UNDONE = "undone"  # the files decide again

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="overrides")
    digest = models.CharField(max_length=32, help_text="Of the statement, which may be too long to index.")
    about = models.CharField(max_length=16, help_text="The subject's key.")
    subject = models.TextField()
    predicate = models.TextField()
    value = models.TextField()
    state = models.CharField(max_length=10, choices=State)
    in_files = models.BooleanField(help_text="Whether the files stated it when it was first edited.")
    revision = models.PositiveIntegerField(help_text="Of the dataset, when the state last changed.")

    class Meta:
        indexes = [models.Index(fields=["dataset", "about"])]
        constraints = [models.UniqueConstraint(fields=["dataset", "digest"], name="one_override_a_statement")]

    def __str__(self) -> str:
        return f"{self.state}: {' '.join(self.statement)}"

    @property
    def statement(self) -> tuple[str, str, str]:
        return self.subject, self.predicate, self.value

    @property
    def holds(self) -> bool:
        return self.in_files if self.state == self.State.UNDONE else self.state == self.State.ADDED


class Edit(HistoryEntry):
    """One step in a dataset's history."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="edits")
    who = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="dataset_edits")
    summary = models.TextField("what")
    about = models.CharField(max_length=16, blank=True, help_text="The key of the entity that it changed.")
    revision = models.PositiveIntegerField(help_text="That it gave the dataset.")
    changes = models.JSONField(help_text="An override's digest → its state before and after.")
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")

    class Meta:
        ordering = ["-pk"]
        verbose_name = "history entry"
        verbose_name_plural = "history entries"

    @property
    def collection(self) -> Dataset:
        return self.dataset


class Mistake(models.Model):
    """What a visitor says is wrong with an entity. It changes nothing by itself."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RESOLVED = "resolved"
        DISMISSED = "dismissed"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="mistakes")
    about = models.CharField(max_length=16, help_text="The entity's key.")
    name = models.TextField("entity", help_text="Its name when the mistake was reported.")
    message = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    created_at = models.DateTimeField("reported", auto_now_add=True)

    class Meta:
        verbose_name = "reported mistake"
        indexes = [models.Index(fields=["dataset", "state"])]

    def __str__(self) -> str:
        return f"Report on {self.name}"
