"""Joins blocks into a larger one and leaves out what is masked, without parsing any XML."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np

from xmlsearch.arrays import Bools, Ints, Numbering, in_use, offsets
from xmlsearch.documents.table import Kind, Table
from xmlsearch.index.block import Block
from xmlsearch.index.building import write_block
from xmlsearch.index.codec import BEFORE_TERM
from xmlsearch.index.snapshot import BlockRef
from xmlsearch.strings import Strings


def merge_blocks(path: Path, refs: Sequence[BlockRef]) -> None:
    """Writes the unmasked slots, of which there must be some, in order."""
    # Each is mapped afresh, so that its pages leave memory even if a snapshot has it open.
    blocks = ((Block(ref.path), ref.masked) for ref in refs)
    tables = (
        _live_table(block, masked) for block, masked in blocks if len(masked) < len(block.slots)
    )
    write_block(path, _concatenate(list(tables)), thoroughly=True)


def merging_memory(block: Block) -> int:
    """At most about how many bytes a block adds to the peak of a merge, masked slots and all.

    The weights are measured, each on XML that is little else: tags, prose, or unique words.
    """
    terms = len(block.reader.keywords.numbers)
    term_bytes = 4 * block.file["keyword.terms"].nbytes + 4 * block.file["value.terms"].nbytes
    return 54 * len(block.parent) + 14 * block.stream.size + 70 * terms + term_bytes


def _live_table(block: Block, masked: frozenset[int]) -> Table:
    file, live_slots = block.file, ~np.isin(np.arange(len(block.slots)), list(masked))
    slot_sizes = np.diff(block.roots)
    element: Bools = np.repeat(live_slots, slot_sizes)
    attribute = element[block.parent[block.elements :]]
    node = np.concatenate([element, attribute])
    new_element = np.append(element.cumsum(dtype=np.int32) - 1, np.int32(-1))

    starts = block.opening[block.roots[:-1]].astype(np.int64)[live_slots]
    ends = block.closing[block.roots[:-1]].astype(np.int64)[live_slots] + 1
    shift = np.repeat(offsets(ends - starts)[:-1] - starts, slot_sizes[live_slots])
    text = b"".join(map(block.marked_text.read, starts.tolist(), ends.tolist(), strict=True))

    kinds, new_kind = in_use(block.kind[node], len(block.kinds))
    all_values = Strings.after_each(BEFORE_TERM, file["value.terms"][:-1].tobytes())
    values, new_value = in_use(block.value[attribute], len(all_values))
    noted, spans = element[block.note_owner], element[block.spanning]
    notes, new_note = in_use(block.note[noted], len(block.notes))
    kept_kinds = [block.kinds[kind] for kind in kinds.tolist()]
    return Table(
        slots=[slot for slot, live in zip(block.slots, live_slots, strict=True) if live],
        roots=offsets(slot_sizes[live_slots]),
        kinds=[kind._replace(parent=int(new_kind[kind.parent])) for kind in kept_kinds],
        text=text,
        values=all_values[values],
        parent=new_element[block.parent[node]],
        kind=new_kind[block.kind[node]],
        flags=block.flags[node],
        opening=(block.opening[element] + shift).astype(np.int32),
        closing=(block.closing[element] + shift).astype(np.int32),
        ordinal=block.ordinal[element],
        value=new_value[block.value[attribute]],
        notes=[block.notes[note] for note in notes.tolist()],
        note_owner=new_element[block.note_owner[noted]],
        note=new_note[block.note[noted]],
        spanning=new_element[block.spanning[spans]],
        span=file["span"][spans],
    )


def _concatenate(tables: list[Table]) -> Table:
    kinds, notes = Numbering[Kind](), Numbering[tuple[str, str]]()
    first_elements = [0, *accumulate(len(table.opening) for table in tables)]
    first_bytes = [0, *accumulate(len(table.text) for table in tables)]
    first_values = [0, *accumulate(len(table.values) for table in tables)]
    starts = zip(tables, first_elements, first_bytes, first_values, strict=False)
    for table, element, byte, value in starts:
        numbers: list[int] = []
        for kind in table.kinds:
            parent = numbers[kind.parent] if kind.parent >= 0 else -1
            numbers.append(kinds.of(kind._replace(parent=parent)))
        table.kind = np.array(numbers, np.int32)[table.kind]
        table.value += value
        table.note = notes(table.notes)[table.note]
        table.parent[table.parent >= 0] += element
        table.roots = table.roots[:-1] + element
        table.note_owner += element
        table.spanning += element
        table.opening += byte
        table.closing += byte

    def joined(column: str) -> Ints:
        return np.concatenate([getattr(table, column) for table in tables])

    def elements_first(column: str) -> Ints:
        halves = [np.split(getattr(table, column), [len(table.opening)]) for table in tables]
        return np.concatenate([half[0] for half in halves] + [half[1] for half in halves])

    return Table(
        slots=[slot for table in tables for slot in table.slots],
        roots=np.append(joined("roots"), first_elements[-1]),
        kinds=kinds.items,
        text=b"".join(table.text for table in tables),
        values=Strings.after_each(
            BEFORE_TERM, b"".join(t.values.joined(BEFORE_TERM) for t in tables)
        ),
        parent=elements_first("parent"),
        kind=elements_first("kind"),
        flags=elements_first("flags"),
        opening=joined("opening"),
        closing=joined("closing"),
        ordinal=joined("ordinal"),
        value=joined("value"),
        notes=notes.items,
        note_owner=joined("note_owner"),
        note=joined("note"),
        spanning=joined("spanning"),
        span=joined("span"),
    )
