"""What a query means, as a few small immutable types."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from xmlsearch.documents.tagpath import TagPath


@dataclass(frozen=True)
class Word:
    spelling: str
    match: Literal["exact", "folded", "stemmed"]


@dataclass(frozen=True)
class Wildcard:
    pattern: str  # folded, with * and ?


@dataclass(frozen=True)
class Fuzzy:
    folded: str
    edits: int


Term = Word | Wildcard | Fuzzy


@dataclass(frozen=True)
class Phrase:
    terms: tuple[Term, ...]
    gaps: tuple[int, ...]  # the most that may lie before each term but the first


@dataclass(frozen=True)
class Near:
    """Its parts in any order, with at most `slack` other words among them."""

    parts: tuple[Term | Phrase, ...]
    slack: int


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    in_days: bool  # the ends are yyyymmdd


@dataclass(frozen=True)
class Scope:
    """`tag:query`: an element inside the candidate is a hit for the query."""

    tag: TagPath
    query: Query


@dataclass(frozen=True)
class InRecord:
    query: Query


@dataclass(frozen=True)
class Not:
    query: Query


@dataclass(frozen=True)
class And:
    queries: tuple[Query, ...]


@dataclass(frozen=True)
class Or:
    queries: tuple[Query, ...]


Text = Term | Phrase | Near
Leaf = Text | Range | Scope
Query = Leaf | InRecord | Not | And | Or

EVERYTHING = And(())


def children(query: Query) -> tuple[Query, ...]:
    match query:
        case And(queries) | Or(queries):
            return queries
        case Scope(_, inner) | InRecord(inner) | Not(inner):
            return (inner,)
        case Phrase(parts, _) | Near(parts, _):
            return parts
    return ()


def walk(query: Query) -> Iterator[Query]:
    yield query
    for child in children(query):
        yield from walk(child)


def leaves(query: Query) -> list[Leaf]:
    """The distinct things that a candidate can have, as opposed to conditions on it."""
    match query:
        case And(queries) | Or(queries):
            return list(dict.fromkeys(leaf for inner in queries for leaf in leaves(inner)))
        case Not() | InRecord():
            return []
    return [query]


def sought(query: Query) -> list[Text]:
    """The words and phrases that are scored and marked, at any depth."""
    if isinstance(query, Text):
        return [query]
    found = [sought(leaf.query) if isinstance(leaf, Scope) else [leaf] for leaf in leaves(query)]
    return list(dict.fromkeys(text for each in found for text in each if isinstance(text, Text)))


def units(query: Query) -> list[Query]:
    """The largest parts that any one of their leaves satisfies."""
    if any_leaf_suffices(query):
        return [query]
    if isinstance(query, And | Or):
        return list(dict.fromkeys(unit for inner in query.queries for unit in units(inner)))
    return []


def any_leaf_suffices(query: Query) -> bool:
    if isinstance(query, Or):
        return all(map(any_leaf_suffices, query.queries))
    return not isinstance(query, And | Not | InRecord)
