"""Suggestions for a search. sLoc proposes concepts; the index has the last word on each.

A concept is shown only once the search that it leads to has been counted, so a neighborhood that
lags behind its collection can never show deleted text or lead to nothing.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from sloc.storage import Unreadable
from sloc.suggest import Asked, Evidence, narrowing, widening
from xmlsearch import limits
from xmlsearch.arrays import Ints, firsts
from xmlsearch.index.forests import OneBlock
from xmlsearch.index.hits import Hits
from xmlsearch.index.matching import records
from xmlsearch.query import ParsedQuery, parse_query, tree
from xmlsearch.query.parser import IN_RECORD
from xmlsearch.query.tree import And, InRecord, Or, Query
from xmlsearch.search.evidence import Published, published, stem_words
from xmlsearch.search.result import Suggestion

SHOWN = 8
FEW_HITS = 5

_MOST_COUNTED = 14
_BEST_HITS = 40
_SAMPLED_HITS = 240
_SAMPLED_WORDS = 6_000
_OCCURRENCES_A_HIT = 250
_SHORT_FIELD_WORDS = 4
_MOST_COLLECTIONS = 3
_LONGEST_ADDITION = 120, 14  # characters, words


class _Offer(NamedTuple):
    source: Published
    row: int
    in_record: bool = False


@lru_cache(maxsize=4096)
def as_query(concept: str) -> tuple[str, Query]:
    """A concept as it would be typed, and its tree. A single word finds its inflections too."""
    is_word = concept.isalnum() and concept not in ("AND", "OR", "NOT")
    typed = concept if is_word else f'"{concept}"'
    return typed, parse_query(typed, lambda _: False, tagged=False).query


def suggest(
    hits: Hits, typed: str, parsed: ParsedQuery, *, use_regions: bool = True
) -> list[Suggestion]:
    """Searches that each keep some of these hits, ordered by region."""
    if hits.total < 2 or not published(hits.snapshot) or not _has_room(hits, typed):
        return []
    # A word typed after a loose end, such as an open quote or an OR, would become part of it.
    is_closed = not parsed.notices and not typed.rstrip().endswith(":")
    if not is_closed and re.match(r"[\s)]*(AND|OR)\b", typed):
        return []
    required = hits.query.queries if isinstance(hits.query, And) else (hits.query,)

    # It must leave out a noticeable share of the hits, and keep more than a stray few.
    fewest, most = 1 + min(hits.total // 40, 2), hits.total - 1 - hits.total // 12

    def follow(text: str, in_record: bool) -> tuple[str, int]:
        addition, query = as_query(text)
        if in_record:
            addition, query = f"{IN_RECORD}:{addition}", InRecord(query)
        count = hits.count(And((*required, query)))
        words = (typed, addition) if is_closed else (addition, typed)
        return " ".join(map(str.strip, words)).strip(), count if fewest <= count <= most else 0

    with suppress(Unreadable):
        return _confirm(hits, _narrowing(hits, use_regions), follow)
    return []


def widen(hits: Hits, typed: str, parsed: ParsedQuery) -> list[Suggestion]:
    """For a search with few hits or none: searches for related concepts, which find more."""
    if hits.total >= FEW_HITS or not hits.sought or not _has_room(hits, typed):
        return []
    keeps_hits = hits.total and not parsed.notices and not typed.rstrip().endswith(":")
    alternatives = hits.query.queries if isinstance(hits.query, Or) else (hits.query,)

    def follow(text: str, _: bool) -> tuple[str, int]:
        addition, query = as_query(text)
        if keeps_hits:
            own = typed.strip() if isinstance(hits.query, tree.Text | Or) else f"({typed.strip()})"
            addition, query = f"{own} OR {addition}", Or((*alternatives, query))
        count = hits.count(query)
        return addition, count if count > hits.total else 0

    def offers(source: Published) -> Iterator[_Offer]:
        return (_Offer(source, row) for row in widening(source.root, _asked(hits, source)))

    sources = published(hits.snapshot).values()
    return _confirm(hits, _in_turn([(1, offers(source)) for source in sources]), follow)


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
    hits: Hits, offers: Iterable[_Offer], follow: Callable[[str, bool], tuple[str, int]]
) -> list[Suggestion]:
    """Counts the offers in turn, and gathers those that lead somewhere under their regions."""
    regions: dict[tuple[str, int], list[Suggestion]] = {}
    shown = 0
    seen: set[str] = set()
    for source, row, in_record in islice(offers, _MOST_COUNTED):
        concepts, home = source.root.knowledge.concepts, int(source.root.homes[row])
        if concepts.stems[row] in seen:
            continue
        seen.add(concepts.stems[row])
        query, count = follow(concepts.texts[row], in_record)
        if count:
            group = regions.setdefault((source.index.name, home), [])
            text = concepts.texts[row]
            heading = group[0].region if group else _heading(source, home) or text
            group.append(Suggestion(text, query, count, heading))
            if (shown := shown + 1) == SHOWN:
                break
    return [suggestion for group in regions.values() for suggestion in group]


def _heading(source: Published, home: int) -> str:
    """A heading is a concept too, and nothing has checked that it is still in the text."""
    return source.root.heading(home) if home >= 0 and source.is_current else ""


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
        typical = max(1, np.minimum(lengths, 2 * _OCCURRENCES_A_HIT).mean())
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
