"""Counts the search that each offer leads to, and keeps those that narrow or widen this one."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from sloc.storage import Unreadable
from xmlsearch import limits
from xmlsearch.index.hits import Hits
from xmlsearch.query import ParsedQuery, tree
from xmlsearch.query.parser import IN_RECORD
from xmlsearch.query.tree import InRecord, Or
from xmlsearch.search.result import Suggestion
from xmlsearch.search.suggestions.concepts import as_query
from xmlsearch.search.suggestions.offers import Offer, narrower_offers, wider_offers
from xmlsearch.search.suggestions.published import Published, published

SHOWN = 8
FEW_HITS = 5

# For each round of counting: how many suggestions make it needless, and its spare offers.
_ROUNDS = (SHOWN, 0), (6, 2)
_ALTERNATIVES = re.compile(r'(\w+|"[\w -]+")( OR (\w+|"[\w -]+"))*')  # need no brackets
_LONGEST_ADDITION = 120, 14  # characters, words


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

    def follow(offers: list[Offer]) -> Iterator[tuple[str, int]]:
        typings, trees = zip(*[as_query(offer.text) for offer in offers], strict=True)
        additions = [InRecord(t) if o.in_record else t for o, t in zip(offers, trees, strict=True)]
        for offer, typing, count in zip(offers, typings, hits.count_each(additions), strict=True):
            addition = f"{IN_RECORD}:" * offer.in_record + typing
            words = (typed.strip(), addition) if is_closed else (addition, typed.strip())
            yield " ".join(words).strip(), count if fewest <= count <= most else 0

    with suppress(Unreadable):
        return _confirm(narrower_offers(hits, (fewest, most), use_regions=use_regions), follow)
    return []


def widen(hits: Hits, typed: str, parsed: ParsedQuery) -> list[Suggestion]:
    """For a search with few hits or none: searches for related concepts, which find more."""
    if hits.total >= FEW_HITS or not hits.sought or not _has_room(hits, typed):
        return []
    keeps_hits = hits.total > 0 and _is_closed(typed, parsed)
    alternatives = hits.query.queries if isinstance(hits.query, Or) else (hits.query,)

    before = typed.strip() if _ALTERNATIVES.fullmatch(typed.strip()) else f"({typed.strip()})"

    def follow(offers: list[Offer]) -> Iterator[tuple[str, int]]:
        for offer in offers:
            addition, query = as_query(offer.text)
            count = hits.count(Or((*alternatives, query)) if keeps_hits else query)
            yield f"{before} OR " * keeps_hits + addition, count if count > hits.total else 0

    # A word too rare to be a concept has no arcs, but its hits still show what it is about.
    with suppress(Unreadable):
        return _confirm(chain(wider_offers(hits), narrower_offers(hits)), follow)
    return []


def _is_closed(typed: str, parsed: ParsedQuery) -> bool:
    """A word typed after a loose end, such as an open quote or an OR, would become part of it."""
    return not parsed.notices and not typed.rstrip().endswith(":")


def _has_room(hits: Hits, typed: str) -> bool:
    characters, words = _LONGEST_ADDITION
    return (
        len(typed) + characters <= limits.QUERY_CHARACTERS
        and tree.count_terms(hits.query) + words <= limits.QUERY_WORDS
        and typed.count("(") + 2 < limits.QUERY_NESTING
    )


def _confirm(
    offers: Iterator[Offer], follow: Callable[[list[Offer]], Iterable[tuple[str, int]]]
) -> list[Suggestion]:
    """Counts the offers, and gathers those that lead somewhere under their regions."""
    regions: dict[tuple[str, int], list[Suggestion]] = {}
    seen, shown = set[int](), 0
    for enough, spare in _ROUNDS:
        batch = []
        for offer in islice(offers, SHOWN - shown + spare if shown < enough else 0):
            key = offer.source.root.knowledge.concepts.keys.item(offer.row)
            if key not in seen:
                seen.add(key)
                batch.append(offer)
        if not batch:
            break
        for offer, (query, count) in zip(batch, follow(batch), strict=True):
            if count:
                home = offer.source.root.homes.item(offer.row)
                collection = offer.source.index.name
                group = regions.setdefault((collection, home), [])
                heading = group[0].region if group else _heading(offer.source, home) or offer.text
                group.append(Suggestion(offer.text, query, count, heading, collection))
                if (shown := shown + 1) == SHOWN:
                    break
    return [suggestion for group in regions.values() for suggestion in group]


def _heading(source: Published, home: int) -> str:
    heading = source.root.heading(home) if home >= 0 else ""
    return heading if heading and source.still_has(heading) else ""
