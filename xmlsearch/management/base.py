"""What the product's commands share."""

import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from xmlsearch import catalog
from xmlsearch.index import Snapshot
from xmlsearch.ingest.report import Report
from xmlsearch.jobs import Progress
from xmlsearch.jobs.failures import explain
from xmlsearch.models import Collection
from xmlsearch.storage.preparation import prepare


def printable(text: str) -> str:
    """A file's name must not be able to send escape codes to the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _refuse_undecoded(value: object) -> None:
    """Bytes that the locale cannot read would be taken for breaks between words."""
    for each in value if isinstance(value, list) else [value]:
        if isinstance(each, str) and re.search("[\udc80-\udcff]", each):
            raise CommandError(
                f"“{printable(each)}” is not {sys.getfilesystemencoding()} text, which the locale "
                "says it is. Use UTF-8 for both the locale and the terminal or script."
            )


class DataCommand(BaseCommand):
    """Prepares the data folder first, and ends a foreseeable failure with a plain message."""

    requires_system_checks: tuple[str, ...] = ()
    suppressed_base_arguments = {  # noqa: RUF012
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    status_if_unread = 128 + int(signal.SIGPIPE)  # as other programs end on a closed pipe

    def prepare(self) -> None:
        prepare()

    def execute(self, *args: Any, **options: Any) -> Any:
        for value in options.values():
            _refuse_undecoded(value)
        try:
            self.prepare()
            outcome = super().execute(*args, **options)
            self.stdout.flush()
            return outcome
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python would flush again on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(self.status_if_unread)
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None
        except Exception as error:
            if cause := explain(error):
                raise CommandError(cause) from error
            raise

    def collections(self, names: list[str]) -> list[Collection]:
        """The named collections, or all of them."""
        known = {collection.name: collection for collection in Collection.objects.all()}
        if missing := [name for name in names if name not in known]:
            choices = ", ".join(known) or "none yet"
            raise CommandError(f"There is no collection named “{missing[0]}”. Known: {choices}.")
        return [known[name] for name in names or known]

    def snapshot(self, names: list[str]) -> Snapshot:
        """The named collections or all, private ones too. Rebuilds an index that is unusable."""
        try:
            indexes = catalog.unrestricted_snapshot(names).collections
        except catalog.UnknownCollection:
            self.collections(names)
            raise
        for index in indexes:
            if index.rebuilding:
                self._rebuild(self.collections([index.name])[0])
        return catalog.unrestricted_snapshot(names)

    def current_collections(self, names: list[str]) -> Iterator[Collection]:
        """As `collections`, each with its index rebuilt first if that is outdated or damaged."""
        from xmlsearch.storage.publishing import needs_reindex

        for collection in self.collections(names):
            if needs_reindex(collection):
                self._rebuild(collection)
            yield collection

    def _rebuild(self, collection: Collection) -> None:
        from xmlsearch.ingest.reindexing import reindex

        with self.progress(f"Rebuilding {collection.name}") as progress:
            self.name_refusals(reindex(collection, progress))

    def name_refusals(self, report: Report) -> None:
        for name, refusal in sorted(report.refused.items()):
            self.stderr.write(printable(f"{name}: {refusal}"))

    @contextmanager
    def progress(self, label: str) -> Iterator[Progress]:
        """A progress bar, on a terminal only."""
        if not sys.stderr.isatty():
            yield lambda share: None
            return
        from tqdm import tqdm

        tqdm.monitor_interval = 0  # Its thread would be forked with the pool.
        layout = "{desc} {percentage:3.0f}% {bar} {elapsed}, {remaining} left"
        with tqdm(desc=label, total=1.0, bar_format=layout, leave=False, delay=0.5) as bar:

            def show(share: float) -> None:
                bar.update(min(share, 1.0) - bar.n)

            yield show
