"""Occurrences that run over a tag. One with a word in a hit further in does not count."""

from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, among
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


def find_overlaps(finder: Finder, found: list[Sites]) -> Overlaps | None:
    if not finder.candidates.nests:
        return None
    forest, lift = finder.forest, finder.candidates.lift
    holders, pairs, count = [], [], 0
    for sites in found:
        if crossings := sites.crossings:
            kept, node = lift(forest.own(sites, crossings.node))
            holder = np.full(len(crossings.node), -1)
            holder[kept] = node
            kept, inner = lift(forest.own(sites, crossings.owner))
            which = crossings.which[kept]
            # Those with no candidate around all their words are nobody's.
            inner = np.where(holder[which] < 0, -1, inner)
            while len(inside := (inner != holder[which]).nonzero()[0]):
                which, inner = which[inside], inner[inside]
                pairs.append((which + count, inner))
                inner = finder.around(inner)[1]
            holders.append(holder)
            count += len(holder)
    if not pairs:
        return None
    which, inner = map(np.concatenate, zip(*pairs, strict=True))
    return Overlaps(np.concatenate([NO_INTS, *holders]), which, inner)


def without_blocked(finder: Finder, found: list[Sites], overlaps: Overlaps) -> Ints:
    """The hits of a query that any one occurrence satisfies."""
    nodes = finder.nearest(found)
    doubtful = np.unique(overlaps.node[overlaps.which])
    occurrences = np.zeros(len(doubtful), np.int64)
    for having, counts in map(finder.tally, found):
        has = among(doubtful, having)
        occurrences[has] += counts[having.searchsorted(doubtful[has])]
    is_nearest, lost = among(overlaps.inner, nodes), NO_INTS
    # Each round settles one more level, since a verdict depends only on those further in.
    while True:
        blocked = overlaps.node[overlaps.blocked(is_nearest & ~among(overlaps.inner, lost))]
        left = occurrences - np.bincount(doubtful.searchsorted(blocked), minlength=len(doubtful))
        lost, before = doubtful[left == 0], lost
        if np.array_equal(lost, before):
            return np.delete(nodes, nodes.searchsorted(lost)) if len(lost) else nodes
