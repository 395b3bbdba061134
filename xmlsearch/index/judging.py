"""Whether some candidates satisfy a query, given which of its parts each has."""

from collections.abc import Callable
from functools import cached_property, reduce

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, among, firsts
from xmlsearch.documents.table import Flag
from xmlsearch.index.finding import Finder, records, running_texts
from xmlsearch.query import tree
from xmlsearch.query.tree import And, InRecord, Not, Or, Query, Scope

_ALL = slice(None)


class Judge:
    def __init__(self, finder: Finder, rows: Ints) -> None:
        self._finder, self._rows = finder, rows
        self._count = finder.forest.counter(rows)
        self._conditions: dict[Query, Bools] = {}

    def count(self, unit: Query) -> Ints:
        """The occurrences of the unit's leaves in the whole of each row."""
        total = np.zeros(len(self._rows), np.int64)
        for sites in self._finder.sites(unit):
            counts = self._count(sites)
            if len(self._containers):
                nodes, own = self._finder.tally(sites)
                holding = self._containers[among(self._rows[self._containers], nodes)]
                counts[self._containers] = 0
                counts[holding] = own[nodes.searchsorted(self._rows[holding])]
            total += counts
        return total

    @cached_property
    def _containers(self) -> Ints:
        """With no tag no hit spans two records, so a container has only its own words."""
        if self._finder.tag is not None:
            return NO_INTS
        return (self._finder.forest.flags(self._rows) & Flag.CONTAINER).nonzero()[0]

    def satisfied(
        self, query: Query, has: Callable[[Query], Bools], part: Ints | slice = _ALL
    ) -> Bools:
        """For a part of the rows. `has` answers for units; conditions are judged on whole text."""
        if tree.any_leaf_suffices(query):
            return has(query)
        if isinstance(query, And | Or):
            answers = [self.satisfied(inner, has, part) for inner in query.queries]
            combine = np.logical_and if isinstance(query, And) else np.logical_or
            return reduce(combine, answers) if answers else np.ones(len(self._rows[part]), np.bool_)
        if query not in self._conditions:
            self._conditions[query] = self._condition(query)
        return self._conditions[query][part]

    def has(self, unit: Query) -> Bools:
        return self.count(unit) > 0

    def _condition(self, query: Query) -> Bools:
        if isinstance(query, InRecord):
            judge, row = self._of_records
            return judge.satisfied(query.query, judge.has)[row]
        assert isinstance(query, Not)
        return ~self.satisfied(query.query, self.has if self._finder.tag else self._has_nearby)

    def _has_nearby(self, unit: Query) -> Bools:
        """With no tag, a word is excluded from the running text and a field from the record."""
        answers = []
        for leaf in tree.leaves(unit):
            judge, row = self._of_records if isinstance(leaf, Scope) else self._of_running_texts
            answers.append(judge.has(leaf)[row])
        return reduce(np.logical_or, answers)

    @cached_property
    def _of_records(self) -> tuple["Judge", Ints]:
        return _judge_once(self._finder.under(None), records(self._finder.forest, self._rows))

    @cached_property
    def _of_running_texts(self) -> tuple["Judge", Ints]:
        return _judge_once(self._finder, running_texts(self._finder.forest, self._rows))


def _judge_once(finder: Finder, nodes: Ints) -> tuple[Judge, Ints]:
    """A judge of the nodes less their repeats, and each node's row in it."""
    is_new = firsts(nodes)
    return Judge(finder, nodes[is_new]), is_new.cumsum() - 1
