from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from xmlsearch.export import FORMATS, Export
from xmlsearch.limits import Refusal
from xmlsearch.management.base import DataCommand, printable
from xmlsearch.search import Request, Search


class Command(DataCommand):
    help = "Write every hit to standard output. Put -- before a query that starts with a minus."
    status_if_unread = 0

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("query", nargs="*", help="words, phrases and operators")
        parser.add_argument("--tag", default="", help="a tag or path, such as author/name")
        parser.add_argument("--collection", action="append", default=[], help="may be repeated")
        parser.add_argument("--format", choices=FORMATS, default="csv", help="csv by default")
        parser.add_argument(
            "--column", action="append", default=[], help="a path to add; may be repeated"
        )
        parser.add_argument("--group", default="", help="keep only the group with this key")
        parser.add_argument("--path", default="", help="keep only the hits at this place")

    def handle(self, *args: Any, **options: Any) -> None:
        q = " ".join(options["query"])
        if not (q.strip() or options["tag"].strip()):
            raise CommandError("Give a query, a --tag, or both.")
        request = Request(q, options["tag"], options["group"], options["path"])
        try:
            search = Search(self.snapshot(options["collection"]), request)
            export = Export(search, options["column"])
        except Refusal as refusal:
            raise CommandError(printable(str(refusal))) from None
        for notice in search.notices:
            self.stderr.write(printable(notice))
        self.stdout.buffer.writelines(FORMATS[options["format"]].write(export))
