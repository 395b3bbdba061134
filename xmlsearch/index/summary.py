"""The path summary: counts for each path that a reader may see."""

from collections import Counter

import numpy as np

from conceptemy import MAX_VALUES, Path, PathStats
from xmlsearch.arrays import Bools, Ints, Numbering, distinct, firsts
from xmlsearch.documents.table import Flag
from xmlsearch.index.snapshot import Part, Snapshot

_Values = Counter[str] | None


def summary(snapshot: Snapshot) -> dict[Path, PathStats]:
    return snapshot.derived(_merge)


def _merge(snapshot: Snapshot) -> dict[Path, PathStats]:
    counts: dict[Path, Ints] = {}
    values: dict[Path, _Values] = {}
    for part in snapshot.parts:
        for path, (row, more) in part.derived(_count).items():
            counts[path] = counts[path] + row if path in counts else row
            known = values.get(path, Counter())
            values[path] = None if known is None or more is None else known + more
    stats = {}
    for path, row in counts.items():
        count, with_text, inline, parents, words, leading, unlike = row.tolist()
        seen = values[path] if len(values[path] or ()) <= MAX_VALUES else None
        stats[path] = PathStats(count, with_text, inline, parents, words, seen, leading, unlike)
    return stats


def _count(part: Part) -> dict[Path, tuple[Ints, _Values]]:
    block, numbering = part.block, Numbering[Path]()
    path_of_kind = numbering(block.paths)
    paths = numbering.items
    nodes = part.live(block.kind_visible[block.kind].nonzero()[0])
    nodes = nodes[block.flags[nodes] & Flag.REPEATED == 0]
    path, parent = path_of_kind[block.kind[nodes]].astype(np.int64), block.parent[nodes]
    elements = nodes.searchsorted(block.elements)

    def tally(chosen: Bools | slice) -> Ints:
        return np.bincount(path[chosen], minlength=len(paths))

    is_element = nodes < block.elements
    value = block.value[nodes[elements:] - block.elements]
    keys = path[elements:] << 32 | value
    grandparent = block.parent[parent[elements:]]
    order = np.lexsort((grandparent, keys))
    is_unlike = firsts(keys[order]) | firsts(grandparent[order]) | (grandparent[order] < 0)
    rows = np.stack(
        [
            tally(slice(None)),
            tally(block.flags[nodes] & Flag.OWN_TEXT != 0),
            tally(is_element & (parent >= 0) & (block.flags[parent] & Flag.OWN_TEXT != 0)),
            tally(block.ordinal.take(nodes, mode="clip") * is_element <= 1),
            np.bincount(path, block.length[nodes], len(paths)).astype(np.int64),
            tally(is_element & (parent == nodes - 1)),
            np.bincount(keys[order][is_unlike] >> 32, minlength=len(paths)),
        ],
        axis=1,
    )
    pairs = distinct(keys)
    uses = np.diff(keys[order].searchsorted(pairs), append=len(keys))
    few = (np.bincount(pairs >> 32, minlength=len(paths)) <= MAX_VALUES)[pairs >> 32]
    values: dict[int, Counter[str]] = {}
    term = block.reader.attribute_values.term
    for pair, count in zip(pairs[few].tolist(), uses[few].tolist(), strict=True):
        values.setdefault(pair >> 32, Counter())[term(pair & 0xFFFFFFFF).decode()] = count
    return {paths[at]: (rows[at], values.get(at)) for at in rows[:, 0].nonzero()[0].tolist()}
