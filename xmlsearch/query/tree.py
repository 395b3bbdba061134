"""What a query means, as a few small immutable types.

They are tuples, which are quick to make and to hash. An `operator` field keeps those of the same
shape from being equal.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from xmlsearch.documents.tagpath import TagPath


class Word(NamedTuple):
    spelling: str
    match: Literal["exact", "folded", "stemmed"]


class Wildcard(NamedTuple):
    pattern: str  # folded, with * and ?


class Fuzzy(NamedTuple):
    folded: str
    edits: int


Term = Word | Wildcard | Fuzzy


class Phrase(NamedTuple):
    terms: tuple[Term, ...]
    gaps: tuple[int, ...]  # the most that may lie before each term but the first


class Near(NamedTuple):
    """Its parts in any order, with at most `slack` other words among them."""

    parts: tuple[Term | Phrase, ...]
    slack: int


class Range(NamedTuple):
    low: float
    high: float
    in_days: bool  # the ends are yyyymmdd


class Scope(NamedTuple):
    """`tag:query`: an element inside the candidate is a hit for the query."""

    tag: TagPath
    query: Query


class InRecord(NamedTuple):
    query: Query
    operator: Literal["in-record"] = "in-record"


class Not(NamedTuple):
    query: Query
    operator: Literal["NOT"] = "NOT"


class And(NamedTuple):
    queries: tuple[Query, ...]
    operator: Literal["AND"] = "AND"


class Or(NamedTuple):
    queries: tuple[Query, ...]
    operator: Literal["OR"] = "OR"


Text = Term | Phrase | Near
Leaf = Text | Range | Scope
Condition = InRecord | Not
Junction = And | Or
Query = Leaf | Condition | Junction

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


def count_terms(query: Query) -> int:
    return sum(isinstance(part, Term) for part in walk(query))


def leaves(query: Query) -> list[Leaf]:
    """The distinct things that a candidate can have, as opposed to conditions on it."""
    if isinstance(query, Junction):
        return list({leaf: None for inner in query.queries for leaf in leaves(inner)})
    return [] if isinstance(query, Condition) else [query]


def sought(query: Query) -> list[Text]:
    """The words and phrases that are scored and marked, at any depth."""
    if isinstance(query, Junction):
        return list({text: None for inner in query.queries for text in sought(inner)})
    if isinstance(query, Scope):
        return sought(query.query)
    return [query] if isinstance(query, Text) else []


def any_leaf_suffices(query: Query) -> bool:
    if isinstance(query, Junction):
        return isinstance(query, Or) and all(map(any_leaf_suffices, query.queries))
    return not isinstance(query, Condition)
