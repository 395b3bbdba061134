"""A search's hits as one list, a hit or a record to a row, best first or sorted by a facet."""

from dataclasses import dataclass

import numpy as np

from xmlsearch.arrays import Ints
from xmlsearch.search.evaluation import Search
from xmlsearch.search.facets import facet, ranks
from xmlsearch.search.result import Hit


@dataclass
class Row:
    hit: Hit  # of a record, its best
    count: int  # the hits that the row stands for
    values: list[str]  # what it was sorted by


@dataclass(frozen=True)
class Order:
    by: str = ""
    descending: bool = False


def list_hits(search: Search, order: Order, offset: int, limit: int) -> list[Row]:
    if not order.by:
        return [Row(hit, 1, []) for hit in search.show(search.page(offset, limit))]
    numbers = _chosen(search)
    return _rows(search, numbers, np.ones(len(numbers), np.int64), order, offset, limit)


def list_records(search: Search, order: Order, offset: int, limit: int) -> list[Row]:
    """Unless sorted, the records with the most hits come first."""
    numbers = _chosen(search)
    numbers = numbers[np.argsort(-search.hits.merit[numbers])]
    _, best, counts = np.unique(search.hits.record[numbers], return_index=True, return_counts=True)
    return _rows(search, numbers[best], counts, order, offset, limit)


def hit_ranks(search: Search, order: Order) -> Ints | None:
    """For every hit, its place in the order; None if there is no order."""
    return ranks(facet(search.hits, order.by, None), order.descending) if order.by else None


def _chosen(search: Search) -> Ints:
    return np.arange(search.hits.total) if search.chosen is None else search.chosen


def _rows(
    search: Search, numbers: Ints, counts: Ints, order: Order, offset: int, limit: int
) -> list[Row]:
    values = facet(search.hits, order.by, numbers) if order.by else None
    keys = [-search.hits.merit[numbers], -counts]
    if values:
        keys.append(ranks(values, order.descending))
    shown = np.lexsort(keys)[offset : offset + limit]
    lists = values._replace(list_of=values.list_of[shown]).lists() if values else [[]] * len(shown)
    return list(
        map(Row, search.show(numbers[shown].tolist()), counts[shown].tolist(), lists, strict=True)
    )
