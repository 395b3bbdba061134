"""Whether some candidates satisfy a query, each judged on all that it holds."""

from collections.abc import Callable
from functools import cached_property, reduce

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, among, firsts
from xmlsearch.documents.table import Flag
from xmlsearch.index.finding import Finder, Matches, running_texts
from xmlsearch.index.sites import Sites
from xmlsearch.query import tree
from xmlsearch.query.tree import And, InRecord, Junction, Not, Query, Scope

_MOST_KEPT = 8  # counts, each as long as the rows


class Judge:
    def __init__(self, finder: Finder, rows: Ints) -> None:
        self._finder, self._rows = finder, rows
        self._count = finder.forest.counter(rows)
        self._counts: dict[Sites, Ints] = {}
        # With no tag no hit spans two records, so a container has only its own words.
        self._containers = (
            NO_INTS if finder.tag else (finder.forest.flags(rows) & Flag.CONTAINER).nonzero()[0]
        )

    def count(self, unit: Query) -> Ints:
        """The occurrences of the unit's leaves in the whole of each row."""
        found = self._finder.sites(unit)
        if not found:
            return np.zeros(len(self._rows), np.int64)
        return reduce(np.add, map(self._count_sites, found))

    def _count_sites(self, sites: Sites) -> Ints:
        counts = self._count(sites)
        if len(self._containers):
            nodes, own = self._finder.tally(sites)
            holding = self._containers[among(self._rows[self._containers], nodes)]
            counts[self._containers] = 0
            counts[holding] = own[nodes.searchsorted(self._rows[holding])]
        if len(self._counts) < _MOST_KEPT:
            self._counts[sites] = counts
        return counts

    def matches(self, is_hit: Bools) -> Matches:
        hits = is_hit.nonzero()[0]
        counts = {sites: counts.take(hits) for sites, counts in self._counts.items()}
        return Matches(self._rows.take(hits), counts)

    def satisfied(self, query: Query, has: Callable[[Query], Bools] | None = None) -> Bools:
        """`has` answers for the parts that any one leaf satisfies, if not the rows themselves."""
        if tree.any_leaf_suffices(query):
            return has(query) if has else self.count(query) > 0
        if isinstance(query, Junction):
            answers = [self.satisfied(inner, has) for inner in query.queries]
            combine = np.logical_and if isinstance(query, And) else np.logical_or
            return reduce(combine, answers) if answers else np.ones(len(self._rows), np.bool_)
        if isinstance(query, InRecord):
            judge, row = self._of_records
            return judge.satisfied(query.query).take(row)
        assert isinstance(query, Not)
        return ~self.satisfied(query.query, None if self._finder.tag else self._has_nearby)

    def _has_nearby(self, unit: Query) -> Bools:
        """With no tag, a word is excluded from the running text and a field from the record."""
        answers = []
        for leaf in tree.leaves(unit):
            judge, row = self._of_records if isinstance(leaf, Scope) else self._of_running_texts
            answers.append(judge.satisfied(leaf).take(row))
        return reduce(np.logical_or, answers)

    @cached_property
    def _of_records(self) -> tuple[Judge, Ints]:
        return judge_once(self._finder.under(None), self._finder.forest.records(self._rows))

    @cached_property
    def _of_running_texts(self) -> tuple[Judge, Ints]:
        return judge_once(self._finder, running_texts(self._finder.forest, self._rows))


def judge_once(finder: Finder, nodes: Ints) -> tuple[Judge, Ints]:
    """A judge of the nodes less their repeats, and each node's row in it."""
    is_new = firsts(nodes)
    return Judge(finder, nodes.compress(is_new)), is_new.cumsum() - 1
