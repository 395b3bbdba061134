"""The concepts that sLoc proposes for a search, from a sample of its hits or from its words."""

from collections.abc import Iterator
from heapq import merge
from itertools import count
from math import inf
from operator import itemgetter
from typing import NamedTuple

from sloc.suggest import Asked, narrowing, widening
from xmlsearch.index.hits import Hits
from xmlsearch.query import tree
from xmlsearch.query.tree import Or
from xmlsearch.search.suggestions.concepts import stem_words
from xmlsearch.search.suggestions.published import Published, published
from xmlsearch.search.suggestions.sampling import Run, Sample

_MOST_COLLECTIONS = 3
_ENOUGH_FROM_OWN_TEXT = 4


class Offer(NamedTuple):
    source: Published
    row: int
    text: str
    in_record: bool = False


def narrower_offers(
    hits: Hits, keeping: tuple[float, float] = (0, inf), *, use_regions: bool = True
) -> Iterator[Offer]:
    """The collections with most hits share the places, which also parts a word's senses.

    A concept is not offered if the sample shows that it keeps fewer or more hits than `keeping`.
    """
    snapshot, sources = hits.snapshot, published(hits.snapshot)
    runs: dict[str, list[Run]] = {}
    for part, numbers, nodes in hits.by_part():
        if (name := snapshot.owners[part].name) in sources:
            runs.setdefault(name, []).append(Run(snapshot.parts[part].block, numbers.start, nodes))
    sizes = {name: sum(len(run.nodes) for run in own) for name, own in runs.items()}
    largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:_MOST_COLLECTIONS]
    return _in_turn(
        [
            (sizes[name] ** 0.5, _offers(hits, sources[name], runs[name], keeping, use_regions))
            for name in largest
        ]
    )


def wider_offers(hits: Hits) -> Iterator[Offer]:
    """What the query's own concepts lead to, from each collection in turn."""

    def offers(source: Published) -> Iterator[Offer]:
        asked, texts = _asked(hits, source), source.root.knowledge.concepts.texts
        # The arcs of a deleted word would tell that it was there, and what it went with.
        own = [row for row in asked.concepts(source.root) if source.still_has(texts[row])]
        rows = widening(source.root, asked, own)
        return (Offer(source, row, texts[row]) for row in rows)

    return _in_turn([(1.0, offers(source)) for source in published(hits.snapshot).values()])


def _asked(hits: Hits, source: Published) -> Asked:
    parts = list(tree.walk(hits.query))
    spellings = [
        part.spelling if isinstance(part, tree.Word) else part.folded
        for part in parts
        if isinstance(part, tree.Word | tree.Fuzzy)
    ]
    spellings += [part.pattern.strip("*") for part in parts if isinstance(part, tree.Wildcard)]
    return Asked({tuple(stem_words(code, spellings)) for code in ["", *source.root.languages]})


def _in_turn(queues: list[tuple[float, Iterator[Offer]]]) -> Iterator[Offer]:
    """Takes from each queue about as often as its weight deserves."""
    if len(queues) == 1:
        return queues[0][1]
    turns = [zip(count(1 / weight, 2 / weight), offers, strict=False) for weight, offers in queues]
    return map(itemgetter(1), merge(*turns, key=itemgetter(0)))


def _offers(
    hits: Hits, source: Published, runs: list[Run], keeping: tuple[float, float], use_regions: bool
) -> Iterator[Offer]:
    """From the hits' own text unless they are short fields, or else from their records."""
    asked, texts = _asked(hits, source), source.root.knowledge.concepts.texts
    # Only where words are alternatives do some hits answer the query better than others.
    is_graded = len(hits.sought) > 1 and any(isinstance(p, Or) for p in tree.walk(hits.query))
    sample = Sample(hits, source, runs, is_graded=is_graded)
    total = sum(len(run.nodes) for run in runs)
    # Only all the hits can show that a concept is too rare, and only a fair sample too common.
    fewest = (keeping[0] - 0.5) / total if sample.size == hits.total else 0
    most = (keeping[1] + 0.5) / total if sample.size == total or not is_graded else inf

    offered: set[int] = set()
    for in_record in (True,) if sample.is_short else (False, True):
        evidence = sample.records() if in_record else sample.own_text()
        shares = 0 if in_record else fewest, most
        for row in narrowing(source.root, asked, evidence, shares, use_regions=use_regions):
            if row not in offered:
                offered.add(row)
                yield Offer(source, row, texts[row], in_record)
        if len(offered) >= _ENOUGH_FROM_OWN_TEXT:
            return
