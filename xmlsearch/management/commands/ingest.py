import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from xmlsearch.ingest.ingesting import ingest_paths
from xmlsearch.management.base import DataCommand, printable
from xmlsearch.models import validate_name
from xmlsearch.storage.preparation import make_folders, prepare
from xmlsearch.storage.sweeper import sweep


class Command(DataCommand):
    help = "Add or replace files, folders and archives. Exits with 1 if a file was refused."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("collection", help="its name; it is created if need be")
        parser.add_argument("paths", metavar="PATH", nargs="+", type=Path)
        parser.add_argument("--private", action="store_true", help="close it to the public")
        parser.add_argument(
            "--into", metavar="FOLDER", default="", help="a folder of the collection to put them in"
        )
        parser.add_argument(
            "--prune", action="store_true", help="delete the stored files that are not among these"
        )
        parser.add_argument("--list", action="store_true", help="say what became of each file")

    def prepare(self) -> None:
        make_folders()

    def handle(self, *, collection: str, paths: list[Path], **options: Any) -> None:
        try:
            validate_name(collection)
        except ValidationError as error:
            raise CommandError(error.messages[0]) from None
        if absent := [path for path in paths if not path.exists()]:
            raise CommandError(printable(f"There is no such file or folder: {absent[0]}"))
        with self.progress(f"Ingesting {collection}") as progress:
            report = ingest_paths(
                collection,
                paths,
                progress=progress,
                prepare=prepare,
                **{name: options[name] for name in ("into", "prune", "private")},
            )
        if options["list"]:
            for kind in ("added", "replaced", "unchanged", "removed"):
                for name in sorted(getattr(report, kind)):
                    self.stdout.write(printable(f"{kind} {name}"))
            for name, cause in sorted(report.skipped.items()):
                self.stdout.write(printable(f"skipped {name}: {cause}"))
        self.name_refusals(report)
        self.stdout.write(f"{collection}: {report.summary()}")
        sweep()
        if report.refused:
            sys.exit(1)
