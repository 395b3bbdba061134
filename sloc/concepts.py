"""The concepts of one knowledge base, with counts that add up when bases are merged."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self
from zlib import crc32

import numpy as np

from sloc.arrays import Floats, Ints, Strings, rank_within, signed


def concept_key(stems: str) -> int:
    """A concept has the same key in every node: the first bytes of its stems, then their checksum.

    Concepts in the order of their keys are thus nearly alphabetical, which compresses well.
    """
    encoded = stems.encode()
    return int.from_bytes(encoded[:4].ljust(4), signed=True) << 32 | crc32(encoded)


@dataclass(frozen=True)
class Concepts:
    """One row for each concept, in the order of `keys`."""

    keys: Ints
    texts: Strings  # the commonest spelling
    foldings: Strings  # empty where the text in lower case is the folded text
    stems: Strings  # with spaces between them
    lengths: Ints  # in words
    occurrences: Ints
    closing: Ints  # occurrences before punctuation: many for a noun, few for a verb or adjective
    units: Ints
    documents: Ints

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, stems: Iterable[str]) -> list[int]:
        """The rows of those that are concepts here."""
        keys = self.keys.data
        places = ((bisect_left(keys, key), key) for key in map(concept_key, stems))
        return [row for row, key in places if row < len(keys) and keys[row] == key]

    def folded(self, row: int) -> str:
        """The text without case and accents."""
        return self.foldings[row] or self.texts[row].lower()

    @cached_property
    def readability(self) -> Floats:
        """Phrases say more than words, and nouns more than verbs, adjectives and initials."""
        closing = (self.closing + np.float32(0.2)) / (self.occurrences + np.float32(2))
        readability = np.float32(1.2) ** self.lengths * np.minimum(closing + 0.01, 0.2) ** 0.3
        return np.where(self.texts.sizes() > 2, readability, readability / 3)

    def take(self, rows: Ints) -> Self:
        return type(self)(
            **{each.name: getattr(self, each.name).take(rows) for each in fields(self)}
        )

    @classmethod
    def merged(cls, tables: Sequence[Self]) -> Self:
        """The union. The table with most occurrences of a concept decides its spelling."""

        def column(name: str) -> Ints:
            return np.concatenate([getattr(table, name) for table in tables])

        keys, rows = np.unique(column("keys"), return_inverse=True)
        leading = np.flatnonzero(rank_within(rows, column("occurrences")) == 0)
        leading = leading[np.argsort(rows[leading])]

        def total(name: str) -> Ints:
            return signed(np.bincount(rows, column(name)))

        return cls(
            keys=keys,
            texts=Strings.joined(table.texts for table in tables).take(leading),
            foldings=Strings.joined(table.foldings for table in tables).take(leading),
            stems=Strings.joined(table.stems for table in tables).take(leading),
            lengths=column("lengths")[leading],
            occurrences=total("occurrences"),
            closing=total("closing"),
            units=total("units"),
            documents=total("documents"),
        )
