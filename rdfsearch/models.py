from hashlib import blake2b
from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from kxsite.collections.models import Collection, HistoryEntry
from kxsite.engine.formats.report import Note


class Dataset(Collection):
    plural = "datasets"
    unmetered_path = r"pictures/\w+"

    wanted_class = models.TextField(blank=True, help_text="An IRI, * for everything, or empty to have one proposed.")

    # Visitors are not shown a build from before this revision.
    withdrawal_revision = models.PositiveIntegerField(default=0, editable=False)
    entity_count = models.PositiveIntegerField(default=0, editable=False)
    statement_count = models.PositiveBigIntegerField(default=0, editable=False)

    # The later stages of the live build. An empty name for a model is Auto; null is no earlier choice.
    model_set = models.CharField(max_length=40, blank=True, editable=False)
    embeddings = models.CharField(max_length=40, blank=True, editable=False)
    health = models.CharField(max_length=40, blank=True, editable=False)
    lessons = models.CharField(max_length=40, blank=True, editable=False)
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
    def matrix_url(self) -> str:
        return reverse("admin:rdfsearch_dataset_matrix", args=[self.pk])

    @property
    def waiting_mistakes(self) -> models.QuerySet["Mistake"]:
        return self.mistakes.filter(state=Mistake.State.WAITING)

    @property
    def conflicts(self) -> models.QuerySet["Override"]:
        """The edits that wait for a curator's decision, less those that have been settled since the build."""
        waits = models.Q(state=Override.State.HELD, in_files=True) | ~models.Q(conflict="")
        return self.overrides.filter(waits, revision__lte=self.build_revision)

    def review_stamp(self) -> str:
        files = list(self.files.under_review().values_list("pk", "source"))
        return blake2b(repr((self.revision, files)).encode(), digest_size=16).hexdigest()

    def current_review(self) -> "Review | None":
        return Review.objects.filter(dataset=self, stamp=self.review_stamp()).first()

    @property
    def build_holds_withdrawn_data(self) -> bool:
        return self.build_revision < self.withdrawal_revision


class Source(models.Model):
    """A master file that a curator uploads again and again. It outlives its versions, which are `SourceFile`s."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="sources")
    name = models.TextField(help_text="Of its latest version.")
    choices = models.JSONField(default=dict, help_text="How a curator wants its tables read.")
    memory = models.BinaryField(default=b"", help_text="The identities of its tables' rows and columns.")
    signature = models.JSONField(default=dict, help_text="Hashes by which a new version is recognised.")

    def __str__(self) -> str:
        return self.name


class SourceFileQuerySet(models.QuerySet["SourceFile"]):
    def unplaced(self) -> "SourceFileQuerySet":
        """New files that have not been compared with the sources yet."""
        return self.filter(source=None)

    def current(self) -> "SourceFileQuerySet":
        """Without earlier versions, and with the number of `versions` that each one's source has."""
        siblings = SourceFile.objects.filter(source=models.OuterRef("source")).order_by()
        has_successor = models.Exists(
            siblings.filter(state__in=[SourceFile.State.IN_USE, SourceFile.State.UNPUBLISHED])
        )
        versions = siblings.values("source").annotate(count=models.Count("pk")).values("count")
        return self.exclude(has_successor, state=SourceFile.State.REPLACED).annotate(versions=models.Subquery(versions))

    def under_review(self) -> "SourceFileQuerySet":
        return self.filter(state=SourceFile.State.PENDING, source__isnull=False)


class SourceFile(models.Model):
    """An uploaded original. An archive is one file."""

    class State(models.TextChoices):
        IN_USE = "in use"
        UNPUBLISHED = "unpublished"
        REPLACED = "replaced"
        PENDING = "pending"

    class Intent(models.TextChoices):
        """What is to happen if a new file looks like a version of a source."""

        ASK = "ask"  # even if only its name is the same
        ASK_IF_ALIKE = "ask if alike"
        REPLACE = "replace"
        SEPARATE = "separate"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="files")
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="files")
    name = models.TextField()
    digest = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    base = models.TextField("base IRI", blank=True)
    state = models.CharField(max_length=12, choices=State, default=State.IN_USE)
    intent = models.CharField(max_length=12, choices=Intent, blank=True)
    choices = models.JSONField(default=dict, blank=True, help_text="For its source, once it is in use.")
    statement_count = models.PositiveBigIntegerField(null=True, blank=True, help_text="Empty until it has been read.")
    notes = models.JSONField(default=list, blank=True)
    previews = models.JSONField(default=list, blank=True, help_text="How its tables were read.")
    is_format_1 = models.BooleanField(default=False, help_text="Its source's memory is still to be made from it.")
    uploaded_at = models.DateTimeField(auto_now_add=True)

    objects = SourceFileQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(fields=["dataset", "digest"], name="same_bytes_are_one_source"),
            models.UniqueConstraint(fields=["source"], condition=models.Q(state="in use"), name="one_version_in_use"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return self.dataset.folder / "originals" / self.digest

    @property
    def report(self) -> list[Note]:
        return [Note(**note) for note in self.notes]


class Review(models.Model):
    """What would change if a dataset's pending versions went live."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, related_name="+")
    stamp = models.CharField(max_length=32, help_text="Of the revision and the files that were compared.")
    changes = models.JSONField()

    def __str__(self) -> str:
        return f"Review of {self.dataset}"

    @property
    def is_usable(self) -> bool:
        return all(file["is_readable"] for file in self.changes["files"])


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
    """That an entity is, or is not, an answer to a search. It names both as text, so it outlives every build."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="judgments")
    query = models.TextField(blank=True, help_text="The search in words. A photo alone has none.")
    description = models.JSONField(default=dict, help_text="Its words, clues and photo prior, unless it is only words.")
    address = models.TextField(blank=True, help_text="The query string of such a search.")
    iri = models.TextField("IRI")
    name = models.TextField("entity", help_text="Its name when it was judged.")
    pair = models.CharField(max_length=32, help_text="A digest of search and IRI, which may be too long to index.")
    is_right = models.BooleanField("verdict", choices=[(True, "Right"), (False, "Wrong")])
    is_accepted = models.BooleanField("review", choices=[(False, "Waiting"), (True, "Accepted")], default=False)
    clicks = models.PositiveBigIntegerField("visitors", default=0)
    marks = models.JSONField(default=list, help_text="While it waits: a keyed hash for each visitor who clicked.")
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
        search = f"“{self.query[:80]}”" if self.query else "a photo"
        return f"{self.name} is {self.get_is_right_display().lower()} for {search}"


class Override(models.Model):
    """A statement that curators have added or retracted. It names its terms as text, so it outlives every import."""

    class State(models.TextChoices):
        ADDED = "added"
        RETRACTED = "retracted"
        UNDONE = "undone"  # the files decide again
        HELD = "held"  # by a build, since it may be a retracted statement in a new guise

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="overrides")
    digest = models.CharField(max_length=32, help_text="Of the statement, which may be too long to index.")
    about = models.CharField(max_length=16, help_text="The subject's key.")
    subject = models.TextField()
    predicate = models.TextField()
    value = models.TextField()
    state = models.CharField(max_length=10, choices=State)
    in_files = models.BooleanField(help_text="Whether the live build's files state it.")
    base = models.JSONField(null=True, help_text="The files' values for its subject and predicate when it was edited.")
    anchors = models.JSONField(default=dict, help_text="By which its blank nodes are found after they have changed.")
    conflict = models.CharField(max_length=10, blank=True, help_text="Why an added statement is not applied.")
    file_values = models.JSONField(default=list, help_text="What the files say instead.")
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
    changes = models.JSONField(help_text="An override's digest → its states before and after, and any earlier base.")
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
