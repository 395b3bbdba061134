import socket
import sys
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError
from django.utils.text import slugify

import xmlsearch
from xmlsearch.ingest.archives import ARCHIVE_ENDINGS
from xmlsearch.management.base import DataCommand
from xmlsearch.models import Collection, Installation
from xmlsearch.operations.first_admin import setup_path
from xmlsearch.operations.server import supervise

DEMO = Path(xmlsearch.__file__).with_name("demo")


class Command(DataCommand):
    help = "Run the site and its worker. With no data and no paths, load a small demo."
    requires_system_checks = ("xmlsearch",)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", metavar="PATH", nargs="*", type=Path, help="files or folders to ingest first"
        )
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0: any free one")
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
        parser.add_argument("--no-worker", action="store_true", help="run the site alone")

    def handle(self, *, paths: list[Path], host: str, port: int, **options: Any) -> None:
        listener = _bind(host, port)
        self._load(paths)
        address, port = listener.getsockname()[:2]
        if not settings.PUBLIC_URL and address not in ("127.0.0.1", "::1"):
            # Open to the network with no address given: readers may know it by any name.
            settings.ALLOWED_HOSTS = ["*"]
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
        origin = f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"
        origin = settings.CSRF_TRUSTED_ORIGINS[0] if settings.PUBLIC_URL else origin
        listener.listen()
        self.stdout.write(f"Search at {settings.PUBLIC_URL or origin + '/'}")
        if path := setup_path():
            self.stdout.write(f"Create the first admin at {origin}{path}")
        self.stdout.flush()
        sys.exit(supervise(listener, with_worker=not options["no_worker"]))

    def _load(self, paths: list[Path]) -> None:
        groups: dict[str, list[Path]] = {}
        for path in paths:
            groups.setdefault(_collection_for(path), []).append(path)
        for name, group in groups.items():
            self._ingest(name, group)
        # Only at the first start, so that a demo that was deleted stays deleted.
        first_start = Installation.objects.filter(has_served=False)
        if first_start.exists() and not Collection.objects.exists() and not settings.PUBLIC_URL:
            self._ingest("demo", [DEMO])
            Collection.objects.filter(name="demo").update(title="The Ternsey archive (demo)")
        first_start.update(has_served=True)

    def _ingest(self, name: str, paths: list[Path]) -> None:
        # If files are refused they are named, and the rest is still worth serving.
        with suppress(SystemExit):
            call_command("ingest", name, *(path.absolute() for path in paths), stdout=self.stdout)


def _bind(host: str, port: int) -> socket.socket:
    """Before any ingest, so that a port in use is known at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    # Else a small response on a kept connection waits 40 ms for the client to acknowledge its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        listener.close()
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another with --port or --host."
        ) from None
    return listener


def _collection_for(path: Path) -> str:
    """A folder or archive gives its name; loose files take that of their folder."""
    path = path.resolve()
    ending = next((end for end in ARCHIVE_ENDINGS if path.name.lower().endswith(end)), None)
    name = path.name[: -len(ending)] if ending else (path if path.is_dir() else path.parent).name
    return slugify(name, allow_unicode=True)[:64] or "files"
