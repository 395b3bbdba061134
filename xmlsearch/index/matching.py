"""Decides which candidates are hits.

A hit must hold an occurrence of the query's rarest needed part, so only the candidates around those
are looked at, and everything else is counted inside them. Where candidates nest, `outline` shares
the occurrences out among them.
"""

from collections.abc import Sequence

import numpy as np

from xmlsearch.arrays import NO_INTS, Ints, distinct
from xmlsearch.documents.table import Flag
from xmlsearch.index.finding import Finder, Matches
from xmlsearch.index.judging import Judge, judge_once
from xmlsearch.index.outline import Outline, Start
from xmlsearch.index.overlaps import without_blocked
from xmlsearch.query import tree
from xmlsearch.query.tree import And, InRecord, Query, Text

_LIFTING_COST = 4  # of an occurrence, in candidates checked for being near one
_NO_MATCHES = Matches(NO_INTS)


def match(finder: Finder, query: Query) -> Matches:
    if finder.candidates.is_empty:
        return _NO_MATCHES
    if tree.any_leaf_suffices(query):
        found = finder.sites(query)
        return Matches(finder.forest.live(without_blocked(finder, found, finder.nearest(found))))
    start = _start(finder, query)
    if not len(start.nodes):
        return _NO_MATCHES
    if finder.candidates.nests:
        outline = Outline(finder, [start])
        return outline.judge.matches(outline.passing(query))
    judge = Judge(finder, start.nodes)
    return judge.matches(judge.satisfied(query))


def count_each(finder: Finder, query: Query, hits: Ints, additions: Sequence[Query]) -> list[int]:
    """The total of `query addition` for each addition, given the query's own hits.

    An addition is a word, a phrase or a condition.
    """
    totals = {}
    if moving := _moving(finder, additions):
        outline = Outline(finder, _starts(finder, query, hits, moving))
        passes = outline.passing(query, moving)
        totals = {each: passes[rows] for each, rows in zip(moving, outline.groups, strict=True)}
    if staying := [each for each in additions if each not in totals]:
        judge = Judge(finder, hits)
        totals |= {each: judge.satisfied(each) for each in staying}
    return [int(np.count_nonzero(totals[each])) for each in additions]


def _moving(finder: Finder, additions: Sequence[Query]) -> Sequence[Query]:
    """Those for which a hit that fails could leave its words to a candidate that passes."""
    if not finder.candidates.nests:
        return []
    # All the candidates in a record fare alike under `in-record:`, unless one holds several.
    others = [addition for addition in additions if not isinstance(addition, InRecord)]
    if finder.tag is None or len(others) == len(additions):
        return others
    holds_records = finder.forest.flags(finder.candidates.nodes()) & Flag.CONTAINER
    return additions if holds_records.any() else others


def _starts(finder: Finder, query: Query, hits: Ints, additions: Sequence[Query]) -> list[Start]:
    """A broad query starts from each addition, and a narrow one from its own candidates."""
    lifted = sum([sites.in_text for each in additions for sites in finder.sites(each)])
    allowed = _LIFTING_COST * lifted // len(additions)
    if len(hits) > allowed or len((own := _start(finder, query)).nodes) > allowed:
        return [_start(finder, And((query, each))) for each in additions]
    nodes, needed = own
    # Only those where the addition is in reach. One in a value may be, though none is in the text.
    judge, row = judge_once(finder, finder.outermost(nodes))
    is_unsure = finder.forest.flags(nodes) & Flag.TEXTLESS != 0

    def in_reach(addition: Query) -> Ints:
        if not isinstance(addition, Text):
            return nodes
        is_kept = (judge.count(addition) > 0).take(row)
        in_values = any(sites.values for sites in finder.sites(addition))
        return nodes.compress(is_kept | is_unsure if in_values else is_kept)

    return [Start(in_reach(each), needed) for each in additions]


def _start(finder: Finder, query: Query) -> Start:
    """The candidates that could be hits, or lie in all that could."""
    needed = finder.needed(query)
    if needed is not None:
        return Start(finder.forest.live(finder.nearest(needed)), needed)
    nodes = finder.candidates.nodes()
    if finder.tag:
        return Start(nodes, None)
    # A container can be a hit only by words of its own.
    with_words = finder.forest.live(finder.nearest(finder.sites(query)))
    others = nodes[finder.forest.flags(nodes) & Flag.CONTAINER == 0]
    return Start(distinct(np.append(others, with_words)), None)
