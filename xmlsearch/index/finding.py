"""Where the parts of a query occur in a forest, and which candidates they are nearest to."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Ints, counted, firsts, merged
from xmlsearch.documents.table import Flag
from xmlsearch.documents.tagpath import TagPath
from xmlsearch.index.forests import Forest
from xmlsearch.index.sites import Sites, WholeNodes
from xmlsearch.query import tree
from xmlsearch.query.tree import And, Condition, Junction, Leaf, Query, Range, Scope

# Ascending candidates, and how many occurrences each is the nearest to.
type Tally = tuple[Ints, Ints]
_BISECTION_COST = 6  # counting in one candidate, in occurrences followed up to theirs


class Matches(NamedTuple):
    """The hits, ascending, and any counts in them that finding them took."""

    nodes: Ints
    counts: Mapping[Sites, Ints] = {}


class Finder:
    """For one tag. `match` gives the hits of a query inside this one, for a `tag:` scope."""

    def __init__(
        self, forest: Forest, tag: TagPath | None, match: Callable[[Finder, Query], Matches]
    ) -> None:
        self.forest, self.tag, self._match = forest, tag, match
        self.candidates = forest.select(tag)
        self.tallies: dict[Sites, Tally] = {}
        self._sites: dict[Query, list[Sites]] = {}
        self._others: dict[TagPath | None, Finder] = {}

    def under(self, tag: TagPath | None) -> Finder:
        if tag not in self._others:
            self._others[tag] = Finder(self.forest, tag, self._match)
        return self._others[tag]

    def sites(self, query: Query) -> list[Sites]:
        """Where any of the query's leaves is."""
        found = self._sites.get(query)
        if found is None:
            if isinstance(query, Leaf):
                found = self._find(query)
            else:
                found = [sites for leaf in tree.leaves(query) for sites in self.sites(leaf)]
            self._sites[query] = found
        return found

    def _find(self, leaf: Leaf) -> list[Sites]:
        if isinstance(leaf, Scope):
            nodes = self._match(self.under(leaf.tag), leaf.query).nodes
        elif isinstance(leaf, Range):
            nodes = self.candidates.in_range(leaf)
        else:
            return [s for member in self.forest.members if (s := member.find(leaf, self.tag).sites)]
        return [WholeNodes(each.block, own) for each, own in self.forest.split(nodes) if len(own)]

    def needed(self, query: Query) -> list[Sites] | None:
        """The fewest occurrences of which each hit must have one; None if it need have none."""
        if not isinstance(query, Junction):
            return None if isinstance(query, Condition) else self.sites(query)
        options, needs_all = [], isinstance(query, And)
        for inner in query.queries:
            needed = self.needed(inner)
            if needed == ([] if needs_all else None):
                return needed
            if needed is not None:
                options.append(needed)
        if needs_all:
            return min(options, key=_size, default=None)
        return [sites for option in options for sites in option]

    def nearest(self, found: list[Sites]) -> Ints:
        """The candidates that are nearest to any of the occurrences, ascending."""
        if len(found) < 2:
            return self.tally(found[0])[0] if found else NO_INTS
        nodes = merged([self.tally(sites)[0] for sites in found])
        return nodes.compress(firsts(nodes))

    def tally(self, sites: Sites) -> Tally:
        found = self.tallies.get(sites)
        if found is None:
            found = self.tallies[sites] = self._tally(sites)
        return found

    def _tally(self, sites: Sites) -> Tally:
        forest, candidates = self.forest, self.candidates
        if self.tag and not candidates.nests and candidates.count * _BISECTION_COST < sites.size:
            nodes = candidates.nodes()
            counts = forest.counter(nodes)(sites)
            having = (counts > 0).nonzero()[0]
            return nodes.take(having), counts.take(having)
        runs = [self._lift(sites, nodes) for nodes in sites.sources()]
        if sites.values:
            holders = self._lift(sites, sites.in_attributes.node)
            runs.append(holders.compress(forest.flags(holders) & Flag.TEXTLESS))
        return counted(merged(runs))

    def _lift(self, sites: Sites, nodes: Ints) -> Ints:
        nodes = self.forest.own(sites, nodes)
        return self.candidates.lift(nodes)[1] if self.tag else nodes

    def around(self, nodes: Ints) -> Ints:
        """For each candidate, the next one around it that its words count for, or -1."""
        if self.tag is None:
            is_outermost = self.forest.flags(nodes) & Flag.OUTERMOST
            return np.where(is_outermost, -1, self.forest.parents(nodes))
        outer = np.full(len(nodes), -1)
        nested = (self.candidates.levels(nodes) > 1).nonzero()[0]
        if len(nested):
            kept, lifted = self.candidates.lift(self.forest.parents(nodes.take(nested)))
            outer[nested.take(kept)] = lifted
        return outer

    def outermost(self, nodes: Ints) -> Ints:
        """For each candidate, the last that its words count for."""
        return _climb(nodes, self.around) if self.tag else self.forest.records(nodes)


def _size(found: list[Sites]) -> int:
    return sum([sites.size for sites in found])


def running_texts(forest: Forest, nodes: Ints) -> Ints:
    """The outermost element with text of its own that each node is part of, else itself."""
    flags, parents = forest.flags, forest.parents
    return _climb(nodes, lambda own: np.where(flags(own) & Flag.IN_RUNNING_TEXT, parents(own), -1))


def _climb(nodes: Ints, step: Callable[[Ints], Ints]) -> Ints:
    """Where each node has got to when its next step gives -1."""
    reached, rising = nodes.copy(), np.arange(len(nodes))
    while len(moves := ((outer := step(nodes)) >= 0).nonzero()[0]):
        rising, nodes = rising.take(moves), outer.take(moves)
        reached[rising] = nodes
    return reached
