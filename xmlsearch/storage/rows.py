"""Inserting many rows as they are."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.db import connections
from django.db.models import Model


def insert_rows(
    model: type[Model],
    names: Sequence[str],
    rows: Iterable[Sequence[Any]],
    database: str = "default",
) -> None:
    """Several times quicker than `bulk_create`, and stamps no new times on what it is given."""
    connection = connections[database]
    quote = connection.ops.quote_name
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    columns = ", ".join(quote(field.column) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    preparers = [_preparer(field, connection) for field in fields]
    values: Any = (
        [prepare(value) for prepare, value in zip(preparers, row, strict=True)] for row in rows
    )
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({places})", values
        )


def _preparer(field: Any, connection: Any) -> Callable[[Any], Any]:
    """Makes a column's values ready for the database. Most repeat the one above them."""
    last, prepared = object(), None

    def prepare(value: Any) -> Any:
        nonlocal last, prepared
        if value is not last:
            last, prepared = value, field.get_db_prep_save(value, connection)
        return prepared

    return prepare
