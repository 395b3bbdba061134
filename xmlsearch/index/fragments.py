"""Writes elements back as XML, many at a time. Internal and excluded ones are left out.

The marked text is escaped as a whole and becomes a format string, with a place for each tag.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xmlsearch.arrays import NO_INTS, Bools, Ints, among, distinct, firsts, ranges
from xmlsearch.documents.names import ESCAPED, RESERVED
from xmlsearch.documents.table import Flag
from xmlsearch.index.block import Block
from xmlsearch.index.containers import Place, continuing, pieces
from xmlsearch.index.markup import escape_text, escape_value, escaped_original, namespaces, notes
from xmlsearch.index.snapshot import Snapshot
from xmlsearch.text import markers

type Strings = NDArray[np.object_]

_ONE_MARKER = bytes.maketrans(markers.GLUE + markers.BREAK + markers.RECORD, markers.TAG * 3)
# Around the visible text of escaped HTML, which the HTML itself replaces.
_SKIP, _RESUME = "\x03", "\x04"
_SKIPPED = re.compile(f"{_SKIP}[^{_RESUME}]*{_RESUME}")


def fragments(block: Block, elements: Ints) -> list[str]:
    """Each element, as far as it is in this block, with the namespaces that it needs."""
    return _write(block, elements, None)


def whole_fragment(snapshot: Snapshot, element: Place) -> Iterator[str]:
    """An element that may run over several pieces, a piece at a time."""
    for at, node in pieces(snapshot, element):
        yield from _write(snapshot.parts[at].block, np.array([node]), continuing(snapshot, at))


def each_distinct(keys: Ints, make: Callable[[int], Any]) -> Strings:
    """`make` of each key, called once per distinct key."""
    used = distinct(keys)
    return np.array(list(map(make, used.tolist())), object)[used.searchsorted(keys)]


def _write(block: Block, tops: Ints, unfinished: Ints | None) -> list[str]:
    """With `unfinished`, the tags that belong to an earlier or a later piece are left out."""
    if not len(tops):
        return []
    sizes = block.ends(tops) - tops
    inner, fragment = ranges(tops.astype(np.int64), sizes), np.arange(len(tops)).repeat(sizes)
    kind, kinds = block.kind[inner], block.kinds
    opening, closing = (edge[inner].astype(np.int64) for edge in (block.opening, block.closing))
    is_top = firsts(fragment)
    is_resumed = (block.flags[inner] & Flag.REPEATED != 0) & (unfinished is not None)
    continues = among(inner, NO_INTS if unfinished is None else unfinished)

    starts = each_distinct(kind, lambda number: "<" + kinds[number].name)
    starts[is_top] += _namespaces_in_force(block, tops)
    html = _add_notes(block, inner, is_top, starts)
    _add_attributes(block, inner, starts)
    is_empty = (closing == opening + 1) & ~is_resumed & ~continues
    is_empty[list(html)] = False
    starts += np.array([">", "/>"], object)[is_empty.view(np.uint8)]
    ends = each_distinct(kind, lambda number: f"</{kinds[number].name}>")
    for at, original in html.items():
        starts[at] += escape_text(original.encode()).decode() + _SKIP
        ends[at] = _RESUME + ends[at]
    is_hidden = ~block.kind_visible[kind]
    starts[is_hidden | is_resumed] = ends[is_hidden | is_empty | continues] = ""

    order = np.concatenate([fragment << 32 | opening, fragment << 32 | closing]).argsort()
    texts = map(
        block.marked_text.read,
        opening[is_top].tolist(),
        (closing[is_top] + 1).tolist(),
        strict=True,
    )
    template = escape_text(b"\0".join(texts)).translate(_ONE_MARKER)
    template = template.replace(b"%", b"%%").replace(markers.TAG, b"%s")
    xml = template.decode() % tuple(np.concatenate([starts, ends])[order].tolist())
    return (_SKIPPED.sub("", xml) if html else xml).split("\0")


def _attribute(name: str, value: str) -> str:
    return f' {name}="{escape_value(value)}"'


def _runs(owners: Ints, elements: Ints) -> tuple[Ints, Ints]:
    """The indexes in an ascending column that have each of the elements, and for which."""
    wanted = elements.clip(max=np.iinfo(owners.dtype).max).astype(owners.dtype)
    first = owners.searchsorted(wanted)
    sizes = (owners.searchsorted(wanted, "right") - first) * (wanted == elements)
    return ranges(first, sizes), np.arange(len(elements)).repeat(sizes)


def _append(tags: Strings, to: Ints, more: Strings) -> None:
    heads = firsts(to).nonzero()[0]
    joined, bounds = more.tolist(), [*heads.tolist(), len(more)]
    tags[to[heads]] += np.array(["".join(joined[a:b]) for a, b in pairwise(bounds)], object)


def _add_attributes(block: Block, inner: Ints, starts: Strings) -> None:
    listed, to = _runs(block.parent[block.elements :], inner)
    kind, kinds = block.kind[listed + block.elements], block.kinds
    term = block.reader.attribute_values.term
    written = each_distinct(
        kind.astype(np.int64) << 32 | block.value[listed],
        lambda key: _attribute(kinds[key >> 32].name[1:], term(key & 0xFFFFFFFF).decode()),
    )
    noted, noted_to = _runs(block.note_owner, inner)
    has_html = each_distinct(block.note[noted], lambda n: block.notes[n][0].startswith(ESCAPED))
    for at in among(to, noted_to[has_html.astype(np.bool_)]).nonzero()[0].tolist():
        name = kinds[kind[at]].name[1:]
        if (original := escaped_original(notes(block, int(inner[to[at]])), name)) is not None:
            written[at] = _attribute(name, original)
    _append(starts, to, written)


def _add_notes(block: Block, inner: Ints, is_top: Bools, starts: Strings) -> dict[int, str]:
    """Adds the declarations below the tops. Returns the HTML of those whose text was HTML."""
    listed, to = _runs(block.note_owner, inner)
    note = block.note[listed]

    def declaration(number: int) -> str:
        name, uri = block.notes[number]
        return "" if name.startswith(RESERVED) else _attribute(name, uri)

    below = ~is_top[to]
    _append(starts, to[below], each_distinct(note[below], declaration))
    is_html = each_distinct(note, lambda n: block.notes[n][0] == ESCAPED).astype(np.bool_)
    pairs = zip(to[is_html].tolist(), note[is_html].tolist(), strict=True)
    return {at: block.notes[number][1] for at, number in pairs}


def _namespaces_in_force(block: Block, elements: Ints) -> Strings:
    """Worked out once for each distinct nearest element that has any notes."""
    nearest, rising = elements.astype(np.int64), np.arange(len(elements))
    while len(rising):
        rising = np.delete(rising, _runs(block.note_owner, nearest[rising])[1])
        rising = rising[block.parent[nearest[rising]] >= 0]
        nearest[rising] = block.parent[nearest[rising]]
    return each_distinct(
        nearest, lambda node: "".join(_attribute(*pair) for pair in namespaces(block, node).items())
    )
