"""What the count view adds to the bare counts: where each value is from, and what else to count."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from xmlsearch.arrays import distinct, offsets, ranges
from xmlsearch.documents.tagpath import quoted
from xmlsearch.index import Snapshot
from xmlsearch.search import Search
from xmlsearch.search.facets import ValueCount
from xmlsearch.search.places import context_at
from xmlsearch.search.result import HitGroup
from xmlsearch.search.values import Values
from xmlsearch.search.vocabulary import tag_counts, tags_with_value

_MOST_OFFERED = 4
_LEAST_SHARE = 0.1


@dataclass
class CountRow:
    value: str
    count: int
    records: int  # "#fritz" in five plays is five people
    title: str  # of the record, if there is only one


def with_records(found: Search, values: Values, counts: list[ValueCount]) -> list[CountRow]:
    """`values` are those of the search's chosen hits, and `counts` some of their tally."""
    numbers = np.arange(found.hits.total) if found.chosen is None else found.chosen
    _, record = np.unique(found.hits.record[numbers], return_inverse=True)
    span = int(record.max()) + 1
    row_of = {each.value: row for row, each in enumerate(counts)}
    rows = np.array([row_of.get(text, -1) for text in values.texts], np.int64)[values.items]
    # Each list of values is cut down to the rows shown, and read once for each record that has it.
    bounds, rows = offsets(rows >= 0)[values.bounds], rows[rows >= 0]
    lists, holders = np.divmod(distinct(values.list_of.astype(np.int64) * span + record), span)
    sizes = np.diff(bounds)[lists]
    pairs = rows[ranges(bounds[lists], sizes)] * span + holders.repeat(sizes)
    if "" in row_of:
        pairs = np.append(pairs, row_of[""] * span + record[values.having("")])
    rows, holders = np.divmod(distinct(pairs), span)
    records = np.bincount(rows, minlength=len(counts))

    a_hit = np.empty(span, np.int64)
    a_hit[record] = numbers
    is_alone = records[rows] == 1
    hits = found.show(a_hit[holders[is_alone]].tolist())
    titles = {row: hit.title for row, hit in zip(rows[is_alone].tolist(), hits, strict=True)}
    return [
        CountRow(each.value, each.count, int(records[row]), titles.get(row, ""))
        for row, each in enumerate(counts)
    ]


def keyed_fields(groups: list[HitGroup]) -> list[str]:
    """Fields with many of the hits that an attribute names, such as `datafield[@tag='650']`."""
    counts = Counter[str]()
    for each in (path for group in groups for path in group.paths):
        if (context := context_at(each.place)) and (key := context.key):
            field = f"{context.path[key.step]}[@{key.attribute}={quoted(context.value)}]"
            counts[field] += each.count
    least = _LEAST_SHARE * sum(group.count for group in groups)
    return [field for field, count in counts.most_common(_MOST_OFFERED) if count >= least]


def meant_by(snapshot: Snapshot, unknown: str) -> list[str]:
    """What an unknown tag may stand for: an attribute, or the field with that key."""
    attributes = [
        name for name in tag_counts(snapshot) if name.casefold() == f"@{unknown}".casefold()
    ]
    return [*attributes, *tags_with_value(snapshot, unknown)][:_MOST_OFFERED]
