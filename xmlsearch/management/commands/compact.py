from argparse import ArgumentParser
from typing import Any

from xmlsearch.management.base import DataCommand
from xmlsearch.storage.compaction import compact
from xmlsearch.storage.sweeper import sweep


class Command(DataCommand):
    help = "Merge index blocks and drop what was deleted. A running worker does this by itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", metavar="COLLECTION", nargs="*", help="default: all")

    def handle(self, *, names: list[str], **_: Any) -> None:
        for collection in self.current_collections(names):
            before = collection.blocks.count()
            with self.progress(f"Compacting {collection.name}") as progress:
                compact(collection, progress)
            self.stdout.write(
                f"{collection.name}: {before} blocks, now {collection.blocks.count()}"
            )
        sweep()
