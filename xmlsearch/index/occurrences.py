"""Where a query's words are, and which node each counts for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints


class Trait:
    """The bits of an occurrence's traits."""

    NONE = np.uint8(0)
    LOOSE = np.uint8(1)  # an inflection or a near spelling
    CROSSING = np.uint8(2)  # runs over a tag, so a part of it may lie in a hit further in
    IN_VALUE = np.uint8(4)  # in an attribute: does not count for an element that has text
    SCATTERED = np.uint8(8)  # the stretch of a proximity search, with other words in it
    PLACELESS = np.uint8(16)  # stands for a whole node: nothing to mark or score


class Occurrences(NamedTuple):
    node: Ints
    start: Ints  # positions
    end: Ints
    traits: Ints
    term: Ints  # which of the query's sought words and phrases

    @property
    def size(self) -> int:
        return len(self.node)

    def take(self, chosen: Ints | Bools | slice) -> "Occurrences":
        if isinstance(chosen, np.ndarray) and chosen.dtype == np.bool_:
            chosen = chosen.nonzero()[0]
        return Occurrences._make([column[chosen] for column in self])


def placeless(nodes: Ints) -> Occurrences:
    nowhere = np.zeros(len(nodes), np.int64)
    traits = np.full(len(nodes), Trait.PLACELESS)
    return Occurrences(nodes, nowhere, nowhere, traits, np.zeros(len(nodes), np.int16))


NOTHING = placeless(NO_INTS)


def concatenate(parts: Sequence[Occurrences]) -> Occurrences:
    parts = [part for part in parts if part.size]
    if len(parts) < 2:
        return parts[0] if parts else NOTHING
    return Occurrences._make(map(np.concatenate, zip(*parts, strict=True)))
