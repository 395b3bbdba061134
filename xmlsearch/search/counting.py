"""The totals of one search narrowed in several ways, worked out together.

The matcher takes a step for each level of nesting, and on small arrays the steps are the cost. So
all the narrowed searches take them at once. Whatever is unusual is left to the matcher itself.
"""

from collections.abc import Sequence

import numpy as np

from xmlsearch.arrays import NO_INTS, Ints, among, distinct, firsts
from xmlsearch.documents.table import Flag
from xmlsearch.index.forests import Forest, OneBlock, forests
from xmlsearch.index.hits import Hits
from xmlsearch.index.matching import Matcher, records
from xmlsearch.index.occurrences import Occurrences, Trait, concatenate
from xmlsearch.query import tree
from xmlsearch.query.tree import And, InRecord, Query, Text

_MOST_CLAUSES = 30
_IN_VALUE = 32  # how far a clause's bit is shifted when it was found in an attribute


class Narrowing:
    def __init__(self, hits: Hits) -> None:
        query = hits.query
        tags = [hits.tag, *(part.tag for part in tree.walk(query) if isinstance(part, tree.Scope))]
        own = {part: nodes for part, _, nodes in hits.by_part()}
        self._counters = [
            _Counter(forest, hits, own[forest.number] if isinstance(forest, OneBlock) else None)
            for forest in forests(hits.snapshot, tags)
            if not isinstance(forest, OneBlock) or forest.number in own
        ]

    def in_hits(self, additions: Sequence[Text]) -> list[int]:
        """The total of `query addition`, for each addition."""
        return self._total([counter.in_hits(additions) for counter in self._counters if additions])

    def in_records(self, additions: Sequence[Text]) -> list[int]:
        """The total of `query in-record:addition`, for each addition."""
        return self._total([each.in_records(additions) for each in self._counters if additions])

    @staticmethod
    def _total(counts: list[list[int]]) -> list[int]:
        return list(map(sum, zip(*counts, strict=True)))


class _Counter(Matcher):
    def __init__(self, forest: Forest, hits: Hits, nodes: Ints | None) -> None:
        super().__init__(forest, {})
        self._tag, self._nodes = hits.tag, nodes
        self._clauses = hits.query.queries if isinstance(hits.query, And) else (hits.query,)
        self._candidates = forest.select(hits.tag)

    def _alone(self, addition: Query) -> int:
        return len(distinct(self.match(And((*self._clauses, addition)), self._tag).node))

    def in_records(self, additions: Sequence[Text]) -> list[int]:
        # A hit that fails could leave its words to a candidate outside its record.
        if self._nodes is None or (self._tag and self._candidates.nests):
            return [self._alone(InRecord(addition)) for addition in additions]
        found = [self.at_candidates(addition, None) for addition in additions]
        which = np.arange(len(found)).repeat([each.size for each in found])
        every = concatenate(found)
        holders = records(self.forest, np.concatenate([every.node, self._nodes]))
        holders, own = holders[: every.size], holders[every.size :]
        counts = (every.traits & Trait.IN_VALUE == 0) | (
            self.forest.flags(holders) & Flag.TEXTLESS != 0
        )
        pairs, own = distinct(holders[counts] * len(found) + which[counts]), np.sort(own)
        holders, which = np.divmod(pairs, len(found))
        sizes = own.searchsorted(holders, "right") - own.searchsorted(holders)
        return np.bincount(which, sizes, len(found)).astype(int).tolist()

    def in_hits(self, additions: Sequence[Text]) -> list[int]:
        found = [self.at_candidates(addition, self._tag) for addition in additions]
        if self._nodes is not None and not self._candidates.nests:
            return [int(among(distinct(each.node), self._nodes).sum()) for each in found]
        clauses = self._clauses
        if len(clauses) > _MOST_CLAUSES or not all(map(tree.any_leaf_suffices, clauses)):
            return list(map(self._alone, additions))
        asked = [
            concatenate([self.at_candidates(leaf, self._tag) for leaf in tree.leaves(clause)])
            for clause in clauses
        ]
        if any(map(_crosses, asked)):
            return list(map(self._alone, additions))
        counts = self._together(asked, found).tolist()
        return [
            self._alone(addition) if _crosses(each) else count
            for addition, each, count in zip(additions, found, counts, strict=True)
        ]

    def _together(self, asked: list[Occurrences], found: list[Occurrences]) -> Ints:
        """Works outwards with a row for each node and addition, and a bit for each clause met."""
        size, complete = len(found), (2 << len(asked)) - 1
        own = _merged(
            np.concatenate([NO_INTS, *(each.node for each in asked)]),
            np.concatenate([NO_INTS, *(_bits(each, at + 1) for at, each in enumerate(asked))]),
        )
        keys = [(own[0][:, None] * size + np.arange(size)).ravel()]
        keys += [each.node * size + at for at, each in enumerate(found)]
        key = np.concatenate(keys)
        met = np.concatenate([own[1].repeat(size), *(_bits(each, 0) for each in found)])
        level, counts = self._candidates.levels(key // size), np.zeros(size, np.int64)
        for current in range(int(level.max(initial=0)), 0, -1):
            here = level == current
            if not here.any():
                continue
            rows, bits = _merged(key[here], met[here])
            nodes, which = np.divmod(rows, size)
            passes = (bits | bits >> _IN_VALUE) & complete == complete
            counts += np.bincount(which[passes], minlength=size)
            rest = (~passes).nonzero()[0]
            kept, further = self._pass_on(nodes[rest], np.zeros(len(rest), np.uint8), self._tag)
            rest, others = rest[kept], (~here).nonzero()[0]
            has_text = self.forest.flags(further) & Flag.TEXTLESS == 0
            key = np.concatenate([key[others], further * size + which[rest]])
            met = np.concatenate(
                [met[others], np.where(has_text, bits[rest] & complete, bits[rest])]
            )
            level = np.concatenate([level[others], self._candidates.levels(further)])
        return counts


def _crosses(found: Occurrences) -> bool:
    return bool((found.traits & Trait.CROSSING).any())


def _bits(found: Occurrences, bit: int) -> Ints:
    return np.where(found.traits & Trait.IN_VALUE, 1 << _IN_VALUE + bit, 1 << bit)


def _merged(keys: Ints, bits: Ints) -> tuple[Ints, Ints]:
    order = keys.argsort(kind="stable")
    starts = firsts(keys := keys[order]).nonzero()[0]
    return keys[starts], np.bitwise_or.reduceat(bits[order], starts)
