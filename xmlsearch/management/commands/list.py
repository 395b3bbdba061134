from argparse import ArgumentParser
from typing import Any

from django.db.models import Count, Sum

from xmlsearch.limits import MB
from xmlsearch.management.base import DataCommand, printable
from xmlsearch.models import Collection


class Command(DataCommand):
    help = "List the collections, or the files of one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("collection", nargs="?")

    def handle(self, *, collection: str | None, **_: Any) -> None:
        if collection:
            [stored] = self.collections([collection])
            for name in sorted(stored.documents.values_list("name", flat=True)):
                self.stdout.write(printable(name))
            return
        totals = {"files": Count("documents"), "size": Sum("documents__size", default=0)}
        rows = Collection.objects.annotate(**totals).values_list("name", "private", *totals)
        for name, private, files, size in sorted(rows):
            access = "private" if private else "public"
            self.stdout.write(f"{name}\t{access}\t{files:,} files\t{size / MB:,.1f} MB")
