"""The concepts of one knowledge base, with counts that add up when bases are merged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Self

import numpy as np

from sloc.arrays import Floats, Ints, Strings, rank_within


def concept_keys(stems: Iterable[str]) -> Ints:
    """A concept has the same key in every node: a hash of its stems."""
    hashes = [blake2b(stem.encode(), digest_size=8).digest() for stem in stems]
    return np.frombuffer(b"".join(hashes), np.int64)


@dataclass(frozen=True)
class Concepts:
    """One row for each concept, in the order of `keys`."""

    keys: Ints
    texts: Strings  # the commonest spelling
    folded: Strings
    stems: Strings  # with spaces between them
    lengths: Ints  # in words
    occurrences: Ints
    closing: Ints  # occurrences before punctuation: many for a noun, few for a verb or adjective
    units: Ints
    documents: Ints

    def __len__(self) -> int:
        return len(self.keys)

    def readability(self, rows: Ints) -> Floats:
        """Phrases say more than words, and nouns more than verbs and adjectives."""
        closing = (self.closing[rows] + 0.2) / (self.occurrences[rows] + 2)
        return 1.2 ** self.lengths[rows] * np.minimum(closing + 0.01, 0.2) ** 0.3

    def take(self, rows: Ints) -> Self:
        return type(self)(**{name: column.take(rows) for name, column in vars(self).items()})

    @classmethod
    def merged(cls, tables: Sequence[Self]) -> Self:
        """The union. The table with most occurrences of a concept decides its spelling."""

        def column(name: str) -> Ints:
            return np.concatenate([getattr(table, name) for table in tables])

        keys, rows = np.unique(column("keys"), return_inverse=True)
        leading = np.flatnonzero(rank_within(rows, column("occurrences")) == 0)
        leading = leading[np.argsort(rows[leading])]

        def total(name: str) -> Ints:
            return np.bincount(rows, column(name)).astype(np.int32)

        return cls(
            keys=keys,
            texts=Strings.joined(table.texts for table in tables).take(leading),
            folded=Strings.joined(table.folded for table in tables).take(leading),
            stems=Strings.joined(table.stems for table in tables).take(leading),
            lengths=column("lengths")[leading],
            occurrences=total("occurrences"),
            closing=total("closing"),
            units=total("units"),
            documents=total("documents"),
        )
