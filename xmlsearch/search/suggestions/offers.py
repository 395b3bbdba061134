"""The concepts that sLoc proposes for a search, from a sample of its hits or from its words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sloc.suggest import Asked, Evidence, narrowing, widening
from xmlsearch.arrays import Ints, firsts
from xmlsearch.index.hits import Hits
from xmlsearch.query import tree
from xmlsearch.query.tree import Or
from xmlsearch.search.records import records_of
from xmlsearch.search.suggestions.concepts import stem_words
from xmlsearch.search.suggestions.published import Published, published

_BEST_HITS = 50
_SAMPLED_HITS = 240
_SAMPLED_WORDS = 6_000
_OCCURRENCES_A_HIT = 250
_SHORT_FIELD_WORDS = 4
_MOST_COLLECTIONS = 3


class Offer(NamedTuple):
    source: Published
    row: int
    in_record: bool = False

    @property
    def text(self) -> str:
        return self.source.root.knowledge.concepts.texts[self.row]


def narrower_offers(hits: Hits, *, use_regions: bool = True) -> Iterator[Offer]:
    """The collections with most hits share the places, which also parts a word's senses."""
    by_collection: dict[str, list[tuple[int, slice, Ints]]] = {}
    for part, numbers, nodes in hits.by_part():
        by_collection.setdefault(hits.snapshot.owners[part].name, []).append((part, numbers, nodes))
    sources = published(hits.snapshot)
    sizes = {
        name: sum(len(nodes) for _, _, nodes in parts)
        for name, parts in by_collection.items()
        if name in sources
    }
    largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:_MOST_COLLECTIONS]
    return _in_turn(
        [
            (sizes[name] ** 0.5, _offers(hits, sources[name], by_collection[name], use_regions))
            for name in largest
        ]
    )


def wider_offers(hits: Hits) -> Iterator[Offer]:
    """What the query's own concepts lead to, from each collection in turn."""

    def offers(source: Published) -> Iterator[Offer]:
        asked, texts = _asked(hits, source), source.root.knowledge.concepts.texts
        # The arcs of a deleted word would tell that it was there, and what it went with.
        own = [row for row in asked.concepts(source.root).tolist() if source.still_has(texts[row])]
        return (Offer(source, row) for row in widening(source.root, asked, np.array(own, int)))

    return _in_turn([(1.0, offers(source)) for source in published(hits.snapshot).values()])


def _asked(hits: Hits, source: Published) -> Asked:
    spellings = [
        part.spelling if isinstance(part, tree.Word) else part.folded
        for part in tree.walk(hits.query)
        if isinstance(part, tree.Word | tree.Fuzzy)
    ]
    prefixes = [p.pattern for p in tree.walk(hits.query) if isinstance(p, tree.Wildcard)]
    spellings += [pattern.strip("*") for pattern in prefixes]
    return Asked([stem_words(code, spellings) for code in ["", *source.root.languages]])


def _in_turn(queues: list[tuple[float, Iterator[Offer]]]) -> Iterator[Offer]:
    """Takes from each queue about as often as its weight deserves."""
    taken = dict.fromkeys(range(len(queues)), 0)
    while taken:
        at = max(taken, key=lambda at: queues[at][0] / (2 * taken[at] + 1))
        if offer := next(queues[at][1], None):
            taken[at] += 1
            yield offer
        else:
            del taken[at]


def _offers(
    hits: Hits, source: Published, parts: list[tuple[int, slice, Ints]], use_regions: bool
) -> Iterator[Offer]:
    """From the hits' own text unless they are short fields, and then from their records."""
    snapshot, asked = hits.snapshot, _asked(hits, source)
    numbers = np.concatenate([np.arange(own.start, own.stop) for _, own, _ in parts])
    # Only where words are alternatives do some hits answer the query better than others.
    is_graded = len(hits.sought) > 1 and any(isinstance(p, Or) for p in tree.walk(hits.query))
    if is_graded:
        numbers = np.sort(hits.best(_BEST_HITS, numbers))
    else:
        numbers = _evenly(numbers, _SAMPLED_HITS)
    chosen = []
    for part, own, nodes in parts:
        low, high = numbers.searchsorted([own.start, own.stop]).tolist()
        chosen.append((part, nodes[numbers[low:high] - own.start]))
    lengths = np.concatenate([snapshot.parts[at].block.length[nodes] for at, nodes in chosen])
    is_short = np.count_nonzero(lengths <= _SHORT_FIELD_WORDS) * 2 > len(lengths)

    offered: set[int] = set()
    for in_record in (True,) if is_short else (False, True):
        scopes = [
            (at, records_of(snapshot.parts[at], nodes) if in_record else nodes)
            for at, nodes in chosen
        ]
        evidence = _gather(hits, source, scopes, hits.score[numbers] if is_graded else None)
        for row in narrowing(source.root, asked, evidence, use_regions=use_regions):
            if row not in offered:
                offered.add(row)
                yield Offer(source, row, in_record)


def _evenly(items: Ints, most: int) -> Ints:
    return items if len(items) <= most else items[np.arange(most) * len(items) // most]


def _gather(
    hits: Hits, source: Published, scopes: list[tuple[int, Ints]], scores: Ints | None
) -> Evidence:
    blocks = [hits.snapshot.parts[at].block for at, _ in scopes]
    elements = np.concatenate(
        [number << 32 | blocks[number].holders(nodes) for number, (_, nodes) in enumerate(scopes)]
    )
    kept = np.flatnonzero(firsts(elements))
    if scores is None:
        lengths = np.concatenate([b.length[n] for b, (_, n) in zip(blocks, scopes, strict=True)])
        typical = max(1, np.minimum(lengths.astype(int), 2 * _OCCURRENCES_A_HIT).mean())
        kept = _evenly(kept, max(_BEST_HITS, int(_SAMPLED_WORDS / typical)))
    elements, owners, rows = elements[kept], [], []
    for number in set((elements >> 32).tolist()):
        here = np.flatnonzero(elements >> 32 == number)
        found = source.concepts_in(blocks[number], elements[here] & 0xFFFFFFFF, _OCCURRENCES_A_HIT)
        owners.append(here[found[0]])
        rows.append(found[1])
    return Evidence(
        len(kept), None if scores is None else scores[kept], *map(np.concatenate, (owners, rows))
    )
