"""Builds the table of a block from its pieces."""

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xmlsearch import limits
from xmlsearch.arrays import (
    NO_INTS,
    Bools,
    Ints,
    Numbering,
    distinct,
    firsts,
    in_use,
    offsets,
    ranges,
)
from xmlsearch.documents.names import CONTAINER, HIDDEN, RESERVED, local_name
from xmlsearch.documents.options import ReadOptions
from xmlsearch.documents.pieces import Piece
from xmlsearch.documents.preparation import prepare
from xmlsearch.documents.table import Flag, Kind, Slot, Table
from xmlsearch.documents.tags import END, Tags, split_tags
from xmlsearch.text import markers
from xmlsearch.text.stemming import language_code


class _Tree(NamedTuple):
    """Per element: the numbers of its two tags, and its parent. `levels` lists them by depth."""

    start_tag: Ints
    end_tag: Ints
    parent: Ints
    levels: list[Ints]


class _Attributes:
    """Every attribute of every element, namespace declarations and reserved ones included."""

    def __init__(self, tags: Tags, tree: _Tree) -> None:
        self._tags = tags
        tag = tags.sequence[tree.start_tag]
        counts = np.diff(tags.first_attribute)[tag]
        listed = ranges(tags.first_attribute[tag], counts)
        self.owner = np.repeat(np.arange(len(tag)), counts)
        self.name = tags.attribute_name[listed]
        self.value = tags.attribute_value[listed]
        is_note = [n.startswith((RESERVED, "xmlns:")) or n == "xmlns" for n in tags.attribute_names]
        self.is_note: Bools = np.array(is_note, np.bool_)[self.name]

    def named(self, name: str) -> dict[int, str]:
        """The value of this attribute, by element."""
        matches = np.array([spelt == name for spelt in self._tags.attribute_names], np.bool_)
        found = matches[self.name].nonzero()[0] if matches.any() else NO_INTS
        values = map(bytes.decode, self._tags.values[self.value[found]].tolist())
        return dict(zip(self.owner[found].tolist(), values, strict=True))


def tabulate(pieces: Sequence[Piece], options: ReadOptions) -> Table:
    prepared = [prepare(piece, options) for piece in pieces]
    tags = split_tags(b"".join(xml for xml, _ in prepared))
    tree = _nest(tags)
    attributes = _Attributes(tags, tree)
    containers = attributes.named(CONTAINER)
    spanning = {element: json.loads(facts) for element, facts in containers.items() if facts}
    name = tags.name[tags.sequence[tree.start_tag]]
    text, tag_offsets, flags = _mark_text(tags, tree, attributes, list(containers))
    flags[[element for element, facts in spanning.items() if "before" in facts]] |= Flag.REPEATED
    searched, noted = ~attributes.is_note, attributes.is_note
    owner = attributes.owner[searched]
    kinds, kind = _classify(tags, tree, name, attributes, language_code(options.language))
    used, renumbered = in_use(attributes.value[searched], len(tags.values))
    notes = Numbering[tuple[int, int]]()
    note = notes(
        list(zip(attributes.name[noted].tolist(), attributes.value[noted].tolist(), strict=True))
    )
    table = Table(
        slots=[
            Slot(piece.name, piece.number, len(piece.xml), withholds)
            for piece, (_, withholds) in zip(pieces, prepared, strict=True)
        ],
        roots=np.append(tree.levels[0], len(name)),
        kinds=kinds,
        text=text,
        values=tags.values[used],
        parent=np.concatenate([tree.parent, owner]).astype(np.int32),
        kind=kind,
        flags=np.concatenate([flags, _attribute_flags(flags[owner])]),
        opening=tag_offsets[tree.start_tag],
        closing=tag_offsets[tree.end_tag],
        ordinal=_number_siblings(tags, tree, name, spanning),
        value=renumbered[attributes.value[searched]],
        notes=[(tags.attribute_names[n], tags.values.item(v).decode()) for n, v in notes.items],
        note_owner=attributes.owner[noted],
        note=note,
        spanning=np.array(list(spanning), np.int64),
        span=np.array([facts["span"] for facts in spanning.values()], np.int64),
    )
    _limit_paths(table)
    return table


def _nest(tags: Tags) -> _Tree:
    is_end = (tags.name == tags.names.index(END.decode()))[tags.sequence]
    depth = (np.where(is_end, -1, 1).cumsum() + is_end).astype(np.uint16)
    limits.check_nesting(int(depth.max()))
    # Among the tags of one depth, starts and ends alternate.
    by_depth = depth.argsort(kind="stable")
    element_at = (~is_end).cumsum() - 1
    elements = element_at[by_depth[0::2]]
    end_tag, parent = np.empty_like(elements), np.full_like(elements, -1)
    end_tag[elements] = by_depth[1::2]
    levels = np.split(elements, (np.bincount(depth)[1:-1] // 2).cumsum())
    for above, level in pairwise(levels):
        parent[level] = above[above.searchsorted(level) - 1]
    return _Tree((~is_end).nonzero()[0], end_tag, parent, levels)


def _mark_text(
    tags: Tags, tree: _Tree, attributes: _Attributes, containers: list[int]
) -> tuple[bytes, Ints, Ints]:
    """The text with each tag's own marker, the markers' offsets, and the elements' flags."""
    raw = np.frombuffer(tags.text, np.uint8).copy()
    tag_offsets = (raw == ord(markers.TAG)).nonzero()[0]
    followed_by_text = np.logical_or.reduceat(raw > ord(" "), tag_offsets)
    # One entry more than there are elements, which a root's parent of -1 reaches.
    own_text, is_container, in_running_text = np.zeros((3, len(tree.parent) + 1), np.bool_)
    own_text[:-1] = followed_by_text[tree.start_tag]
    own_text[tree.parent[followed_by_text[tree.end_tag]]] = True
    is_container[[*containers, -1]] = True
    for level in tree.levels[1:]:
        above = tree.parent[level]
        in_running_text[level] = (own_text[above] | in_running_text[above]) & ~is_container[above]
    texts_before = offsets(followed_by_text)
    textless = texts_before[tree.end_tag] == texts_before[tree.start_tag]

    def mark(tag_numbers: Ints, marker: bytes) -> None:
        raw[tag_offsets[tag_numbers]] = ord(marker)

    has_sibling_before = tree.parent != np.arange(len(tree.parent)) - 1
    mark(tree.start_tag[has_sibling_before & ~own_text[tree.parent]], markers.BREAK)
    mark(
        tree.start_tag[[e for e, v in attributes.named("break").items() if v == "no"]], markers.GLUE
    )
    mark(tree.start_tag[list(attributes.named(HIDDEN))], markers.BREAK)
    for edge in tree.start_tag, tree.end_tag:
        mark(edge[is_container[tree.parent]], markers.RECORD)
    flags = (
        own_text[:-1] * Flag.OWN_TEXT
        | in_running_text[:-1] * Flag.IN_RUNNING_TEXT
        | textless * Flag.TEXTLESS
        | is_container[:-1] * Flag.CONTAINER
        | is_container[tree.parent] * Flag.OUTERMOST
    )
    return raw.tobytes(), tag_offsets, flags


def _attribute_flags(of_owner: Ints) -> Ints:
    in_container = of_owner & Flag.CONTAINER != 0
    return of_owner & Flag.REPEATED | Flag.TEXTLESS | in_container * Flag.OUTERMOST


def _classify(
    tags: Tags, tree: _Tree, name: Ints, attributes: _Attributes, default_language: str
) -> tuple[list[Kind], Ints]:
    """The kinds, and each node's."""
    languages = Numbering[str]()
    languages.of(default_language)
    language = np.full(len(name), -1)
    declared = attributes.named("xml:lang")
    codes = {spelt: language_code(spelt) or default_language for spelt in set(declared.values())}
    language[list(declared)] = languages([codes[spelt] for spelt in declared.values()])
    hidden = np.zeros(len(name), np.bool_)
    hidden[list(attributes.named(HIDDEN))] = True
    spoken, kinds = languages.items, Numbering[Kind]()

    def kinds_of(above: Ints, names: list[str], *columns: Ints) -> Ints:
        key = np.zeros(len(above), np.int64)
        for column in above + 1, *columns:
            key = key * (int(column.max(initial=0)) + 1) + column
        keys = distinct(key)
        which = keys.searchsorted(key)
        example = np.empty(len(keys), np.int64)
        example[which] = np.arange(len(key))
        rows = zip(*(column[example].tolist() for column in (above, *columns)), strict=True)
        return kinds([Kind(p, names[n], spoken[s], bool(h)) for p, n, s, h in rows])[which]

    kind = np.full(len(name) + 1, -1)
    language = np.append(language, 0)
    for level in tree.levels:
        above = tree.parent[level]
        language[level] = np.where(language[level] < 0, language[above], language[level])
        kind[level] = kinds_of(kind[above], tags.names, name[level], language[level], hidden[level])
    owner, attribute = attributes.owner[~attributes.is_note], attributes.name[~attributes.is_note]
    signed = ["@" + spelt for spelt in tags.attribute_names]
    of_attributes = kinds_of(kind[owner], signed, attribute, language[owner], hidden[owner])
    return kinds.items, np.concatenate([kind[:-1], of_attributes])


def _number_siblings(
    tags: Tags, tree: _Tree, name: Ints, spanning: dict[int, dict[str, dict[str, int]]]
) -> Ints:
    local_names = Numbering[str]()
    local = local_names([local_name(spelt) for spelt in tags.names])[name]
    key = tree.parent * len(tags.names) + local
    order = key.argsort(kind="stable")
    place = np.arange(len(key))
    ordinal = np.empty(len(key), np.int64)
    ordinal[order] = place - np.maximum.accumulate(place * firsts(key[order])) + 1
    ordinal[tree.levels[0]] = 1
    names = local_names.items
    for container, facts in spanning.items():
        before = np.array([facts.get("before", {}).get(spelt, 0) for spelt in names])
        children = (tree.parent == container).nonzero()[0]
        ordinal[children] += before[local[children]]
    return ordinal


def _limit_paths(table: Table) -> None:
    if len(table.kinds) <= limits.DISTINCT_PATHS:
        return
    elements = len(table.opening)
    holder = np.concatenate([np.arange(elements), table.parent[elements:]])
    slot = table.roots.searchsorted(holder, side="right") - 1
    paths = np.bincount(distinct(slot * len(table.kinds) + table.kind) // len(table.kinds))
    if paths.max() > limits.DISTINCT_PATHS:
        raise limits.Refusal(
            f"{table.slots[paths.argmax()].name} has more distinct paths than the limit of "
            f"{limits.DISTINCT_PATHS:,}; do its tag names hold data, such as identifiers?"
        )
