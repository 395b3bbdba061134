"""What the database holds. Files are named by their path within the data folder."""

import dataclasses
import secrets
from datetime import timedelta
from typing import TYPE_CHECKING, Any, ClassVar

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models, transaction
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.utils import timezone

from xmlsearch.limits import Refusal

if TYPE_CHECKING:
    from xmlsearch.documents import ReadOptions


def new_token() -> str:
    return secrets.token_hex(8)


def lines_of(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())


def validate_tag_paths(text: str) -> None:
    from xmlsearch.documents import parse_tag_path

    for line in lines_of(text):
        try:
            parse_tag_path(line)
        except Refusal as refusal:
            raise ValidationError(f"{line}: {refusal}") from None


validate_name = RegexValidator(
    r"\A\w[\w.-]{0,63}\Z",
    "A collection's name is up to 64 letters, digits, dots, hyphens and underscores, "
    "such as family-papers.",
)
validate_language = RegexValidator(
    r"\A[A-Za-z]{2,3}(-[A-Za-z0-9]+)*\Z", "Give a language code, such as en, de or pt-BR."
)


class Collection(models.Model):
    name = models.CharField(
        max_length=64,
        unique=True,
        validators=[validate_name],
        help_text="Used in addresses and commands, such as family-papers.",
    )
    title = models.CharField(max_length=200, blank=True, help_text="Shown to readers.")
    language = models.CharField(
        max_length=35,
        default="en",
        validators=[validate_language],
        help_text="The language of text that has no xml:lang, such as en or de.",
    )
    record_tag = models.CharField(
        max_length=200,
        blank=True,
        validators=[validate_tag_paths],
        help_text="The tag of what a person would cite. Inferred when empty.",
    )
    title_path = models.CharField(
        max_length=200,
        blank=True,
        validators=[validate_tag_paths],
        help_text="The tag or path that holds a record's title. Inferred when empty.",
    )
    excluded_paths = models.TextField(
        blank=True,
        validators=[validate_tag_paths],
        help_text="Tags or paths to keep from readers, one a line.",
    )
    private = models.BooleanField(
        default=False, help_text="Open only to superusers and to the users and groups below."
    )
    users = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")
    groups = models.ManyToManyField("auth.Group", blank=True, related_name="+")

    # Written only by xmlsearch.storage.publishing. The revision changes whenever the blocks do.
    revision = models.CharField(max_length=16, default=new_token, editable=False)
    neighborhood = models.CharField(max_length=200, blank=True, editable=False)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.title or self.name

    def save(self, **options: Any) -> None:
        """Save the settings, and have the index rebuilt if they change what it holds."""
        with transaction.atomic():
            stored = Collection.objects.select_for_update().filter(pk=self.pk).first()
            if stored:
                # A writer may have published since this instance was loaded.
                self.revision, self.neighborhood = stored.revision, stored.neighborhood
                if lines_of(stored.excluded_paths) != lines_of(self.excluded_paths):
                    self.neighborhood = ""
            super().save(**options)
            if stored and stored.read_options != self.read_options:
                Job.objects.request(Job.Kind.REINDEX, self)

    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        with transaction.atomic():
            # Or an ingest could add rows between the deletion of its files and its own.
            Collection.objects.select_for_update().filter(pk=self.pk).first()
            return super().delete(*args, **options)

    @property
    def read_options(self) -> ReadOptions:
        from xmlsearch.documents import ReadOptions

        return ReadOptions(self.language, self.record_tag, lines_of(self.excluded_paths))


class Original(models.Model):
    """A file as the user gave it: one zstd frame in a pack."""

    name = models.TextField()
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    pack = models.CharField(max_length=200)
    offset = models.BigIntegerField()
    length = models.BigIntegerField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class Document(Original):
    """An XML file of a collection. Replacing the file replaces the row, so its id changes."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="documents")
    # Each reference that the file makes to a DTD or entity file: [name, sha256], or null if absent.
    companions = models.JSONField(default=dict)
    problem = models.TextField(blank=True, help_text="Why the file must be ingested again.")
    added = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint("collection", "name", name="one_document_a_name"),)


class Companion(Original):
    """A DTD or entity file that a document needs in order to be read again."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="companions")

    class Meta:
        constraints = (models.UniqueConstraint("collection", "sha256", name="one_companion_a_sum"),)


class Block(models.Model):
    """An index file, with the slots in it that no longer count."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="blocks")
    file = models.CharField(max_length=200)
    position = models.BigIntegerField()
    format = models.IntegerField()
    options = models.JSONField(help_text="The collection's settings when it was built.")
    slots = models.JSONField(help_text="The id of the document in each slot.")
    masked = models.JSONField(default=list, help_text="Slots of replaced or deleted documents.")

    class Meta:
        ordering = ("position",)

    def __str__(self) -> str:
        return self.file

    @staticmethod
    def describe(options: ReadOptions) -> dict[str, Any]:
        """The options as they read back from the `options` field."""
        return {**dataclasses.asdict(options), "excluded_paths": list(options.excluded_paths)}


class JobManager(models.Manager["Job"]):
    def request(self, kind: str, collection: Collection) -> Job:
        """Have a worker do this once more, unless it is already waiting to."""
        with transaction.atomic():
            # The lock keeps a worker from starting it before the caller's change is committed.
            waiting = self.select_for_update().filter(state=Job.State.WAITING)
            job = waiting.filter(kind=kind, collection=collection).first()
            return job or self.create(kind=kind, collection=collection)


class Job(models.Model):
    """Work for a worker. This row is the truth; a Celery message only points at it."""

    class Kind(models.TextChoices):
        INGEST = "ingest"
        REINDEX = "reindex"
        COMPACT = "compact"
        NEIGHBORHOOD = "neighborhood"
        NODE = "node", "Part of a neighborhood"

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    UNFINISHED = (State.WAITING, State.RUNNING)

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=20, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    arguments = models.JSONField(default=dict)
    upload = models.CharField(max_length=200, blank=True, help_text="The staged files.")
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    report = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    attempts = models.IntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)
    dispatched = models.DateTimeField(null=True, blank=True)
    started = models.DateTimeField(null=True, blank=True)
    finished = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[JobManager] = JobManager()

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


class WorkerManager(models.Manager["Worker"]):
    def alive(self) -> models.QuerySet[Worker]:
        return self.filter(seen__gt=timezone.now() - 6 * Worker.HEARTBEAT)


class Worker(models.Model):
    """The last sign of life from a worker."""

    HEARTBEAT = timedelta(seconds=5)

    name = models.CharField(max_length=300, unique=True)
    seen = models.DateTimeField()
    problem = models.TextField(blank=True, help_text="What keeps it from taking jobs.")

    objects: ClassVar[WorkerManager] = WorkerManager()

    def __str__(self) -> str:
        return self.name


class Installation(models.Model):
    """One row, which ties this database to its data folder."""

    identity = models.CharField(max_length=16)
    has_served = models.BooleanField(default=False)
    # What the first admin's link is made from. Emptied as soon as there is a superuser.
    setup_seed = models.CharField(max_length=16, blank=True)

    def __str__(self) -> str:
        return self.identity


@receiver([post_save, post_delete], sender=settings.AUTH_USER_MODEL)
def _withdraw_setup_link(instance: Any, using: str, **_: Any) -> None:
    if instance.is_superuser:
        Installation.objects.using(using).exclude(setup_seed="").update(setup_seed="")


class UnusedFile(models.Model):
    """A file that nothing refers to any more, kept a little longer for searches under way."""

    file = models.CharField(max_length=200, unique=True)
    since = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.file


class LoginAttempt(models.Model):
    """A recent login that has not succeeded."""

    username = models.CharField(max_length=150, db_index=True)
    address = models.CharField(max_length=45)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"{self.username} from {self.address}"
