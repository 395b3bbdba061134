"""Counting, sorting and narrowing hits by collection, by file or by the values of a tag path."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from xmlsearch import limits
from xmlsearch.arrays import Ints, Numbering
from xmlsearch.documents.tagpath import parse_tag_path
from xmlsearch.index.hits import Hits
from xmlsearch.search.values import Values, hit_values
from xmlsearch.search.vocabulary import has_tags
from xmlsearch.text.folding import fold
from xmlsearch.text.intervals import read_number

# No XML name has a dollar sign, and many a vocabulary has a `collection` or a `file`.
COLLECTION, FILE = "$collection", "$file"
_VALUE_BYTES = 400
_DIGITS = re.compile("[0-9]+")


@dataclass
class ValueCount:
    value: str  # empty for the hits that have none
    count: int


def facet(hits: Hits, by: str, among: Ints | None) -> Values:
    """The values of these hits, or of all. Raises Refusal if `by` names nothing."""
    if by in (COLLECTION, FILE):
        return _sources(hits, by, among)
    limits.check_length("The path", by)
    path = parse_tag_path(by)
    if not has_tags(hits.snapshot, path):
        hint = "" if "@" in by else " An attribute is written with @, as in @type."
        raise limits.Refusal(f"Nothing here has the tag “{by}”.{hint}")
    return hit_values(hits, path, among, _VALUE_BYTES)


def _sources(hits: Hits, by: str, among: Ints | None) -> Values:
    names, of_hit = Numbering[str](), np.empty(hits.total, np.int64)
    for at, numbers, nodes in hits.by_part():
        block, collection = hits.snapshot.parts[at].block, hits.snapshot.owners[at].name
        if by == COLLECTION:
            of_hit[numbers] = names.of(collection)
        else:
            slots, which = np.unique(block.slots_of(nodes), return_inverse=True)
            files = [f"{collection}/{block.slots[slot].name}" for slot in slots.tolist()]
            of_hit[numbers] = names(files)[which]
    each = np.arange(len(names.items) + 1)
    list_of = (of_hit if among is None else of_hit[among]) + 1
    return Values(names.items, each[:-1], np.append(0, each), list_of)


def narrowed(hits: Hits, among: Ints | None, where: Iterable[tuple[str, str]]) -> Ints | None:
    """Those of the hits that have each of these values. None stands for all the hits."""
    for by, value in where:
        kept = facet(hits, by, among).having(value).nonzero()[0]
        among = kept if among is None else among[kept]
    return among


def _in_order(text: str) -> tuple[bool, float, str, str]:
    """Numbers by size, then texts without regard to case or accents, with 9 before 10."""
    number = read_number(text)
    padded = _DIGITS.sub(lambda digits: digits[0].zfill(12), fold(text))
    return number is None, number or 0, padded, text


def ranks(values: Values, descending: bool) -> Ints:
    """Per hit, the place of its first value in order. Hits with none come last either way."""
    keys = list(map(_in_order, values.texts))
    order = sorted(range(len(keys)), key=keys.__getitem__, reverse=descending)
    rank = np.full(len(keys) + 1, len(keys))
    rank[order] = np.arange(len(keys))
    return rank[values.first()]


def tally(values: Values, *, by_value: bool) -> list[ValueCount]:
    """Commonest first, or in the values' own order; then the hits that have no value."""
    pairs = [pair for pair in zip(values.texts, values.counts().tolist(), strict=True) if pair[1]]
    pairs.sort(key=lambda pair: _in_order(pair[0]) if by_value else (-pair[1], pair[0]))
    if lacking := int(values.having("").sum()):
        pairs.append(("", lacking))
    return [ValueCount(*pair) for pair in pairs]
