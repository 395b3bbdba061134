from argparse import ArgumentParser
from typing import Any

from xmlsearch.management.base import DataCommand


class Command(DataCommand):
    help = "Build the sLoc neighborhood that suggestions and topics come from, in the foreground."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="*", metavar="COLLECTION", help="all, if none is named")
        parser.add_argument(
            "--afresh", action="store_true", help="build every node, not only those that changed"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from xmlsearch.neighborhoods.building import rebuild, rebuild_site

        for collection in self.current_collections(options["names"]):
            with self.progress(collection.name) as progress:
                outcome = rebuild(collection, progress, afresh=options["afresh"])
            self.stdout.write(
                f"{collection.name}: {outcome.concepts:,} concepts in {outcome.regions:,} regions; "
                f"built {outcome.built} of {outcome.nodes} nodes."
            )
        rebuild_site(afresh=options["afresh"])
