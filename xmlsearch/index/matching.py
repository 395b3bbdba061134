"""Decides which candidates are hits.

Each occurrence of a word starts at the nearest candidate around it. From the deepest candidates
outwards, one that satisfies the query is a hit and keeps its occurrences; any other passes them on
to the next candidate around it. So an occurrence is reported once, at the innermost hit.
"""

from collections.abc import Callable, Mapping
from functools import reduce

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, among, distinct, firsts, ranges
from xmlsearch.documents.table import Flag
from xmlsearch.documents.tagpath import TagPath
from xmlsearch.index.forests import Forest
from xmlsearch.index.occurrences import NOTHING, Occurrences, Trait, concatenate, placeless
from xmlsearch.query import tree
from xmlsearch.query.tree import And, InRecord, Leaf, Not, Or, Query, Range, Scope, Text


class Matcher:
    """Evaluates queries on one forest. Words already found are not looked up again."""

    def __init__(self, forest: Forest, terms: Mapping[Text, int]) -> None:
        self.forest = forest
        self._terms = terms
        self._found: dict[tuple[Leaf, TagPath | None], Occurrences] = {}
        self._holders: dict[tuple[Leaf, TagPath | None], Ints] = {}

    def match(self, query: Query, tag: TagPath | None) -> Occurrences:
        """The occurrences that lie in hits, each with its hit as its node."""
        candidates = self.forest.select(tag)
        if candidates.is_empty:
            return NOTHING
        leaves = tree.leaves(query)
        for required in query.queries if isinstance(query, And) else ():
            if isinstance(required, Leaf) and not self.at_candidates(required, tag).size:
                return NOTHING
        parts = [self.at_candidates(leaf, tag) for leaf in leaves]
        if not tree.needs_a_leaf(query):
            nodes = candidates.nodes()
            if tag is None:
                nodes = nodes[self.forest.flags(nodes) & Flag.CONTAINER == 0]
            parts.append(placeless(nodes))
        found = concatenate(parts)
        may_overlap = candidates.nests and bool((found.traits & Trait.CROSSING).any())
        if not found.size or (tree.any_leaf_suffices(query) and not may_overlap):
            return found
        leaf = np.arange(len(parts)).repeat([part.size for part in parts])
        return self._work_outwards(query, tag, found, leaf, may_overlap)

    def at_candidates(self, leaf: Leaf, tag: TagPath | None) -> Occurrences:
        """A leaf's occurrences, each at the nearest candidate around it."""
        if (leaf, tag) not in self._found:
            found = self._occurrences(leaf, tag)
            if tag is not None and found.size:
                kept, nodes = self._lift(found.node, found.traits, tag)
                found = found if len(kept) == found.size else found.take(kept)
                found = found._replace(node=nodes)
            self._found[leaf, tag] = found
        return self._found[leaf, tag]

    def _occurrences(self, leaf: Leaf, tag: TagPath | None) -> Occurrences:
        candidates = self.forest.select(tag)
        if isinstance(leaf, Range):
            return placeless(candidates.in_range(leaf))
        if isinstance(leaf, Scope):
            # From here on, what matched is the element, wherever its words were.
            found = self.match(leaf.query, leaf.tag)
            return found._replace(traits=found.traits & ~(Trait.CROSSING | Trait.IN_VALUE))
        found = self.forest.find(leaf, candidates.takes_values)
        term = self._terms.get(leaf, 0)
        return found._replace(term=np.full(found.size, term, np.int16)) if term else found

    def _lift(self, nodes: Ints, traits: Ints, tag: TagPath | None) -> tuple[Ints, Ints]:
        kept, lifted = self.forest.select(tag).lift(nodes)
        in_value = traits.take(kept) & Trait.IN_VALUE != 0
        if not in_value.any():
            return kept, lifted
        counts = ~in_value | (self.forest.flags(lifted) & Flag.TEXTLESS != 0)
        return kept[counts], lifted[counts]

    def _pass_on(self, nodes: Ints, traits: Ints, tag: TagPath | None) -> tuple[Ints, Ints]:
        """Which occurrences have a further candidate around these ones, and that candidate."""
        parents = self.forest.parents(nodes)
        rising = (parents >= 0).nonzero()[0]
        if tag is None:
            rising = rising[self.forest.flags(parents[rising]) & Flag.CONTAINER == 0]
        kept, lifted = self._lift(parents[rising], traits[rising], tag)
        return rising[kept], lifted

    def _work_outwards(
        self, query: Query, tag: TagPath | None, found: Occurrences, leaf: Ints, may_overlap: bool
    ) -> Occurrences:
        candidates = self.forest.select(tag)
        leaves = tree.leaves(query)
        node = found.node.copy()
        level = candidates.levels(node)
        in_hit = np.zeros(found.size, np.bool_)
        for current in range(int(level.max()), 0, -1):
            here = (level == current).nonzero()[0]
            if may_overlap and len(here):
                here = here[~self._overlapping(found.take(here), distinct(node[in_hit]))]
            if not len(here):
                continue
            here = here[node[here].argsort(kind="stable")]
            nodes = node[here]
            is_first = firsts(nodes)
            rows, row = nodes[is_first], is_first.cumsum() - 1
            present = np.zeros((len(leaves) + 1, len(rows)), np.bool_)
            present[leaf[here], row] = True
            has = dict(zip(leaves, present, strict=False)).__getitem__
            passes = self._satisfied(query, tag, rows, has)[row]
            in_hit[here[passes]] = True
            if current > 1:
                rest = here[~passes & (leaf[here] < len(leaves))]
                kept, further = self._pass_on(node[rest], found.traits[rest], tag)
                node[rest[kept]], level[rest[kept]] = further, candidates.levels(further)
        return found._replace(node=node).take(in_hit)

    def _overlapping(self, found: Occurrences, hits: Ints) -> Bools:
        """Which occurrences have a word in one of these hits."""
        overlaps = np.zeros(found.size, np.bool_)
        crossing = (found.traits & Trait.CROSSING).nonzero()[0]
        if len(crossing) and len(hits):
            sizes = (found.end - found.start)[crossing]
            which, nodes = (
                crossing.repeat(sizes),
                self.forest.owners(ranges(found.start[crossing], sizes)),
            )
            while len(nodes):
                overlaps[which[among(nodes, hits)]] = True
                nodes = self.forest.parents(nodes)
                which, nodes = which[nodes >= 0], nodes[nodes >= 0]
        return overlaps

    def _satisfied(
        self, query: Query, tag: TagPath | None, rows: Ints, has: Callable[[Leaf], Bools]
    ) -> Bools:
        match query:
            case And(queries) | Or(queries):
                combine = np.logical_and if isinstance(query, And) else np.logical_or
                answers = (self._satisfied(inner, tag, rows, has) for inner in queries)
                return reduce(combine, answers, np.full(len(rows), isinstance(query, And)))
            case Not(inner):
                return ~self._holds(inner, tag, rows, widened=tag is None)
            case InRecord(inner):
                return self._holds(inner, None, records(self.forest, rows), widened=False)
        return has(query)

    def _holds(self, query: Query, tag: TagPath | None, rows: Ints, *, widened: bool) -> Bools:
        """Judges by whole text: the rows' own or, widened, their running text or record."""

        def has(leaf: Leaf) -> Bools:
            holders = self._holding(leaf, tag)
            if not widened or not len(holders):
                return among(rows, holders)
            widen = records if isinstance(leaf, Scope) else _running_texts
            return among(widen(self.forest, rows), holders)

        return self._satisfied(query, tag, rows, has)

    def _holding(self, leaf: Leaf, tag: TagPath | None) -> Ints:
        """Every candidate that has the leaf anywhere in it, ascending."""
        if (leaf, tag) not in self._holders:
            found, layers = self.at_candidates(leaf, tag), [NO_INTS]
            keys = found.node << 1 | (found.traits & Trait.IN_VALUE != 0)
            while len(keys := distinct(keys)):
                layers.append(keys >> 1)
                in_value = (keys & 1).astype(np.uint8)
                kept, nodes = self._pass_on(layers[-1], in_value * Trait.IN_VALUE, tag)
                keys = nodes << 1 | in_value[kept]
            self._holders[leaf, tag] = distinct(np.concatenate(layers))
        return self._holders[leaf, tag]


def records(forest: Forest, nodes: Ints) -> Ints:
    """Each node's record. A container, or an attribute of one, is its own."""
    return _climb(forest, nodes, lambda _, parents: forest.flags(parents) & Flag.CONTAINER == 0)


def _running_texts(forest: Forest, nodes: Ints) -> Ints:
    """The outermost element with text of its own that each node is part of, else itself."""
    return _climb(forest, nodes, lambda own, _: forest.flags(own) & Flag.IN_RUNNING_TEXT != 0)


def _climb(forest: Forest, nodes: Ints, goes_on: Callable[[Ints, Ints], Bools]) -> Ints:
    reached, rising = nodes.copy(), np.arange(len(nodes))
    while len(rising):
        parents = forest.parents(nodes)
        moves = (parents >= 0).nonzero()[0]
        moves = moves[goes_on(nodes[moves], parents[moves])]
        rising, nodes = rising[moves], parents[moves]
        reached[rising] = nodes
    return reached
