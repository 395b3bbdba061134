"""Making the data folder and its database ready, which every command does for itself."""

import secrets
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection, connections, transaction

from xmlsearch.models import Installation, new_token
from xmlsearch.storage.folder import (
    AREAS,
    LOCKS,
    WORK,
    locate,
    lock_file,
    locked,
    sync,
    write_durably,
)

# The folder's identity until the database has one, so that a first start can die at any point.
_UNCLAIMED = "new"


def prepare() -> None:
    """Safe to call from many processes at once, and quick when there is nothing to do."""
    make_folders()
    with locked(lock_file("prepare")):
        if not locate("secret_key").exists():
            write_durably(locate("secret_key"), secrets.token_urlsafe(50))
        if _needs_migration():
            migrate()
        _tie_database_to_folder()


def make_folders() -> None:
    root = locate("")
    folders = [locate(area) for area in (LOCKS, *AREAS, WORK)]
    if all(folder.exists() for folder in folders):
        return
    # In this order, because another first start may be under way, and makes locks/ before all else.
    if any(map(_holds_files, folders)) and not any(locate(n).exists() for n in (LOCKS, "identity")):
        raise ImproperlyConfigured(
            f"{root} holds other files. Set XMLSEARCH_DATA to a new or empty folder."
        )
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
    for folder in (locate("index"), root):
        sync(folder)


def is_new() -> bool:
    """Whether there is certainly nothing stored yet."""
    return not locate("identity").exists()


def migrate(database: str = "default") -> None:
    """In one transaction: Django alone may be killed between a migration and its record."""
    with connections[database].constraint_checks_disabled(), transaction.atomic(database):
        call_command("migrate", database=database, verbosity=0, skip_checks=True)


def _holds_files(folder: Path) -> bool:
    return any(folder.glob("*"))


def _needs_migration() -> bool:
    """Compares file names, because loading Django's migration graph takes longer than a search."""
    known = {
        (app.label, path.stem)
        for app in apps.get_app_configs()
        for path in Path(app.path, "migrations").glob("[0-9]*.py")
    }
    if "django_migrations" not in connection.introspection.table_names():
        return True
    with connection.cursor() as cursor:
        cursor.execute("SELECT app, name FROM django_migrations")
        applied = set(cursor.fetchall())
    if any(app == "xmlsearch" for app, _ in applied - known):
        raise ImproperlyConfigured(
            f"{settings.DATA_FOLDER} was written by a newer release of xmlsearch. Upgrade to it."
        )
    return bool(known - applied)


def _tie_database_to_folder() -> None:
    """With the wrong database, every original would look unused, and be swept away."""
    path = locate("identity")
    row = Installation.objects.first()
    if row is None and not path.exists():
        write_durably(path, _UNCLAIMED)
    if path.exists() and path.read_text() == _UNCLAIMED:
        row = row or Installation.objects.create(identity=new_token())
        write_durably(path, row.identity)
    if not (row and path.exists() and path.read_text() == row.identity):
        raise ImproperlyConfigured(
            f"The data folder {settings.DATA_FOLDER} and the database do not belong together. "
            "Check XMLSEARCH_DATA and DATABASE_URL. To move to another database, "
            "use `xmlsearch backup` and `xmlsearch restore`."
        )
