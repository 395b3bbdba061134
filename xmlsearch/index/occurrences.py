"""The occurrences of a query's words inside some of its hits, for marking them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, firsts
from xmlsearch.index.block import Block
from xmlsearch.index.finding import Finder
from xmlsearch.index.sites import Rows
from xmlsearch.query import tree
from xmlsearch.query.tree import Query, Scope, Text


class Occurrences(NamedTuple):
    row: Ints  # which of the nodes asked about it is in; one in two of them is listed twice
    node: Ints  # the smallest node that holds it, or -1 for a single word of the text
    start: Ints  # positions
    end: Ints
    term: Ints  # which of the query's sought words and phrases

    def take(self, chosen: Ints | Bools) -> Occurrences:
        return Occurrences._make([column[chosen] for column in self])


def occurrences_in(
    finder: Finder, query: Query, block: Block, nodes: Ints, most: int | None
) -> Occurrences:
    """With `most`, only so many of each word in each node."""
    terms = {text: number for number, text in enumerate(tree.sought(query))}
    parts = list(_listed(finder, query, Rows(block, nodes), terms, most))
    if len(parts) == 1:
        return parts[0]
    return Occurrences._make(map(np.concatenate, zip([NO_INTS] * 5, *parts, strict=True)))


def innermost_occurrences(finder: Finder, query: Query, block: Block, nodes: Ints) -> Occurrences:
    """Each matched place once, in the innermost of these ascending nodes, node by node."""
    found = occurrences_in(finder, query, block, nodes, None)
    attribute = found.node * (found.node >= block.elements)
    order = np.lexsort((-found.row, attribute, found.end, found.start))
    found = found.take(order)
    found = found.take(firsts(found.start) | firsts(found.end) | firsts(attribute[order]))
    return found.take(found.row.argsort(kind="stable"))


def _listed(
    finder: Finder, query: Query, rows: Rows, terms: Mapping[Text, int], most: int | None
) -> Iterator[Occurrences]:
    for leaf in tree.leaves(query):
        for sites in finder.sites(leaf):
            if sites.block is not rows.block:
                continue
            row, spans = sites.spans_in(rows, most)
            if isinstance(leaf, Scope):
                inner = Rows(rows.block, spans.node)
                for found in _listed(finder.under(leaf.tag), leaf.query, inner, terms, most):
                    yield found._replace(row=row[found.row])
            elif isinstance(leaf, Text):
                yield Occurrences(row, *spans, np.full(len(row), terms[leaf]))
