"""Writes a block: inverts a table's words, and stores both.

Each array is written and let go of as soon as it is finished, since a merged block is large.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, Numbering, narrow, offsets
from xmlsearch.documents import Piece, ReadOptions
from xmlsearch.documents.names import folded_name
from xmlsearch.documents.table import Flag, Table
from xmlsearch.documents.tabulation import tabulate
from xmlsearch.index.block import LONGEST_LENGTH
from xmlsearch.index.blockfile import BlockWriter, from_json, writing
from xmlsearch.index.chunks import write_text
from xmlsearch.index.codec import ArrayCodec
from xmlsearch.index.scanning import NewStream, write_stream
from xmlsearch.index.tallies import tally_table
from xmlsearch.index.terms import keyword_term
from xmlsearch.strings import Strings
from xmlsearch.text.folding import exact
from xmlsearch.text.stemming import has_stemmer, stems

_WORDS_AT_ONCE = 1 << 14  # that are Python objects


def build_block(path: Path, pieces: Sequence[Piece], options: ReadOptions) -> None:
    """Writes one file, without syncing it. Raises Refusal for a piece too deep or too varied."""
    write_block(path, tabulate(pieces, options))


def write_block(path: Path, table: Table, *, thoroughly: bool = False) -> None:
    """Uses the table up. Done thoroughly, it takes longer and the block is smaller."""
    with writing(path) as file:
        fields = ArrayCodec().field_writer(file)
        table.values, value_number = table.values.sorted()
        table.value = value_number[table.value]
        fields.add_field("value", table.values, table.value, len(table.opening))
        names, name_number = Strings.of(
            [folded_name(k.name).encode() for k in table.kinds]
        ).sorted()
        fields.add_field("tag", names, name_number[table.kind])
        write_text(file, table.text, thoroughly=thoroughly)
        stream = write_stream(file, table)
        table.text = b""
        _write_nodes(file, table, _lengths(table, stream))
        spoken = dict(_spellings_by_language(table, stream))
        spellings, words = stream.spellings, stream.spelling
        del table, stream
        keywords, stem_terms, stemmed = _terms(spellings, spoken)
        del spellings
        keywords, keyword = keywords.sorted()
        stem_terms, stem = stem_terms.sorted()
        fields.add_field("stem", stem_terms, stem, _as_forms(keyword, spoken)[stemmed])
        words = keyword[words]
        fields.add_field("keyword", keywords, words)


def _write_nodes(file: BlockWriter, table: Table, length: Ints) -> None:
    has_only_values = (table.flags & Flag.TEXTLESS != 0) & (length > 0)
    long = (length >= LONGEST_LENGTH).nonzero()[0]
    words = np.zeros(len(table.kinds), length.dtype)
    np.add.at(words, table.kind, length)
    columns = {
        "roots": table.roots,
        "kind": table.kind,
        "opening": table.opening,
        "closing": table.closing,
        "ordinal": table.ordinal,
        "value": table.value,
        "length": np.minimum(length, LONGEST_LENGTH),
        "long": long,
        "long.length": length[long],
        "kind.tally": tally_table(table, length).ravel(),
        "note_owner": table.note_owner,
        "note": table.note,
        "spanning": table.spanning,
        "span": table.span,
        "kind.nodes": np.bincount(table.kind),
        "kind.words": words,
        "kind.with_values": np.bincount(table.kind[has_only_values], minlength=len(table.kinds)),
    }
    for name, column in columns.items():
        file[name] = narrow(column)
    file["parent"], file["flags"] = table.parent.astype(np.int32, copy=False), table.flags
    for name, items in {"slots": table.slots, "kinds": table.kinds, "notes": table.notes}.items():
        file[name] = from_json(items)


def _terms(spellings: Strings, spoken: dict[str, Bools]) -> tuple[Strings, Strings, Ints]:
    """Each spelling's keyword term, then the stem terms and the spelling that each is of."""
    keywords, stem_terms, stemmed = list[bytes](), list[bytes](), [NO_INTS]
    for at in range(0, len(spellings), _WORDS_AT_ONCE):
        batch = slice(at, at + _WORDS_AT_ONCE)
        words = list(map(exact, spellings[batch].joined(b"\n").decode().split("\n")[1:]))
        keywords.append("\n".join(["", *map(keyword_term, words)]).encode())
        for language, is_used in spoken.items():
            used = is_used[batch].nonzero()[0]
            found, of = stems(language, list(map(words.__getitem__, used.tolist())))
            stem_terms.append(f"\n{language}\0".join(["", *found]).encode())
            stemmed.append(used[of] + at)
    return (
        Strings.after_each(b"\n", b"".join(keywords)),
        Strings.after_each(b"\n", b"".join(stem_terms)),
        np.concatenate(stemmed),
    )


def _as_forms(keyword: Ints, spoken: dict[str, Bools]) -> Ints:
    """Each spelling's keyword term, as a stem lists it."""
    languages = np.zeros(len(keyword), np.int32)
    for is_used in spoken.values():
        languages[keyword[is_used]] += 1
    return 2 * keyword + (languages[keyword] > 1)


def _spellings_by_language(table: Table, stream: NewStream) -> Iterator[tuple[str, Bools]]:
    """Those with no stemmer count as one."""
    languages = Numbering[str]()
    language = languages([k.language if has_stemmer(k.language) else "" for k in table.kinds])
    if len(languages.items) == 1:
        yield languages.items[0], np.ones(len(stream.spellings), np.bool_)
        return
    for number, name in enumerate(languages.items):
        speaks = (language == number)[table.kind]
        value_speaks = np.zeros(len(stream.value_words), np.bool_)
        value_speaks[table.value[speaks[len(table.opening) :]]] = True
        text_owner, value_owner = np.split(stream.owner, [stream.text_runs])
        runs = np.concatenate([speaks[text_owner], value_speaks[value_owner]])
        words = np.repeat(runs, stream.run_sizes)
        # Joined words are few, and their owner is found only at search time.
        joined = np.ones(len(stream.spelling) - len(words), np.bool_)
        used = np.zeros(len(stream.spellings), np.bool_)
        used[stream.spelling[np.concatenate([words, joined])]] = True
        yield name, used


def _lengths(table: Table, stream: NewStream) -> Ints:
    """Each node's words. An element with no text counts the attribute values in it."""
    elements = len(table.opening)
    length = np.concatenate([stream.element_words, stream.value_words[table.value]])
    textless = (table.flags[:elements] & Flag.TEXTLESS).nonzero()[0]
    after = table.opening.searchsorted(table.closing[textless])
    owners, words_before = table.parent[elements:].astype(np.int64), offsets(length[elements:])
    length[textless] = words_before[owners.searchsorted(after)]
    length[textless] -= words_before[owners.searchsorted(textless)]
    return length
