import sys
from argparse import ArgumentParser
from typing import Any

from xmlsearch.ingest.reindexing import reindex
from xmlsearch.management.base import DataCommand
from xmlsearch.storage.sweeper import sweep


class Command(DataCommand):
    help = "Rebuild the index from the originals, beside the live one, and then switch to it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", metavar="COLLECTION", nargs="*", help="default: all")

    def handle(self, *, names: list[str], **_: Any) -> None:
        refused = False
        for collection in self.collections(names):
            with self.progress(f"Reindexing {collection.name}") as progress:
                report = reindex(collection, progress)
            self.name_refusals(report)
            kept = "; the old index stays" if report.refused and not report.reindexed else ""
            self.stdout.write(f"{collection.name}: {report.summary()}{kept}")
            refused |= bool(report.refused)
        sweep()
        if refused:
            sys.exit(1)
