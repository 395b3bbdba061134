"""Counts per kind of node, from which the path summary is added up."""

from collections.abc import Callable
from itertools import pairwise
from typing import Protocol

import numpy as np

from xmlsearch.arrays import Bools, Ints, firsts
from xmlsearch.documents.table import Flag, Table

COUNTS = ("count", "with_text", "inline", "parents", "words", "leading", "unlike", "records")
"""The columns of a tally, named as in `conceptemy.PathStats`."""
_PLACE = Flag.OUTERMOST | Flag.CONTAINER
_ELEMENTS_AT_ONCE = 1 << 16


class _Nodes(Protocol):
    """A table or a block."""

    parent: Ints
    kind: Ints
    flags: Ints
    ordinal: Ints
    value: Ints


def tally(table: _Nodes, words_in: Callable[[Ints], Ints], kinds: int, nodes: Ints) -> Ints:
    """A row for each kind, over the ascending nodes of whole slots."""
    nodes = nodes[table.flags.take(nodes) & Flag.REPEATED == 0]
    kind, parent = table.kind.take(nodes).astype(np.int64), table.parent.take(nodes)
    first_attribute = len(table.ordinal)
    split = nodes.searchsorted(first_attribute)
    elements, host = nodes[:split], parent[:split]
    host_flags = table.flags.take(host)

    def count(chosen: Bools) -> Ints:
        return np.bincount(kind[:split][chosen], minlength=kinds)

    attributes = np.bincount(kind[split:], minlength=kinds)
    columns = [
        np.bincount(kind, minlength=kinds),
        count(table.flags.take(elements) & Flag.OWN_TEXT != 0),
        count((host >= 0) & (host_flags & Flag.OWN_TEXT != 0)),
        count(table.ordinal.take(elements) == 1) + attributes,
        np.bincount(kind, words_in(nodes), kinds).astype(np.int64),
        count((host >= 0) & (host == elements - 1) & (host_flags & Flag.REPEATED == 0)),
        _unlike(table, nodes[split:] - first_attribute, kind[split:], parent[split:], kinds),
        count((host >= 0) & (table.flags.take(elements) & _PLACE == Flag.OUTERMOST)),
    ]
    return np.stack(columns, axis=1)


def tally_table(table: Table, length: Ints) -> Ints:
    """`tally` of every node, a few slots at a time."""
    elements = len(table.opening)
    cuts = table.roots[firsts(table.roots // _ELEMENTS_AT_ONCE) | (table.roots == elements)]
    attribute_cuts = table.parent[elements:].searchsorted(cuts.astype(np.int32)) + elements
    total = np.zeros((len(table.kinds), len(COUNTS)), np.int64)
    for own, attributes in zip(pairwise(cuts), pairwise(attribute_cuts), strict=True):
        nodes = np.concatenate([np.arange(*own), np.arange(*attributes)])
        total += tally(table, length.take, len(table.kinds), nodes)
    return total


def _unlike(table: _Nodes, attributes: Ints, kind: Ints, owner: Ints, kinds: int) -> Ints:
    """Per kind, the distinct pairs of a value and the parent of its element."""
    host = table.parent.take(owner).astype(np.int64)
    pair = np.where(host < 0, owner + len(table.parent), host) << 32 | table.value.take(attributes)
    by_kind = np.lexsort((pair, kind))
    kind = kind[by_kind]
    return np.bincount(kind[firsts(kind) | firsts(pair[by_kind])], minlength=kinds)
