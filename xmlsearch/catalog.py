"""The one gate for who sees what: from a reader to a consistent snapshot of the index.

Every page calls this, so the usual case is one small query in plain SQL, with no ORM.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from django.conf import settings
from django.db import connection

from xmlsearch.index import BlockRef, CollectionIndex, DamagedBlock, Snapshot
from xmlsearch.models import Collection, lines_of

if TYPE_CHECKING:
    from django.contrib.auth.models import AbstractBaseUser, AnonymousUser
    from django.db.models import QuerySet

    Reader = AbstractBaseUser | AnonymousUser


class UnknownCollection(LookupError):
    """There is no such collection, or the reader may not know that there is."""

    def __str__(self) -> str:
        return f"There is no collection named “{self.args[0]}”."


class _Row(NamedTuple):
    id: int
    name: str
    title: str
    title_path: str
    excluded_paths: str
    neighborhood: str
    revision: str


class _Filter(NamedTuple):
    sql: str
    parameters: tuple[int, ...] = ()


_COLUMNS = ", ".join(f"c.{column}" for column in _Row._fields)
_EVERYTHING = _Filter("TRUE")
_GRANTED = """NOT c.private
    OR c.id IN (SELECT collection_id FROM xmlsearch_collection_users WHERE user_id = %s)
    OR c.id IN (SELECT collection_id FROM xmlsearch_collection_groups
                JOIN auth_user_groups USING (group_id) WHERE user_id = %s)"""

_MOST_COMBINATIONS = 16

# The last state seen of each collection. A row that differs in any column is loaded again.
_loaded: dict[int, tuple[_Row, Snapshot]] = {}
# Snapshots of several collections, which share those blocks. Any change empties this.
_combined: dict[tuple[CollectionIndex, ...], Snapshot] = {}


def snapshot_for(user: Reader, names: Iterable[str] = ()) -> Snapshot:
    """The named collections, or all that this reader may see. Raises UnknownCollection.

    A collection that is `rebuilding` has no blocks until its reindex ends.
    """
    return _snapshot(_filter_for(user), names)


def indexes_for(user: Reader, names: Iterable[str] = ()) -> tuple[CollectionIndex, ...]:
    return snapshot_for(user, names).collections


def collections_for(user: Reader) -> QuerySet[Collection]:
    """The collections that this reader may see, as models."""
    return Collection.objects.filter(pk__in=[row.id for row in _rows(_filter_for(user))])


def unrestricted_snapshot(names: Iterable[str] = ()) -> Snapshot:
    """For commands and jobs, which can read the data folder anyway. Never for a request."""
    return _snapshot(_EVERYTHING, names)


def _filter_for(user: Reader) -> _Filter:
    if not user.is_active:
        return _Filter("NOT c.private")
    if getattr(user, "is_superuser", False):
        return _EVERYTHING
    return _Filter(_GRANTED, (user.pk, user.pk))


def _query(sql: str, parameters: tuple[int, ...]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())


def _rows(allowed: _Filter) -> list[_Row]:
    sql = f"SELECT {_COLUMNS} FROM xmlsearch_collection c WHERE {allowed.sql} ORDER BY c.name"
    return [_Row(*row) for row in _query(sql, allowed.parameters)]


def _snapshot(allowed: _Filter, names: Iterable[str]) -> Snapshot:
    wanted = set(filter(None, names))
    while True:
        rows = [row for row in _rows(allowed) if not wanted or row.name in wanted]
        if missing := wanted.difference(row.name for row in rows):
            raise UnknownCollection(min(missing))
        singles = list(filter(None, map(_open, rows)))
        if len(singles) == len(rows):
            return singles[0] if len(singles) == 1 else _combine(singles)


def _combine(singles: list[Snapshot]) -> Snapshot:
    indexes = tuple(single.collections[0] for single in singles)
    snapshot = _combined.get(indexes)
    if snapshot is None:
        _forget_deleted()
        if len(_combined) >= _MOST_COMBINATIONS:
            _combined.clear()
        snapshot = _combined[indexes] = Snapshot(indexes)
    return snapshot


def _open(row: _Row) -> Snapshot | None:
    """The collection as of this row, or None if a writer has published since it was read."""
    known = _loaded.get(row.id)
    if known and known[0] == row:
        return known[1]
    blocks = _query(
        """SELECT b.file, CAST(b.masked AS TEXT), CAST(b.options AS TEXT)
        FROM xmlsearch_block b WHERE b.collection_id = %s ORDER BY b.position""",
        (row.id,),
    )
    folder, excluded = settings.DATA_FOLDER, set(lines_of(row.excluded_paths))
    refs = tuple(BlockRef(folder / file, frozenset(json.loads(masks))) for file, masks, _ in blocks)
    neighborhood = folder / row.neighborhood if row.neighborhood else None
    index = CollectionIndex(row.name, row.title or row.name, refs, neighborhood, row.title_path)
    snapshot = None
    if all(excluded.issubset(json.loads(options)["excluded_paths"]) for *_, options in blocks):
        with suppress(DamagedBlock):
            snapshot = Snapshot((index,))
    if _rows(_Filter("c.id = %s", (row.id,))) != [row]:
        return None
    if snapshot is None:
        return Snapshot((replace(index, blocks=(), neighborhood=None, rebuilding=True),))
    _loaded[row.id] = row, snapshot
    _combined.clear()
    _forget_deleted()
    return snapshot


def _forget_deleted() -> None:
    """An open block keeps its disk space, even once it is deleted."""
    for gone in set(_loaded).difference(row.id for row in _rows(_EVERYTHING)):
        _loaded.pop(gone, None)
        _combined.clear()
