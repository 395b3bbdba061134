from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from xmlsearch.management.base import DataCommand
from xmlsearch.storage.backup import back_up


class Command(DataCommand):
    help = "Copy everything stored, as of one moment, into a new folder. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument(
            "--without-index", action="store_true", help="smaller; the index is rebuilt on restore"
        )

    def handle(self, *, folder: Path, without_index: bool, **_: Any) -> None:
        missing = back_up(folder.resolve(), with_index=not without_index)
        self.stdout.write(f"Backed up to {folder}")
        if missing:
            raise CommandError(
                f"The data folder lacks {', '.join(missing)}. Run `xmlsearch verify`."
            )
