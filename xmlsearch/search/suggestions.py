"""Suggestions for a search. sLoc proposes concepts; the index has the last word on each.

A concept is shown only once the search that it leads to has been counted, so a neighborhood that
lags behind its collection can never show deleted text or lead to nothing.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple, cast

import numpy as np

from sloc.storage import Unreadable
from sloc.suggest import Asked, Evidence, narrowing, widening
from xmlsearch import limits
from xmlsearch.arrays import Ints, firsts
from xmlsearch.index.finding import records
from xmlsearch.index.forests import OneBlock
from xmlsearch.index.hits import Hits
from xmlsearch.query import ParsedQuery, parse_query, tree
from xmlsearch.query.parser import IN_RECORD
from xmlsearch.query.tree import InRecord, Or, Text
from xmlsearch.search.evidence import Published, published, stem_words
from xmlsearch.search.result import Suggestion

SHOWN = 8
FEW_HITS = 5

_SPARE_OFFERS = 0, 2, 2  # counted beyond those still wanted, in each round
_BEST_HITS = 50
_SAMPLED_HITS = 240
_SAMPLED_WORDS = 6_000
_OCCURRENCES_A_HIT = 250
_SHORT_FIELD_WORDS = 4
_MOST_COLLECTIONS = 3
_ALTERNATIVES = re.compile(r'(\w+|"[\w -]+")( OR (\w+|"[\w -]+"))*')  # need no brackets
_LONGEST_ADDITION = 120, 14  # characters, words


class _Offer(NamedTuple):
    source: Published
    row: int
    in_record: bool = False

    @property
    def text(self) -> str:
        return self.source.root.knowledge.concepts.texts[self.row]


@lru_cache(maxsize=4096)
def as_query(concept: str) -> tuple[str, Text]:
    """A concept as it would be typed, and its tree. A single word finds its inflections too."""
    is_word = concept.isalnum() and concept not in ("AND", "OR", "NOT")
    typed = concept if is_word else f'"{concept}"'
    return typed, cast(Text, parse_query(typed, lambda _: False, tagged=False).query)


def suggest(
    hits: Hits, typed: str, parsed: ParsedQuery, *, use_regions: bool = True
) -> list[Suggestion]:
    """Searches that each keep some of these hits, ordered by region."""
    if hits.total < 2 or not published(hits.snapshot) or not _has_room(hits, typed):
        return []
    is_closed = _is_closed(typed, parsed)
    if not is_closed and re.match(r"[\s)]*(AND|OR)\b", typed):
        return []
    # It must leave out a noticeable share of the hits, and keep more than a stray few.
    fewest, most = 1 + min(hits.total // 40, 2), hits.total - 1 - hits.total // 12

    def follow(offers: list[_Offer]) -> Iterator[tuple[str, int]]:
        trees = [as_query(offer.text)[1] for offer in offers]
        additions = [InRecord(t) if o.in_record else t for o, t in zip(offers, trees, strict=True)]
        for offer, count in zip(offers, hits.count_each(additions), strict=True):
            addition = f"{IN_RECORD}:" * offer.in_record + as_query(offer.text)[0]
            words = (typed.strip(), addition) if is_closed else (addition, typed.strip())
            yield " ".join(words).strip(), count if fewest <= count <= most else 0

    with suppress(Unreadable):
        return _confirm(_narrowing(hits, use_regions), follow)
    return []


def widen(hits: Hits, typed: str, parsed: ParsedQuery) -> list[Suggestion]:
    """For a search with few hits or none: searches for related concepts, which find more."""
    if hits.total >= FEW_HITS or not hits.sought or not _has_room(hits, typed):
        return []
    keeps_hits = hits.total > 0 and _is_closed(typed, parsed)
    alternatives = hits.query.queries if isinstance(hits.query, Or) else (hits.query,)

    before = typed.strip() if _ALTERNATIVES.fullmatch(typed.strip()) else f"({typed.strip()})"

    def follow(offers: list[_Offer]) -> Iterator[tuple[str, int]]:
        for offer in offers:
            addition, query = as_query(offer.text)
            count = hits.count(Or((*alternatives, query)) if keeps_hits else query)
            yield f"{before} OR " * keeps_hits + addition, count if count > hits.total else 0

    def offers(source: Published) -> Iterator[_Offer]:
        asked, texts = _asked(hits, source), source.root.knowledge.concepts.texts
        # The arcs of a deleted word would tell that it was there, and what it went with.
        own = [row for row in asked.concepts(source.root).tolist() if source.still_has(texts[row])]
        return (_Offer(source, row) for row in widening(source.root, asked, np.array(own, int)))

    queues = [(1.0, offers(source)) for source in published(hits.snapshot).values()]
    # A word too rare to be a concept has no arcs, but its hits still show what it is about.
    with suppress(Unreadable):
        return _confirm(chain(_in_turn(queues), _narrowing(hits, use_regions=True)), follow)
    return []


def _is_closed(typed: str, parsed: ParsedQuery) -> bool:
    """A word typed after a loose end, such as an open quote or an OR, would become part of it."""
    return not parsed.notices and not typed.rstrip().endswith(":")


def _has_room(hits: Hits, typed: str) -> bool:
    characters, words = _LONGEST_ADDITION
    terms = sum(isinstance(part, tree.Term) for part in tree.walk(hits.query))
    return (
        len(typed) + characters <= limits.QUERY_CHARACTERS
        and terms + words <= limits.QUERY_WORDS
        and typed.count("(") + 2 < limits.QUERY_NESTING
    )


def _asked(hits: Hits, source: Published) -> Asked:
    spellings = [
        part.spelling if isinstance(part, tree.Word) else part.folded
        for part in tree.walk(hits.query)
        if isinstance(part, tree.Word | tree.Fuzzy)
    ]
    prefixes = [p.pattern for p in tree.walk(hits.query) if isinstance(p, tree.Wildcard)]
    spellings += [pattern.strip("*") for pattern in prefixes]
    return Asked([stem_words(code, spellings) for code in ["", *source.root.languages]])


def _confirm(
    offers: Iterator[_Offer], follow: Callable[[list[_Offer]], Iterable[tuple[str, int]]]
) -> list[Suggestion]:
    """Counts the offers, and gathers those that lead somewhere under their regions."""
    regions: dict[tuple[str, int], list[Suggestion]] = {}
    seen, wanted = set[str](), SHOWN
    for spare in _SPARE_OFFERS:
        batch = []
        for offer in islice(offers, wanted + spare):
            stems = offer.source.root.knowledge.concepts.stems[offer.row]
            if stems not in seen:
                seen.add(stems)
                batch.append(offer)
        for offer, (query, count) in zip(batch, follow(batch), strict=True):
            if count:
                home = int(offer.source.root.homes[offer.row])
                group = regions.setdefault((offer.source.index.name, home), [])
                heading = group[0].region if group else _heading(offer.source, home) or offer.text
                group.append(Suggestion(offer.text, query, count, heading))
                if not (wanted := wanted - 1):
                    break
        if not wanted:
            break
    return [suggestion for group in regions.values() for suggestion in group]


def _heading(source: Published, home: int) -> str:
    heading = source.root.heading(home) if home >= 0 else ""
    return heading if heading and source.still_has(heading) else ""


def _in_turn(queues: list[tuple[float, Iterator[_Offer]]]) -> Iterator[_Offer]:
    """Takes from each queue about as often as its weight deserves."""
    taken = dict.fromkeys(range(len(queues)), 0)
    while taken:
        at = max(taken, key=lambda at: queues[at][0] / (2 * taken[at] + 1))
        if offer := next(queues[at][1], None):
            taken[at] += 1
            yield offer
        else:
            del taken[at]


def _narrowing(hits: Hits, use_regions: bool) -> Iterator[_Offer]:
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


def _offers(
    hits: Hits, source: Published, parts: list[tuple[int, slice, Ints]], use_regions: bool
) -> Iterator[_Offer]:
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
            (at, records(OneBlock(snapshot.parts[at], at), nodes) if in_record else nodes)
            for at, nodes in chosen
        ]
        evidence = _gather(hits, source, scopes, hits.score[numbers] if is_graded else None)
        for row in narrowing(source.root, asked, evidence, use_regions=use_regions):
            if row not in offered:
                offered.add(row)
                yield _Offer(source, row, in_record)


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
