"""Occurrences that run over a tag. One with a word in a hit further in does not count."""

from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, among, distinct, ranges
from xmlsearch.index.finding import Finder
from xmlsearch.index.sites import Sites


class Overlaps(NamedTuple):
    """The nearest candidate of each occurrence, and those inside that one which have its words."""

    node: Ints
    which: Ints  # for each inner candidate, its occurrence
    inner: Ints

    def blocked(self, is_hit: Bools) -> Bools:
        """Which occurrences do not count, given which inner candidates are hits."""
        return np.bincount(self.which[is_hit], minlength=len(self.node)) > 0


def find_overlaps(finder: Finder, found: list[Sites], rows: Ints) -> Overlaps | None:
    """Only for inner candidates among the ascending rows; None if there is no such overlap."""
    if not finder.candidates.nests:
        return None
    forest, lift = finder.forest, finder.candidates.lift
    holders, pairs, count = [], [], 0
    for sites in found:
        node, start, end = sites.crossing
        if not len(node):
            continue
        sizes = end - start
        which = np.arange(len(node)).repeat(sizes)
        holder = forest.own(sites, node)
        inner = forest.own(sites, sites.block.stream.owners(ranges(start, sizes)))
        if finder.tag:
            kept, lifted = lift(holder)
            holder = np.full(len(node), -1)
            holder[kept] = lifted
            # Those with no candidate around all their words are nobody's.
            owned = (holder.take(which) >= 0).nonzero()[0]
            kept, inner = lift(inner.take(owned))
            which = which.take(owned.take(kept))
        while len(inside := (inner != holder.take(which)).nonzero()[0]):
            which, inner = which.take(inside), inner.take(inside)
            if len(listed := among(inner, rows).nonzero()[0]):
                pairs.append((which.take(listed) + count, inner.take(listed)))
            inner = finder.around(inner)
        holders.append(holder)
        count += len(holder)
    if not pairs:
        return None
    which, inner = map(np.concatenate, zip(*pairs, strict=True))
    overlapping = distinct(which)
    return Overlaps(np.concatenate(holders)[overlapping], overlapping.searchsorted(which), inner)


def without_blocked(finder: Finder, found: list[Sites], nodes: Ints) -> Ints:
    """The hits of a query that any one occurrence satisfies, given the nearest candidates."""
    overlaps = find_overlaps(finder, found, nodes)
    if overlaps is None:
        return nodes
    doubtful = distinct(overlaps.node)
    occurrences = np.zeros(len(doubtful), np.int64)
    for having, counts in map(finder.tally, found):
        has = among(doubtful, having)
        occurrences[has] += counts[having.searchsorted(doubtful[has])]
    lost = NO_INTS
    # Each round settles one more level, since a verdict depends only on those further in.
    while True:
        blocked = overlaps.node[overlaps.blocked(~among(overlaps.inner, lost))]
        left = occurrences - np.bincount(doubtful.searchsorted(blocked), minlength=len(doubtful))
        lost, before = doubtful[left == 0], lost
        if np.array_equal(lost, before):
            return np.delete(nodes, nodes.searchsorted(lost)) if len(lost) else nodes
