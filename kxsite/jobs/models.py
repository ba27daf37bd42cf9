from datetime import timedelta

from django.db import models
from django.utils import timezone


class Queue(models.TextChoices):
    """Each queue has its own worker process, so that a long job never delays a short one."""

    SHORT = "short"
    LONG = "long"
    FETCH = "fetch"  # mostly waits for other sites


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> "JobQuerySet":
        return self.filter(state__in=Job.ACTIVE_STATES)

    def claimable(self) -> "JobQuerySet":
        """Queued jobs, oldest first, less those that wait for a started job of their kind and subject.

        Children run side by side, and come last, so that another job waits for one of them at most.
        """
        rivals = Job.objects.filter(state__in=[Job.State.RUNNING, Job.State.WAITING], parent=None)
        rivals = rivals.filter(kind=models.OuterRef("kind"), subject=models.OuterRef("subject"))
        free = self.filter(models.Q(parent__isnull=False) | ~models.Exists(rivals), state=Job.State.QUEUED)
        return free.order_by(models.F("parent").asc(nulls_first=True), "pk")

    def cancel(self) -> int:
        with_children = models.Q(pk__in=self.values("pk")) | models.Q(parent__in=self.values("pk"))
        return Job.objects.filter(with_children).active().end(Job.State.CANCELLED)

    def end(self, state: "Job.State", error: str = "") -> int:
        progress = 1.0 if state == Job.State.DONE else models.F("progress")
        return self.update(state=state, error=error, progress=progress, claim=None, ended_at=timezone.now())

    def requeue(self, crashes: int | models.Expression | models.F) -> int:
        return self.update(
            state=Job.State.QUEUED,
            crashes=crashes,
            claim=None,
            worker="",
            stage="",
            progress=0,
            error="",
            ended_at=None,
        )


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        WAITING = "waiting"  # for its children
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE_STATES = (State.QUEUED, State.RUNNING, State.WAITING)
    RETRYABLE_STATES = (State.FAILED, State.CANCELLED)

    kind = models.CharField(max_length=100, help_text="The name of the handler that does the work.")
    subject = models.CharField(max_length=200, db_index=True, help_text="What the job is about, as in dataset:12.")
    title = models.TextField()
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=10, choices=Queue, default=Queue.LONG)
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="children")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    stage = models.TextField(blank=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    result = models.JSONField(null=True, blank=True, help_text="What a child hands to its parent.")

    claim = models.UUIDField(null=True, help_text="Names the one run that may still report and publish.")
    worker = models.CharField(max_length=300, blank=True)
    crashes = models.PositiveSmallIntegerField(default=0, help_text="How often a process died under this job.")

    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE_STATES

    @property
    def is_retryable(self) -> bool:
        return self.state in self.RETRYABLE_STATES


class Worker(models.Model):
    """A worker process's sign of life, from which pages tell that none is running."""

    REPORTS_EVERY = timedelta(seconds=4)
    GONE_AFTER = timedelta(seconds=15)

    name = models.CharField(max_length=300, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def any_running(cls) -> bool:
        return cls.objects.filter(seen_at__gte=timezone.now() - cls.GONE_AFTER).exists()
