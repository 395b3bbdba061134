"""The candidates that a tag path names in one block."""

from functools import cached_property

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Floats, Ints, Numbering, among, distinct
from xmlsearch.documents.table import Flag
from xmlsearch.documents.tagpath import ANY, Predicate, Step, TagPath
from xmlsearch.index.block import Block
from xmlsearch.index.reach import Reach, zones_of
from xmlsearch.index.snapshot import Part
from xmlsearch.query.tree import Range
from xmlsearch.text.intervals import LONGEST_VALUE, read_interval

_MOST_VALUE_WORDS = 24
_MOSTLY = 0.9
_MOST_IN_ZONES = 0.5  # of the words; past this, leaving out the other zones saves nothing


def select(part: Part, tag: TagPath | None) -> Selection:
    """With no tag, every element and attribute."""
    return part.derived(Selection, tag)


class Selection:
    """Most of a tag path is decided once per kind; only predicates need the nodes themselves."""

    def __init__(self, part: Part, tag: TagPath | None) -> None:
        self._block = block = part.block
        self._live_slots = part.live_slots if part.ref.masked else None
        self._tag = tag
        self.kinds = _kinds(block, tag)
        self.is_empty = not self.kinds.any()
        # Per kind: the steps up to the nearest chosen kind, and how many lie on its path.
        self._steps = np.where(self.kinds, 0, -1).astype(np.int16)
        self._level = self.kinds.astype(np.int16)
        chosen, above = np.append(self.kinds, False), block.kind_parent
        parent = np.append(above, -1)
        for steps in range(1, 0 if self.is_empty else len(parent)):
            self._steps[(self._steps < 0) & chosen[above]] = steps
            self._level += chosen[above]
            if (above := parent[above]).max() < 0:
                break
        self.nests = bool(self._level.max() > 1)
        self._climbs = bool(self._steps.max() > 0)
        self._is_exact = not any(step.predicates or step.position for step in tag or ())
        self.takes_values = bool(block.file["kind.with_values"][self.kinds].any())
        self.count = int(block.file["kind.nodes"][self.kinds].sum())
        self.words = int(block.file["kind.words"][self.kinds].sum())
        self.spans_blocks = len(block.spanning) > 0 and self._has_spanning()

    def _has_spanning(self) -> bool:
        spanning = self._block.spanning
        if self._tag is None:
            return bool((self._block.flags[spanning] & Flag.OWN_TEXT).any())
        return bool(self.kinds[self._block.kind[spanning]].any())

    @cached_property
    def reach(self) -> Reach:
        block, inside, values = self._block, self._steps >= 0, self.takes_values
        languages = tuple(code for code, kinds in block.languages.items() if kinds[inside].any())
        is_everywhere = self._is_exact and self.words > _MOST_IN_ZONES * block.stream.size
        if self._tag is None or is_everywhere:
            return Reach(values, languages, None)
        return Reach(values, languages, zones_of(block, self.nodes()))

    def nodes(self) -> Ints:
        """In ascending order, without the masked."""
        block = self._block
        nodes = self._candidates() if self._is_exact else self._members
        if len(block.spanning):
            nodes = nodes[(nodes < block.elements) | (block.flags[nodes] & Flag.REPEATED == 0)]
        return nodes if self._live_slots is None else nodes[self._live_slots[block.slots_of(nodes)]]

    def levels(self, nodes: Ints) -> Ints:
        """Greater for a candidate than for any candidate around it."""
        return self._level.take(self._block.kind.take(nodes))

    def lift(self, nodes: Ints) -> tuple[Ints, Ints]:
        """Which nodes are in or are a candidate, and the nearest candidate of each of those."""
        steps = self._steps.take(self._block.kind.take(nodes))
        kept = (steps >= 0).nonzero()[0]
        lifted = nodes.take(kept)
        if self._climbs:
            steps = steps.take(kept)
            rising, height = steps.nonzero()[0], 0
            while len(rising):
                lifted[rising] = self._block.parent.take(lifted.take(rising))
                height += 1
                rising = rising[steps.take(rising) > height]
        if self._is_exact:
            return kept, lifted
        is_member = among(lifted, self._members)
        parents = self._block.parent.take(lifted).astype(np.int64)
        others = (~is_member & (parents >= 0) & self.nests).nonzero()[0]
        if len(others):
            found, further = self.lift(parents[others])
            lifted[others[found]], is_member[others[found]] = further, True
        return kept[is_member], lifted[is_member]

    def in_range(self, limits: Range) -> Ints:
        nodes, which, intervals = self._intervals
        low, high = intervals[:, 2:].T if limits.in_days else intervals[:, :2].T
        # Where the numbers are dates such as 20150304, a range of years is about their years.
        is_compact = intervals[:, 0] == intervals[:, 2]
        in_years = all(abs(end) < 10_000 or abs(end) == np.inf for end in (limits.low, limits.high))
        if (
            in_years
            and not limits.in_days
            and is_compact.sum() > _MOSTLY * (intervals[:, 0] >= 10_000).sum()
        ):
            low, high = (
                np.where(is_compact, intervals[:, 2] // 10_000, end) for end in (low, high)
            )
        inside: Ints = nodes[((low <= limits.high) & (high >= limits.low))[which]]
        return inside

    @cached_property
    def _intervals(self) -> tuple[Ints, Ints, Floats]:
        block, values = self._block, Numbering[str]()
        nodes = self.nodes()
        nodes = nodes[(block.length[nodes] <= _MOST_VALUE_WORDS) & ~among(nodes, block.spanning)]
        which = values(block.texts(nodes, 10 * LONGEST_VALUE))
        return nodes, which, np.array(list(map(read_interval, values.items))).reshape(-1, 4)

    def _candidates(self) -> Ints:
        if self.is_empty:
            return NO_INTS
        if self._tag is None:
            return self.kinds[self._block.kind].nonzero()[0]
        return _nodes(self._block, self._tag[-1], self.kinds)

    @cached_property
    def _members(self) -> Ints:
        assert self._tag
        block, members = self._block, None
        for size, step in enumerate(self._tag, 1):
            if members is None and not (step.predicates or step.position):
                continue
            kinds = _kinds(block, self._tag[:size])
            passing = [distinct(_having(block, predicate)) for predicate in step.predicates]
            nodes = passing.pop() if passing else _nodes(block, step, kinds)
            nodes = nodes[kinds.take(block.kind.take(nodes))]
            for others in passing:
                nodes = nodes[among(nodes, others)]
            if step.position:
                nodes = nodes[nodes < block.elements]
                nodes = nodes[block.ordinal[nodes] == step.position]
            members = nodes if members is None else nodes[_below(block, nodes, members, step)]
        assert members is not None
        return members


def _kinds(block: Block, tag: TagPath | None) -> Bools:
    """The kinds whose paths fit, whatever the predicates say."""
    names, name = block.kind_names
    parent = block.kind_parent
    chosen = None
    for step in tag or ():
        fits = np.array([step.accepts(folded) for folded in names], np.bool_)[name]
        if chosen is None:
            chosen = fits if step.anywhere_below else fits & (parent < 0)
            continue
        below = np.append(chosen, False)[parent]
        while step.anywhere_below and (more := np.append(below, False)[parent] & ~below).any():
            below |= more
        chosen = fits & below
    return block.kind_visible if chosen is None else chosen & block.kind_visible


def _nodes(block: Block, step: Step, kinds: Bools) -> Ints:
    if step.name.endswith(ANY):
        return kinds[block.kind].nonzero()[0]
    named = block.reader.array("tag", step.name).astype(np.int64)
    return named[kinds.take(block.kind.take(named))]


def _having(block: Block, predicate: Predicate) -> Ints:
    """The elements that pass a predicate, ascending."""
    attributes = block.reader.array("tag", predicate.attribute).astype(np.int64)
    if predicate.operator == "=":
        attributes = attributes[among(attributes, block.reader.array("value", predicate.value))]
    elif predicate.operator == "~=":
        values = block.value[attributes - block.elements]
        term, wanted = block.reader.attribute_values.term, predicate.value.encode()
        listing = [value for value in distinct(values).tolist() if wanted in term(value).split()]
        attributes = attributes[among(values, np.array(listing, values.dtype))]
    return block.parent[attributes].astype(np.int64)


def _below(block: Block, nodes: Ints, holders: Ints, step: Step) -> Bools:
    above = block.parent[nodes].astype(np.int64)
    found = among(above, holders)
    while step.anywhere_below and (rising := (~found & (above >= 0)).nonzero()[0]).size:
        above[rising] = block.parent[above[rising]]
        found[rising] = among(above[rising], holders)
    return found
