"""Regions as a reader meets them: their arcs, and their counterparts in other nodes."""

from typing import NamedTuple

import numpy as np

from sloc.arrays import Floats, Ints, look_up
from sloc.neighborhood import Neighborhood


class Counterpart(NamedTuple):
    region: int
    shared: Ints  # the other node's rows of the concepts that both have, in the order given


def weights_among(neighborhood: Neighborhood, rows: Ints) -> Floats:
    """A square table: the weight of the arc from each of these concepts to each other one."""
    sources, targets, weights = neighborhood.knowledge.arcs_from(rows.tolist())
    inside, columns = np.nonzero(targets[:, None] == rows)
    table = np.zeros((len(rows), len(rows)))
    order = rows.argsort()
    table[order[rows.searchsorted(sources[inside], sorter=order)], columns] = weights[inside]
    return table


def counterpart(neighborhood: Neighborhood, rows: Ints, other: Neighborhood) -> Counterpart | None:
    """The region of another node that has most of these concepts, if it has enough of them."""
    there = look_up(other.knowledge.concepts.keys, neighborhood.knowledge.concepts.keys[rows])
    there = there[there >= 0]
    there = there[other.homes[there] >= 0]
    regions, first, counts = np.unique(other.homes[there], return_index=True, return_counts=True)
    if counts.max(initial=0) < max(2, len(rows) / 5):
        return None
    best = int(regions[np.lexsort((first, -counts))[0]])
    return Counterpart(best, there[other.homes[there] == best])
