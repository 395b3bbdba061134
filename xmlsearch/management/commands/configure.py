from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from xmlsearch.management.base import DataCommand
from xmlsearch.models import Collection, Job, lines_of

_TEXTS = ("title", "language", "record_tag", "title_path")


class Command(DataCommand):
    help = "Show or change a collection's settings. A new name creates an empty collection."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("collection")
        for name in _TEXTS:
            field: Any = Collection._meta.get_field(name)
            parser.add_argument(f"--{name.replace('_', '-')}", help=field.help_text)
        parser.add_argument(
            "--exclude",
            metavar="PATH",
            nargs="*",
            help="all the tags or paths to keep from readers",
        )
        parser.add_argument("--private", action=BooleanOptionalAction)

    def handle(self, *, collection: str, exclude: list[str] | None, **options: Any) -> None:
        changes = {n: options[n] for n in (*_TEXTS, "private") if options[n] is not None}
        if exclude is not None:
            changes["excluded_paths"] = "\n".join(exclude)
        stored = self._change(collection, changes) if changes else self.collections([collection])[0]
        for name in (*_TEXTS, "private"):
            self.stdout.write(f"{name.replace('_', ' ')}: {getattr(stored, name)}")
        self.stdout.write(f"excluded: {' '.join(lines_of(stored.excluded_paths))}")
        if changes and stored.jobs.filter(kind=Job.Kind.REINDEX, state=Job.State.WAITING).exists():
            self.stdout.write("The worker will rebuild the index, or run `xmlsearch reindex` now.")

    def _change(self, name: str, changes: dict[str, Any]) -> Collection:
        collection = Collection.objects.filter(name=name).first() or Collection(name=name)
        for field, value in changes.items():
            setattr(collection, field, value)
        try:
            collection.full_clean()
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        collection.save()
        return collection
