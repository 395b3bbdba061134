import sys
from argparse import ArgumentParser
from typing import Any

from xmlsearch.management.base import DataCommand, printable
from xmlsearch.neighborhoods.verifying import verify_neighborhoods
from xmlsearch.storage.verifying import verify, verify_database


class Command(DataCommand):
    help = "Check the database, the originals and the index. Exits with 1 if any is damaged."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", metavar="COLLECTION", nargs="*", help="default: all")

    def handle(self, *, names: list[str], **_: Any) -> None:
        count = 0
        for fault in [*verify_database(), *verify_neighborhoods(None)]:
            self.stderr.write(str(fault))
            count += 1
        for collection in self.collections(names):
            with self.progress(f"Verifying {collection.name}") as progress:
                faults = verify(collection, progress) + verify_neighborhoods(collection)
            for fault in faults:
                self.stderr.write(printable(f"{collection.name}: {fault}"))
            self.stdout.write(f"{collection.name}: {'DAMAGED' if faults else 'sound'}")
            count += len(faults)
        if count:
            sys.exit(1)
