"""Copying everything stored, as of one moment, and putting it back.

A backup is itself a data folder with an SQLite database, whichever database it came from. So any
later release can migrate it, and restoring it is also the way from one database to another.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.models import Model

from xmlsearch.limits import Refusal
from xmlsearch.models import Collection, Installation, UnusedFile, Worker
from xmlsearch.storage.drafts import drafting
from xmlsearch.storage.folder import files_kept, locate, sync, write_durably
from xmlsearch.storage.preparation import migrate
from xmlsearch.storage.rows import insert_rows
from xmlsearch.storage.sweeper import files_in_use

_DATABASE = "xmlsearch.sqlite3"
_COPY = "copy"


def back_up(target: Path, *, with_index: bool = True) -> list[str]:
    """The target appears only once it is whole. Returns the originals that were missing."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise Refusal(f"{target} is not empty. Name a new folder for the backup.")
    partial = target.with_name(f"{target.name}.partial-{os.getpid()}")
    partial.mkdir(mode=0o700, parents=True)
    try:
        with files_kept(), _database_at(partial / _DATABASE):
            _copy_database_out(partial / _DATABASE)
            files = [f for f in files_in_use(_COPY) if with_index or not _is_derived(f)]
            missing = _copy_files([*files, "identity", "secret_key"], locate(""), partial)
        sync(partial / _DATABASE)
        partial.replace(target)
        sync(target.parent)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return missing


def restore(source: Path) -> list[str]:
    """Nothing counts until the last transaction, so a restore that is cut short can be repeated."""
    if not (source / _DATABASE).is_file():
        raise Refusal(f"{source} is not a backup: it has no {_DATABASE}.")
    if Collection.objects.exists() or User.objects.exists():
        raise Refusal(
            "This installation has collections or users, which a restore would replace. "
            "Set XMLSEARCH_DATA to a new folder, and DATABASE_URL, if set, to a new database."
        )
    with files_kept(), drafting() as draft:
        # Migrate a copy: the backup may be from an earlier release, and must stay as it is.
        for part in source.glob(f"{_DATABASE}*"):
            shutil.copyfile(part, draft.scratch / part.name)
        with _database_at(draft.scratch / _DATABASE):
            migrate(_COPY)
            missing = _copy_files(files_in_use(_COPY), source, locate(""))
            write_durably(locate("secret_key"), (source / "secret_key").read_text())
            _copy_rows(_COPY, "default", leaving=(Installation, UnusedFile, Worker))
    return missing


def _is_derived(file: str) -> bool:
    return file.startswith("index/")


@contextmanager
def _database_at(path: Path) -> Iterator[None]:
    described = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path}}
    connections.settings[_COPY] = connections.configure_settings(described)["default"]
    try:
        yield
    finally:
        connections[_COPY].close()
        del connections[_COPY], connections.settings[_COPY]


def _copy_database_out(path: Path) -> None:
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
        return
    migrate(_COPY)
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        _copy_rows("default", _COPY)


def _copy_rows(source: str, target: str, leaving: tuple[type[Model], ...] = ()) -> None:
    models = [
        model
        for model in apps.get_models(include_auto_created=True)
        if model not in leaving and not model._meta.proxy
    ]
    database = connections[target]
    with transaction.atomic(target), database.cursor() as cursor:
        for statement in database.ops.sql_flush(no_style(), [m._meta.db_table for m in models]):
            cursor.execute(statement)
        for model in models:
            fields = [field.attname for field in model._meta.concrete_fields]
            rows = model._base_manager.using(source).values_list(*fields)
            insert_rows(model, fields, rows.iterator(), target)
        for statement in database.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_files(files: Iterable[str], source: Path, target: Path) -> list[str]:
    missing, folders = [], {target}
    for file in sorted(files):
        if Path(file).is_absolute() or ".." in Path(file).parts:
            raise Refusal(f"The database names a file outside its data folder: {file}")
        if (source / file).exists():
            (target / file).parent.mkdir(parents=True, exist_ok=True)
            sync(Path(shutil.copy(source / file, target / file)))
            folders.update(target / parent for parent in Path(file).parents)
        elif not _is_derived(file):
            missing.append(file)
    for folder in folders:
        sync(folder)
    return missing
