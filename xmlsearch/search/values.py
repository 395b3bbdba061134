"""What a tag path says about each hit: for counting, sorting and the columns of an export.

A hit's values are the first of these that exists:

1. The match that the hit is or lies in, or an attribute of it or of an ancestor (`@who`).
2. The matches in the nearest element around the hit that has any close at hand (`speaker`), up to
   its record (`author`). Where they are at several paths, the shallowest path is meant.
3. The matches in the header of a list that holds the record (a volume's `year`).

Where most hits lie in one of many like elements that each carry the value, as speeches do, a hit
that lies between those elements has no value.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, Numbering, among, distinct, offsets, ranges
from xmlsearch.documents.table import Flag
from xmlsearch.documents.tagpath import TagPath
from xmlsearch.index import Block, Part
from xmlsearch.index.containers import Place, header, pieces
from xmlsearch.index.hits import Hits
from xmlsearch.index.selection import select

SEPARATOR = "; "
_CLOSE = 3  # steps below an element that is neither the hit nor its record
_PART_BITS = 32
_WORD_BYTES = 8


class Values(NamedTuple):
    """Hits share lists of values. List 0 is empty."""

    texts: list[str]  # distinct
    items: Ints  # into `texts`, list after list
    bounds: Ints  # where each list starts in `items`; one more ends the last
    list_of: Ints  # per hit

    def first(self) -> Ints:
        """Per hit, its first value as an index into `texts`, or -1."""
        heads = np.append(self.items, -1)[self.bounds[:-1]]
        found: Ints = np.where(np.diff(self.bounds) > 0, heads, -1)[self.list_of]
        return found

    def counts(self) -> Ints:
        """Per text, how many hits have it."""
        uses = np.bincount(self.list_of, minlength=len(self.bounds) - 1)
        weights = uses.repeat(np.diff(self.bounds))
        return np.bincount(self.items, weights, len(self.texts)).astype(np.int64)

    def having(self, text: str) -> Bools:
        """Per hit, whether it has this value; for "", whether it has none."""
        wanted = self.items == (self.texts.index(text) if text in self.texts else -1)
        inside = np.diff(offsets(wanted)[self.bounds]) > 0 if text else np.diff(self.bounds) == 0
        found: Bools = inside[self.list_of]
        return found

    def lists(self) -> list[list[str]]:
        """Per hit. Hits may share one list object."""
        shared = self._distinct_lists()
        return [shared[number] for number in self.list_of.tolist()]

    def joined(self) -> list[str]:
        """Per hit, its values as one text."""
        shared = list(map(SEPARATOR.join, self._distinct_lists()))
        return [shared[number] for number in self.list_of.tolist()]

    def _distinct_lists(self) -> list[list[str]]:
        spelt = [self.texts[item] for item in self.items.tolist()]
        return [spelt[a:b] for a, b in pairwise(self.bounds.tolist())]


class Column:
    """Which nodes give each hit its values. Their texts are read only when asked for."""

    def __init__(self, hits: Hits, path: TagPath) -> None:
        self._snapshot, self._path = hits.snapshot, path
        self._list_of = np.zeros(hits.total, np.int64)
        self._sizes: list[Ints] = [np.zeros(1, np.int64)]
        self._members: list[Ints] = [NO_INTS]  # nodes, with their part in the high bits
        self._lists = 1
        self._inside = Counter[str]()
        self._between: list[tuple[str, Ints]] = []
        for at, numbers, nodes in hits.by_part():
            self._choose(at, np.arange(numbers.start, numbers.stop), nodes)
        for name, numbers_between in self._between:
            if 2 * self._inside[name] > hits.total:
                self._list_of[numbers_between] = 0
        self._bounds = offsets(np.concatenate(self._sizes))
        self._nodes = np.concatenate(self._members)

    def values(self, numbers: Ints | slice | None = None, most: int | None = None) -> Values:
        """Of these hits, in this order, or of all. `most` is as for `Block.texts`."""
        wanted = self._list_of if numbers is None else self._list_of[numbers]
        used = distinct(np.append(wanted, 0))
        sizes = self._bounds[used + 1] - self._bounds[used]
        members = self._nodes[ranges(self._bounds[used], sizes)]
        numbering = Numbering[str]()
        numbering.of("")
        items = self._each(members, lambda block, nodes: _read(block, nodes, most, numbering))
        # Blank values are left out, and a value that a list repeats stands once.
        owner = np.arange(len(used)).repeat(sizes)
        kept = np.sort(np.unique(owner << _PART_BITS | items, return_index=True)[1])
        kept = kept[items[kept] > 0]
        bounds = offsets(np.bincount(owner[kept], minlength=len(used)))
        return Values(numbering.items[1:], items[kept] - 1, bounds, used.searchsorted(wanted))

    def sizes(self, numbers: Ints) -> Ints:
        """Roughly the bytes of these hits' values, without reading them."""
        sizes: Ints = self._list_bytes[self._list_of[numbers]]
        return sizes

    @cached_property
    def _list_bytes(self) -> Ints:
        return np.diff(offsets(self._each(self._nodes, _bytes))[self._bounds])

    def _each(self, members: Ints, ask: Callable[[Block, Ints], Ints]) -> Ints:
        """Puts together each block's answers for its distinct nodes among the members."""
        nodes, answers = distinct(members), [NO_INTS]
        for at in distinct(nodes >> _PART_BITS).tolist():
            low, high = nodes.searchsorted([at << _PART_BITS, (at + 1) << _PART_BITS])
            answers.append(
                ask(self._snapshot.parts[at].block, nodes[low:high] - (at << _PART_BITS))
            )
        return np.concatenate(answers)[nodes.searchsorted(members)]

    def _add(self, numbers: Ints, which: Ints, at: int, members: Ints, sizes: Ints) -> None:
        self._list_of[numbers] = which + self._lists
        self._members.append(members.astype(np.int64) | at << _PART_BITS)
        self._sizes.append(sizes)
        self._lists += len(sizes)

    def _choose(self, at: int, numbers: Ints, nodes: Ints) -> None:
        block, matches = self._snapshot.parts[at].block, self._matches(at)
        if not (len(matches.nodes) or len(block.spanning)):
            return
        own = matches.around(nodes)
        found = own >= 0
        used, which = np.unique(own[found], return_inverse=True)
        self._add(numbers[found], which, at, used, np.ones(len(used), np.int64))
        for name, chosen in matches.passages(own[found][own[found] >= block.elements]):
            self._inside[name] += int(chosen.sum())

        is_cut = ~found & among(nodes, np.sort(block.spanning))
        for number, node in zip(numbers[is_cut].tolist(), nodes[is_cut].tolist(), strict=True):
            whole = pieces(self._snapshot, Place(at, node))
            self._gather(np.array([number]), self._inside_each(whole))
        left = self._list_of[numbers] == 0
        numbers, scope, is_hit = numbers[left], block.holders(nodes[left]), True
        while len(numbers):
            scopes, which = np.unique(scope, return_inverse=True)
            is_list = (block.flags[scopes] & Flag.CONTAINER != 0) & (not is_hit)
            members, sizes = matches.within(scopes, skip=is_list, at_any_depth=is_hit)
            found = sizes[which] > 0
            self._add(numbers[found], which[found], at, members, sizes)
            leading = members[offsets(sizes)[which[found]]]
            is_inside = block.parent[leading] == scope[found]
            for name, chosen in matches.passages(leading):
                self._inside[name] += int((chosen & is_inside).sum())
                if not is_hit:
                    self._between.append((name, numbers[found][chosen & ~is_inside]))
            if is_list.any():
                self._inherit(at, numbers, scopes, which, is_list)
                found = self._list_of[numbers] > 0
            scope, is_hit = block.parent[scope[~found]], False
            numbers, scope = numbers[~found][scope >= 0], scope[scope >= 0]

    def _gather(self, numbers: Ints, found: list[tuple[int, Ints]]) -> None:
        """Gives hits one list, of the matches meant among these from several pieces."""
        lists = [(at, self._matches(at).meant(members)) for at, members in found if len(members)]
        if lists:
            paths = [self._snapshot.parts[at].block.path(int(own[0])) for at, own in lists]
            members = np.concatenate(
                [
                    own | at << _PART_BITS
                    for (at, own), path in zip(lists, paths, strict=True)
                    if path == min(paths, key=len)
                ]
            )
            self._add(numbers, np.zeros_like(numbers), 0, members, np.array([len(members)]))

    def _inherit(self, at: int, numbers: Ints, scopes: Ints, which: Ints, is_list: Bools) -> None:
        """Gives hits the values in the start tags and headers of their lists."""
        order, bounds = which.argsort(kind="stable"), offsets(np.bincount(which))
        for index in is_list.nonzero()[0].tolist():
            container = Place(at, int(scopes[index]))
            whole = pieces(self._snapshot, container)
            if len(whole) == 1 and not len(self._matches(at).inside(container.node)):
                continue
            first = self._matches(whole[0].part).around(np.array([whole[0].node]))
            found = [(whole[0].part, first[first >= 0])]
            found += self._inside_each(header(self._snapshot, container))
            self._gather(numbers[order[bounds[index] : bounds[index + 1]]], found)

    def _inside_each(self, elements: list[Place]) -> list[tuple[int, Ints]]:
        return [(at, self._matches(at).inside(node)) for at, node in elements]

    def _matches(self, at: int) -> _Matches:
        return self._snapshot.parts[at].derived(_Matches, self._path)


def hit_values(
    hits: Hits, path: TagPath, numbers: Ints | None = None, most: int | None = None
) -> Values:
    return Column(hits, path).values(numbers, most)


def _read(block: Block, nodes: Ints, most: int | None, numbering: Numbering[str]) -> Ints:
    """The numbers of the nodes' texts. An attribute value is read once, however many have it."""
    if nodes[0] < block.elements:
        return numbering(block.texts(nodes, most))
    _, examples, which = np.unique(
        block.value[nodes - block.elements], return_index=True, return_inverse=True
    )
    return numbering(block.texts(nodes[examples]))[which]


def _bytes(block: Block, nodes: Ints) -> Ints:
    size = _WORD_BYTES * (block.length[nodes].astype(np.int64) + 1)
    if nodes[0] >= block.elements:
        return size
    return np.maximum(size, block.closing[nodes] - block.opening[nodes])


class _Matches:
    """The nodes at a tag path in one block: all elements, or all attributes."""

    def __init__(self, part: Part, path: TagPath) -> None:
        self._block = block = part.block
        nodes = select(part, path).nodes().astype(np.int64)
        # Among elements that mostly have text, the attributes of an empty one are no value.
        name, has_text = (
            block.kind_names[1][block.kind[nodes]],
            block.flags[nodes] & Flag.TEXTLESS == 0,
        )
        self.nodes = nodes[has_text | (2 * np.bincount(name, has_text) < np.bincount(name))[name]]
        self._holders = block.holders(self.nodes)
        self._starts = block.opening[self._holders].astype(np.int64)
        self._depth_of_kind = np.array([len(each) for each in block.paths])
        self._path_of_kind = Numbering[tuple[str, ...]]()(block.paths)

    def around(self, nodes: Ints) -> Ints:
        """Per node, the match that it is, is in or has, or that an ancestor has; else -1."""
        found = np.where(among(nodes, self.nodes), nodes, -1)
        rising = (found < 0).nonzero()[0] if len(self.nodes) else NO_INTS
        current = self._block.holders(nodes[rising])
        while len(rising):
            at = self._holders.searchsorted(current).clip(max=len(self.nodes) - 1)
            fits = self._holders[at] == current
            found[rising[fits]] = self.nodes[at[fits]]
            current = self._block.parent[current]
            goes_on = ~fits & (current >= 0)
            rising, current = rising[goes_on], current[goes_on]
        return found

    def within(self, scopes: Ints, *, skip: Bools, at_any_depth: bool) -> tuple[Ints, Ints]:
        """The matches meant in each of these elements, and how many each has."""
        block = self._block
        first = self._starts.searchsorted(block.opening[scopes])
        sizes = (self._starts.searchsorted(block.closing[scopes]) - first) * ~skip
        members, sizes = self._shallowest(self.nodes[ranges(first, sizes)], sizes)
        if at_any_depth:
            return members, sizes
        above = block.parent[scopes]
        is_record = (above < 0) | (block.flags[above] & Flag.CONTAINER != 0)
        steps = self._depth(block.holders(members)) - self._depth(scopes).repeat(sizes)
        kept = is_record.repeat(sizes) | (steps <= _CLOSE)
        return members[kept], np.diff(offsets(kept)[offsets(sizes)])

    def _shallowest(self, members: Ints, sizes: Ints) -> tuple[Ints, Ints]:
        """Of each run, those at the path of its first shallowest."""
        filled = sizes > 0
        rank = self._depth(members) << _PART_BITS | np.arange(len(members))
        best = np.minimum.reduceat(rank, offsets(sizes)[:-1][filled]) & (1 << _PART_BITS) - 1
        path = self._path_of_kind[self._block.kind[members]]
        kept = path == path[best].repeat(sizes[filled])
        return members[kept], np.diff(offsets(kept)[offsets(sizes)])

    def _depth(self, nodes: Ints) -> Ints:
        depth: Ints = self._depth_of_kind[self._block.kind[nodes]]
        return depth

    def inside(self, element: int) -> Ints:
        """Every match in an element."""
        edges = [self._block.opening.data[element], self._block.closing.data[element]]
        return self.nodes[slice(*self._starts.searchsorted(edges).tolist())]

    def meant(self, members: Ints) -> Ints:
        return self._shallowest(members, np.array([len(members)]))[0]

    def passages(self, members: Ints) -> Iterator[tuple[str, Bools]]:
        """Each name of like elements that carry matches, and which of these they carry."""
        names, name = self._block.kind_names
        carrier = name[self._block.kind[self._block.parent[members]]]
        for number in self._passage_names.tolist():
            yield names[number], carrier == number

    @cached_property
    def _passage_names(self) -> Ints:
        block = self._block
        carriers = distinct(block.parent[self.nodes])
        carriers = carriers[carriers >= 0]
        above = block.parent[carriers].astype(np.int64)
        in_record = (above >= 0) & (block.flags[above] & Flag.CONTAINER == 0)
        name = block.kind_names[1][block.kind[carriers]].astype(np.int64)
        keys, alike = np.unique((name << _PART_BITS | above)[in_record], return_counts=True)
        return distinct(keys[alike > 1] >> _PART_BITS)
