from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from xmlsearch.management.base import DataCommand
from xmlsearch.storage.backup import restore


class Command(DataCommand):
    help = "Fill an empty installation, on SQLite or PostgreSQL, from a backup."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="as written by `xmlsearch backup`")

    def handle(self, *, folder: Path, **_: Any) -> None:
        missing = restore(folder)
        self.stdout.write(f"Restored {len(self.collections([]))} collections from {folder}")
        if missing:
            raise CommandError(f"The backup lacks {', '.join(missing)}. Run `xmlsearch verify`.")
