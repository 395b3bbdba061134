from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from xmlsearch.ingest.listing import clean_name
from xmlsearch.management.base import DataCommand, printable
from xmlsearch.storage.publishing import delete_documents
from xmlsearch.storage.sweeper import sweep


class Command(DataCommand):
    help = "Delete files of a collection, or with --all the collection itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("collection")
        parser.add_argument(
            "names",
            metavar="NAME",
            nargs="*",
            help="a file or folder, as `xmlsearch list` shows it",
        )
        parser.add_argument("--all", action="store_true", help="delete the whole collection")

    def handle(self, *, collection: str, names: list[str], **options: Any) -> None:
        if bool(names) == options["all"]:
            raise CommandError("Name the files to delete, or give --all for the whole collection.")
        [stored] = self.collections([collection])
        if options["all"]:
            stored.delete()
            self.stdout.write(f"{collection}: deleted")
        else:
            present = set(stored.documents.values_list("name", flat=True))
            doomed: set[str] = set()
            for name in map(clean_name, names):
                found = {name} & present or {n for n in present if n.startswith(f"{name}/")}
                if not found:
                    raise CommandError(printable(f"{collection} has no file or folder “{name}”."))
                doomed |= found
            self.stdout.write(f"{collection}: {len(delete_documents(stored, doomed)):,} removed")
        sweep()
