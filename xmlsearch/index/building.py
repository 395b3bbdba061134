"""Writes a block: inverts a table's words, and stores both."""

from collections.abc import Iterator, Sequence
from itertools import compress
from operator import ne
from pathlib import Path

import numpy as np

from xmlsearch.arrays import NO_INTS, Ints, Numbering, narrow, offsets
from xmlsearch.documents import Piece, ReadOptions
from xmlsearch.documents.names import folded_name
from xmlsearch.documents.table import Flag, Table
from xmlsearch.documents.tabulation import tabulate
from xmlsearch.index.block import LONGEST_LENGTH
from xmlsearch.index.blockfile import from_json, write_arrays
from xmlsearch.index.chunks import compress_text
from xmlsearch.index.codec import ArrayCodec, ArrayFieldWriter
from xmlsearch.index.scanning import NewStream, read_stream
from xmlsearch.index.tallies import tally
from xmlsearch.index.terms import keyword_term
from xmlsearch.text.folding import exact
from xmlsearch.text.stemming import has_stemmer, stems


def build_block(path: Path, pieces: Sequence[Piece], options: ReadOptions) -> None:
    """Writes one file, without syncing it. Raises Refusal for a piece too deep or too varied."""
    write_block(path, tabulate(pieces, options))


def write_block(path: Path, table: Table) -> None:
    arrays: dict[str, Ints] = {}
    writer = ArrayCodec().field_writer(arrays)
    elements, nodes = len(table.opening), np.arange(len(table.parent))

    values, value_number = _sorted_terms(table.values)
    value = value_number[table.value]
    writer.add_field("value", values, value, nodes[elements:])
    names, name_number = _sorted_terms([folded_name(kind.name).encode() for kind in table.kinds])
    writer.add_field("tag", names, name_number[table.kind], nodes)
    stream = read_stream(table, values)
    _write_words(writer, stream, table, value)

    length = _lengths(table, stream, value)
    has_only_values = (table.flags & Flag.TEXTLESS != 0) & (length > 0)
    long = (length >= LONGEST_LENGTH).nonzero()[0]
    columns = {
        "roots": table.roots,
        "kind": table.kind,
        "opening": table.opening,
        "closing": table.closing,
        "ordinal": table.ordinal,
        "value": value,
        "length": np.minimum(length, LONGEST_LENGTH),
        "long": long,
        "long.length": length[long],
        "kind.tally": tally(table, length, len(table.kinds), nodes).ravel(),
        "note_owner": table.note_owner,
        "note": table.note,
        "spanning": table.spanning,
        "span": table.span,
        "kind.nodes": np.bincount(table.kind),
        "kind.words": np.bincount(table.kind, length).astype(np.int64),
        "kind.with_values": np.bincount(table.kind[has_only_values], minlength=len(table.kinds)),
    }
    arrays |= {name: narrow(column) for name, column in columns.items()}
    arrays["first_word"] = stream.first_word.astype(np.uint32)
    arrays |= {"parent": table.parent.astype(np.int32, copy=False), "flags": table.flags}
    lists = {"slots": table.slots, "kinds": table.kinds, "notes": table.notes}
    arrays |= {name: from_json(items) for name, items in lists.items()}
    write_arrays(path, arrays | stream.arrays | compress_text(table.text))


def _sorted_terms(terms: list[bytes]) -> tuple[list[bytes], Ints]:
    """The distinct terms in order, and where each given one is among them."""
    # Ordered by their first eight bytes, they leave Python's sort little to do.
    roughly = np.array(terms, "S8").view(">u8").astype(np.uint64).argsort().tolist()
    order = sorted(roughly, key=terms.__getitem__)
    ordered = list(map(terms.__getitem__, order))
    is_new = bytes(map(ne, ordered, [None, *ordered]))
    place = np.empty(len(order), np.int32)
    place[order] = np.frombuffer(is_new, np.uint8).cumsum(dtype=np.int32) - 1
    return list(compress(ordered, is_new)), place


def _write_words(writer: ArrayFieldWriter, stream: NewStream, table: Table, value: Ints) -> None:
    spellings = [exact(spelling.decode()) for spelling in stream.spellings]
    terms, term_number = _sorted_terms([keyword_term(word).encode() for word in spellings])
    writer.add_field(
        "keyword", terms, term_number[stream.spelling], np.arange(len(stream.spelling), dtype="u4")
    )
    stem_terms, forms = list[bytes](), [NO_INTS]
    for language, used in _spellings_by_language(stream, table, value):
        found, of = stems(language, list(map(spellings.__getitem__, used.tolist())))
        stem_terms += [f"{language}\0{stem}".encode() for stem in found]
        forms.append(term_number[used[of]])
    writer.add_field("stem", *_sorted_terms(stem_terms), np.concatenate(forms))


def _spellings_by_language(
    stream: NewStream, table: Table, value: Ints
) -> Iterator[tuple[str, Ints]]:
    languages = Numbering[str]()
    language = languages([kind.language for kind in table.kinds])
    if len(languages.items) == 1:
        yield languages.items[0], np.arange(len(stream.spellings))
        return
    for number, name in enumerate(languages.items):
        if has_stemmer(name):
            speaks = (language == number)[table.kind]
            value_speaks = np.zeros(len(stream.value_words), np.bool_)
            value_speaks[value[speaks[len(table.opening) :]]] = True
            text_owner, value_owner = np.split(stream.owner, [stream.text_runs])
            runs = np.concatenate([speaks[text_owner], value_speaks[value_owner]])
            words = np.repeat(runs, np.diff(stream.run_starts))
            # Joined words are few, and their owner is found only at search time.
            joined = np.ones(len(stream.spelling) - len(words), np.bool_)
            used = np.zeros(len(stream.spellings), np.bool_)
            used[stream.spelling[np.concatenate([words, joined])]] = True
            yield name, used.nonzero()[0]


def _lengths(table: Table, stream: NewStream, value: Ints) -> Ints:
    """Each node's words. An element with no text counts the attribute values in it."""
    elements = len(table.opening)
    length = np.concatenate([stream.element_words, stream.value_words[value]])
    textless = (table.flags[:elements] & Flag.TEXTLESS).nonzero()[0]
    after = table.opening.searchsorted(table.closing[textless])
    owners, words_before = table.parent[elements:].astype(np.int64), offsets(length[elements:])
    length[textless] = words_before[owners.searchsorted(after)]
    length[textless] -= words_before[owners.searchsorted(textless)]
    return length
