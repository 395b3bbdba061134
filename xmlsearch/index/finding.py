"""Where the parts of a query occur in a forest, and which candidates they are nearest to."""

from collections.abc import Callable

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, distinct
from xmlsearch.documents.table import Flag
from xmlsearch.documents.tagpath import TagPath
from xmlsearch.index.forests import Forest
from xmlsearch.index.sites import Sites, of_nodes
from xmlsearch.query import tree
from xmlsearch.query.tree import And, InRecord, Leaf, Not, Or, Query, Range, Scope

Tally = tuple[Ints, Ints]  # ascending candidates, and how many occurrences each is the nearest to
_BISECTION_COST = 6  # counting in one candidate, in occurrences followed up to theirs


class Finder:
    """For one tag. `match` gives the hits of a query inside this one, for a `tag:` scope."""

    def __init__(
        self, forest: Forest, tag: TagPath | None, match: Callable[["Finder", Query], Ints]
    ) -> None:
        self.forest, self.tag, self._match = forest, tag, match
        self.candidates = forest.select(tag)
        self.tallies: dict[Sites, Tally] = {}
        self._sites: dict[Leaf, list[Sites]] = {}
        self._others: dict[TagPath | None, Finder] = {}

    def under(self, tag: TagPath | None) -> "Finder":
        if tag not in self._others:
            self._others[tag] = Finder(self.forest, tag, self._match)
        return self._others[tag]

    def sites(self, query: Query) -> list[Sites]:
        """Where any of the query's leaves is."""
        found = []
        for leaf in tree.leaves(query):
            sites = self._sites.get(leaf)
            if sites is None:
                sites = self._sites[leaf] = self._find(leaf)
            found += sites
        return found

    def _find(self, leaf: Leaf) -> list[Sites]:
        if isinstance(leaf, Scope):
            nodes = self._match(self.under(leaf.tag), leaf.query)
        elif isinstance(leaf, Range):
            nodes = self.candidates.in_range(leaf)
        else:
            found = [member.find(leaf, self.tag) for member in self.forest.members]
            return [sites for own, loose in found for sites in own + loose]
        return [of_nodes(member.block, own) for member, own in self.forest.split(nodes) if len(own)]

    def needed(self, query: Query) -> list[Sites] | None:
        """The fewest occurrences of which each hit must have one; None if it need have none."""
        if isinstance(query, Not | InRecord):
            return None
        if not isinstance(query, And | Or):
            return self.sites(query)
        options = []
        for inner in query.queries:
            needed = self.needed(inner)
            if needed == ([] if isinstance(query, And) else None):
                return needed
            options += [] if needed is None else [needed]
        if isinstance(query, Or):
            return [sites for option in options for sites in option]
        return min(options, key=lambda option: sum(sites.size for sites in option), default=None)

    def nearest(self, found: list[Sites]) -> Ints:
        """The candidates that are nearest to any of the occurrences, ascending."""
        nodes = [self.tally(sites)[0] for sites in found]
        return nodes[0] if len(nodes) == 1 else distinct(np.concatenate([NO_INTS, *nodes]))

    def tally(self, sites: Sites) -> Tally:
        if sites not in self.tallies:
            self.tallies[sites] = self._tally(sites)
        return self.tallies[sites]

    def _tally(self, sites: Sites) -> Tally:
        forest, candidates = self.forest, self.candidates
        if self.tag and not candidates.nests and candidates.count * _BISECTION_COST < sites.size:
            nodes = candidates.nodes()
            counts = forest.counter(nodes)(sites)
            having = counts.nonzero()[0]
            return nodes[having], counts[having]
        nodes, in_values = sites.sources()
        nodes = self._lift(forest.own(sites, nodes))
        if len(in_values):
            holders = self._lift(forest.own(sites, in_values))
            nodes = np.concatenate([nodes, holders[forest.flags(holders) & Flag.TEXTLESS != 0]])
        return counted(nodes)

    def _lift(self, nodes: Ints) -> Ints:
        return self.candidates.lift(nodes)[1] if self.tag else nodes

    def around(self, nodes: Ints) -> tuple[Ints, Ints]:
        """Which candidates have another around them that their words count for, and that one."""
        parents = self.forest.parents(nodes)
        if self.tag is None:
            rising = _in_record(self.forest, parents).nonzero()[0]
            return rising, parents[rising]
        rising = (parents >= 0).nonzero()[0]
        kept, lifted = self.candidates.lift(parents[rising])
        return rising[kept], lifted


def counted(nodes: Ints) -> Tally:
    nodes = np.sort(nodes)
    edges = np.empty(len(nodes) + 1, np.bool_)
    edges[0] = edges[-1] = True
    np.not_equal(nodes[1:], nodes[:-1], out=edges[1:-1])
    bounds = edges.nonzero()[0]
    return nodes.take(bounds[:-1]), bounds[1:] - bounds[:-1]


def _in_record(forest: Forest, parents: Ints) -> Bools:
    return (parents >= 0) & (forest.flags(np.maximum(parents, 0)) & Flag.CONTAINER == 0)


def records(forest: Forest, nodes: Ints) -> Ints:
    """Each node's record. A container, or an attribute of one, is its own."""
    return _climb(forest, nodes, lambda _, parents: _in_record(forest, parents))


def running_texts(forest: Forest, nodes: Ints) -> Ints:
    """The outermost element with text of its own that each node is part of, else itself."""
    return _climb(forest, nodes, lambda own, _: forest.flags(own) & Flag.IN_RUNNING_TEXT != 0)


def _climb(forest: Forest, nodes: Ints, goes_on: Callable[[Ints, Ints], Bools]) -> Ints:
    reached, rising = nodes.copy(), np.arange(len(nodes))
    while len(rising):
        parents = forest.parents(nodes)
        moves = goes_on(nodes, parents).nonzero()[0]
        rising, nodes = rising[moves], parents[moves]
        reached[rising] = nodes
    return reached
