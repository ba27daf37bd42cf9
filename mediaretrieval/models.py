import re
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar
from uuid import uuid4

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.templatetags.static import static
from django.urls import reverse

from kxsite.collections.models import Collection, CollectionQuerySet, HistoryEntry
from kxsite.engine.formats.report import Note
from mediaretrieval.engine.dates import worded

_SITE = re.compile(r"https?://(?:[^/?#]*@)?(\[[^/]*]|[^/?#:]*)")


def site_of(address: str) -> str:
    match = _SITE.match(address.lower())
    return match[1] if match else ""


class LibraryManager(models.Manager.from_queryset(CollectionQuerySet)):  # type: ignore[misc]
    def get_queryset(self) -> "CollectionQuerySet[Library]":
        return super().get_queryset().filter(is_deleted=False)


class Library(Collection):
    plural = "libraries"
    offers = "mediaretrieval.services.offers"
    deletion_service = "mediaretrieval.services.deletion"
    # One page asks for a hundred thumbnails, each hardly dearer than a static file.
    unmetered_path = r"items/\d+/\w+\.webp"

    class Method(models.TextChoices):
        DEFAULT = "default", "Recommended"
        PUBLISHED = "published", "As published (WordNet only)"

    method = models.CharField(max_length=10, choices=Method, default=Method.DEFAULT)
    threshold = models.FloatField(
        default=0.5,
        validators=[MinValueValidator(0.05), MaxValueValidator(0.95)],
        help_text="How alike items must be to share a cluster. Higher gives more and smaller clusters.",
    )

    cluster_revision = models.PositiveIntegerField(default=0, editable=False)
    clustered_size = models.PositiveIntegerField(
        default=0, editable=False, help_text="How many items the last full clustering saw."
    )
    clustered_vectors = models.PositiveIntegerField(
        default=0, editable=False, help_text="How many pretrained vectors it had."
    )
    awaiting_vectors = models.PositiveIntegerField(
        default=0, editable=False, help_text="How many items the build has no pretrained vectors for."
    )
    unseen_images = models.PositiveIntegerField(
        default=0, editable=False, help_text="How many of those lack the vector of their picture."
    )
    encoder_failure = models.TextField(blank=True, editable=False, help_text="Why a pretrained model is missing.")
    is_deleted = models.BooleanField(default=False, editable=False, help_text="Its rows are still being purged.")

    objects: ClassVar[LibraryManager] = LibraryManager()
    with_deleted = models.Manager()  # noqa: DJ012 (the first manager is the default)

    class Meta(Collection.Meta):
        verbose_name_plural = "libraries"

    def shown_items(self, among: Iterable[int] | None = None) -> "ItemQuerySet":
        """All that visitors see, or those of them that have some ids."""
        if among is None:
            return self.items.shown()
        # Given the library as a plain condition, SQLite would read all of its items rather than look the ids up.
        own = Item.objects.alias(owner=models.F("library") + 0).filter(owner=self.pk)
        return own.shown().filter(pk__in=among)


class Revision(models.Model):
    """The items that one revision of a library changed."""

    library = models.ForeignKey(Library, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    items = models.JSONField(help_text="Their ids.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["library", "number"], name="a_revision_is_noted_once")]

    def __str__(self) -> str:
        return f"Revision {self.number} of {self.library}"


class Cluster(models.Model):
    """A group of items. Its row, and so the curator's name for it, outlasts re-clustering."""

    library = models.ForeignKey(Library, models.CASCADE, related_name="clusters")
    machine_name = models.CharField(max_length=200, blank=True, editable=False)
    curator_name = models.CharField("name", max_length=200, blank=True, help_text="Left empty, KX names it.")
    cover = models.ForeignKey("Item", models.SET_NULL, null=True, blank=True, related_name="+")
    parent = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="children")
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="merged")

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.curator_name or self.machine_name or f"Cluster {self.pk}"


class ClusterCore(models.Model):
    """The items that a cluster had when a curator named or merged it. Those that joined later may leave again."""

    cluster = models.OneToOneField(Cluster, models.CASCADE, primary_key=True, related_name="core")
    items = models.JSONField(help_text="Their ids. They lie apart because a cluster is read with each of its items.")

    def __str__(self) -> str:
        return f"Core of {self.cluster}"


class ItemQuerySet(models.QuerySet["Item"]):
    def shown(self) -> "ItemQuerySet":
        """What visitors, searches and clusters see."""
        has_larger_copy = models.Exists(Copy.objects.hiding().filter(item=models.OuterRef("pk")))
        return self.filter(self._has_content(), ~has_larger_copy, published=True)

    def unexamined(self) -> "ItemQuerySet":
        """The photos whose date, camera and likeness an earlier release did not take."""
        return self.filter(kind=Item.Kind.IMAGE).exclude(imported__has_key="moment")

    def withheld(self) -> "ItemQuerySet":
        return self.filter(~self._has_content() | models.Q(published=False))

    def without_content(self) -> "ItemQuerySet":
        return self.filter(~self._has_content())

    def _has_content(self) -> models.Q:
        """Keeping a block overrules the verdict that a page's content was not captured."""
        is_rescued = models.Exists(Correction.objects.filter(item=models.OuterRef("pk"), kept=True))
        return models.Q(status=Item.Status.READY) | models.Q(is_rescued, status=Item.Status.UNCAPTURED)


class ItemManager(models.Manager.from_queryset(ItemQuerySet)):  # type: ignore[misc]
    def get_queryset(self) -> ItemQuerySet:
        return super().get_queryset().filter(~models.Exists(DeletedItem.objects.filter(item=models.OuterRef("pk"))))


class Item(models.Model):
    class Kind(models.TextChoices):
        IMAGE = "image"
        PAGE = "page"

    class Status(models.TextChoices):
        READY = "ready"
        WAITING = "waiting", "Waiting to be fetched"
        FAILED = "failed", "Not fetched"
        UNCAPTURED = "uncaptured", "Content not captured"
        DUPLICATE = "duplicate", "Already here"

    library = models.ForeignKey(Library, models.CASCADE, related_name="items")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.IMAGE, editable=False)
    name = models.TextField(help_text="The uploaded file's base name.")
    digest = models.CharField(max_length=64, editable=False)
    width = models.PositiveIntegerField(default=0, editable=False)
    height = models.PositiveIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    title = models.TextField(blank=True, editable=False)
    submitted = models.TextField("submitted address", blank=True, editable=False)
    address = models.TextField("final address", blank=True, editable=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.READY, editable=False)
    problem = models.TextField(blank=True, editable=False, help_text="Why a page is not ready.")
    duplicate_of = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="+")
    held_for = models.TextField(blank=True, editable=False, help_text="The unpublished page that it seemed to be.")
    last_upload = models.ForeignKey(
        "Upload", models.SET_NULL, null=True, editable=False, related_name="+", help_text="The last to name this page."
    )

    description = models.TextField(blank=True)
    tags = models.JSONField(default=list, blank=True, help_text="As people gave them, without machine suggestions.")
    credit = models.TextField(blank=True)
    licence = models.TextField(blank=True)
    date = models.CharField(max_length=10, blank=True, help_text="When it was taken or published, such as 2012-06-03.")
    camera = models.TextField(blank=True)
    # Comparing with this tells a curator's edits from what was uploaded, so that uploading again does not undo them.
    imported = models.JSONField(default=dict, editable=False)

    published = models.BooleanField(default=True)
    cluster = models.ForeignKey(Cluster, models.SET_NULL, null=True, blank=True, related_name="items")
    pinned = models.BooleanField(default=False, help_text="Re-clustering leaves it in its cluster.")
    named_cluster = models.ForeignKey(
        Cluster, models.SET_NULL, null=True, editable=False, related_name="+", help_text="Whose name may quote it."
    )
    redacted_in = models.PositiveIntegerField(
        null=True, editable=False, help_text="The library's revision in which this page last lost some of its text."
    )

    objects = ItemManager()
    with_deleted = models.Manager()  # noqa: DJ012 (the first manager is the default)

    class Meta:
        ordering = ["pk"]
        # Many addresses may answer with the same consent wall, and each awaits its own copy.
        constraints = [
            models.UniqueConstraint(fields=["library", "digest", "submitted"], name="same_bytes_are_one_item")
        ]
        indexes = [
            models.Index(fields=["library", "published", "cluster", "status", "kind"]),
            models.Index(fields=["library", "submitted"]),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("libraries:item", args=[self.library.slug, self.pk])

    @property
    def is_page(self) -> bool:
        return self.kind == self.Kind.PAGE

    @property
    def site(self) -> str:
        return site_of(self.address)

    @property
    def worded_date(self) -> str:
        return worded(self.date)

    @property
    def caption(self) -> str:
        if self.is_page:
            return self.title or self.name
        return self.description or ", ".join(self.tags) or self.name

    @property
    def thumbnail_url(self) -> str:
        if self.is_page:
            return static("kx/page.svg")
        return reverse("libraries:rendition", args=[self.library.slug, self.pk, "thumbnail"])

    @property
    def preview_url(self) -> str:
        return reverse("libraries:rendition", args=[self.library.slug, self.pk, "preview"])


class Fingerprint(models.Model):
    """A digest of something that an item shares with its copies: its pixels, its looks, its text or an address."""

    library = models.ForeignKey(Library, models.CASCADE, related_name="+", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="+", db_index=False)
    value = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "value"], name="a_fingerprint_is_taken_once")]
        indexes = [models.Index(fields=["library", "value"])]

    def __str__(self) -> str:
        return self.value


class CopyQuerySet(models.QuerySet["Copy"]):
    def hiding(self) -> "CopyQuerySet":
        """The pairs of which visitors see the larger in place of the smaller."""
        return self.filter(is_different=False, larger__published=True, larger__deleted=None)


class Copy(models.Model):
    """Two photos that seem to be one picture, resized or compressed. Of two of one size, the older is the larger."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="larger_copies", db_index=False)
    larger = models.ForeignKey(Item, models.CASCADE, related_name="smaller_copies")
    is_different = models.BooleanField(default=False, help_text="A curator has said so.")

    objects = CopyQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "larger"], name="a_pair_is_found_once")]

    def __str__(self) -> str:
        return f"{self.item} as a copy of {self.larger}"

    @property
    def both(self) -> list[Item]:
        return [self.larger, self.item]


class Deletion(models.Model):
    """Items, or a whole library, that nobody sees any more, but whose rows are still to be purged."""

    library = models.ForeignKey(Library, models.CASCADE, related_name="deletions")

    def __str__(self) -> str:
        return f"Deletion in {self.library}"

    @property
    def job_subject(self) -> str:
        return self.library.job_subject


class DeletedItem(models.Model):
    """The mark lies apart, because setting a column would rewrite every item's row in one transaction."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="deleted")
    deletion = models.ForeignKey(Deletion, models.CASCADE, related_name="items")

    def __str__(self) -> str:
        return str(self.item)


class Extraction(models.Model):
    """The blocks that the segmenter found in a page's original. They lie apart so that lists of items stay light."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True)
    version = models.PositiveSmallIntegerField(help_text="The segmenter's.")
    charset = models.TextField(blank=True, help_text="As the page's server named it.")
    blocks = models.JSONField()

    def __str__(self) -> str:
        return f"Blocks of {self.item}"


class Correction(models.Model):
    """A curator's verdict on a block. Its key comes from the block's text, so it outlasts a new extraction."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="corrections")
    key = models.CharField(max_length=40)
    excerpt = models.TextField()
    kept = models.BooleanField(null=True, help_text="Empty once undone, which leaves it to the segmenter.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "key"], name="one_verdict_a_block")]

    def __str__(self) -> str:
        return self.excerpt


class Upload(models.Model):
    """Files that arrived together, and then the report of their import."""

    library = models.ForeignKey(Library, models.CASCADE, related_name="uploads")
    key = models.UUIDField(default=uuid4, editable=False)
    title = models.TextField()
    files = models.JSONField(default=list, help_text="Each file's name and digest, and what was typed for it.")
    kind = models.CharField(max_length=10, choices=Item.Kind, default=Item.Kind.IMAGE)
    addresses = models.TextField(blank=True, help_text="Of pages to fetch, as they were pasted.")
    for_all = models.JSONField(default=dict, help_text="What was typed for all of the files.")
    publish = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    is_read = models.BooleanField(default=False)
    added = models.PositiveIntegerField(default=0)
    updated = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    notes = models.JSONField(default=list)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    @property
    def folder(self) -> Path:
        return self.library.folder / "incoming" / self.key.hex

    @property
    def job_subject(self) -> str:
        return self.library.job_subject

    @property
    def outcome(self) -> str:
        if not self.is_read:
            return "not read yet"
        skipped = sum(note["action"] == "skipped" for note in self.notes)
        counts = {"new": self.added, "updated": self.updated, "already there": self.unchanged, "skipped": skipped}
        return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or f"no {self.kind}s"

    @property
    def report(self) -> list[Note]:
        return [Note(**note) for note in self.notes]


class Outcome(models.Model):
    """What became of one picture, page or address of an upload that is still being read."""

    class Result(models.TextChoices):
        ADDED = "added"
        UPDATED = "updated"
        UNCHANGED = "unchanged"

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="outcomes")
    entry = models.CharField(max_length=64, help_text="A picture's digest, or a page's place in the upload.")
    result = models.CharField(max_length=10, choices=Result)
    notes = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"{self.entry}: {self.result}"


class TagSuggestion(models.Model):
    class State(models.TextChoices):
        PENDING = "pending"
        ACCEPTED = "accepted"
        REJECTED = "rejected"

    item = models.ForeignKey(Item, models.CASCADE, related_name="suggestions")
    tag = models.TextField()
    score = models.FloatField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "tag"], name="a_tag_is_suggested_once")]
        indexes = [models.Index(fields=["state", "-score"])]
        verbose_name = "suggested tag"

    def __str__(self) -> str:
        return self.tag


class Edit(HistoryEntry):
    """One step in a library's history."""

    library = models.ForeignKey(Library, models.CASCADE, related_name="edits")
    who = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    summary = models.TextField()
    # An edit and its undoing cancel out, so neither stands in the way of undoing an earlier edit.
    undoes = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="undone_by")

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "history entries"

    @property
    def collection(self) -> Library:
        return self.library


class Change(models.Model):
    """What an edit did to one item, cluster, suggestion or block. It is deleted with its subject."""

    edit = models.ForeignKey(Edit, models.CASCADE, related_name="changes")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="+")
    cluster = models.ForeignKey(Cluster, models.CASCADE, null=True, related_name="+")
    suggestion = models.ForeignKey(TagSuggestion, models.CASCADE, null=True, related_name="+")
    correction = models.ForeignKey(Correction, models.CASCADE, null=True, related_name="+")
    before = models.JSONField(help_text="The fields that changed, by name.")
    after = models.JSONField()

    def __str__(self) -> str:
        return str(self.subject)

    @property
    def subject(self) -> Item | Cluster | TagSuggestion | Correction | None:
        return self.item or self.cluster or self.suggestion or self.correction


class PendingBatch(models.Model):
    """A part of a large edit that is still to be written to its rows."""

    library = models.ForeignKey(Library, models.CASCADE, related_name="+")
    edit = models.ForeignKey(Edit, models.CASCADE, related_name="+")
    column = models.CharField(max_length=20, help_text="Of Change, for the kind of row.")
    fields = models.TextField(help_text="Those that it changes, with spaces between.")
    steps = models.TextField(help_text="JSON, encoded before the write lock is taken.")

    def __str__(self) -> str:
        return f"Part of {self.edit}"
