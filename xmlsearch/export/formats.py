"""The three formats of an export."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np
import orjson

from xmlsearch import limits
from xmlsearch.export.batches import Batch, Export, Fields
from xmlsearch.index.containers import whole_text
from xmlsearch.index.fragments import fragments, whole_fragment
from xmlsearch.index.markup import escape_text, escape_value

# What a spreadsheet would evaluate. A signed number is only a number.
_FORMULA = re.compile(r"\0(?=[\t\r]|\s*[=+\-@＝＋－＠])(?![+-]?[0-9]*\.?[0-9]+\0)")


def write_csv(export: Export) -> Iterator[bytes]:
    """UTF-8 with the mark that Excel needs. A text too long for a cell ends in an ellipsis."""
    *described, url = Fields._fields
    yield codecs.BOM_UTF8 + _csv([[name] for name in (*described, "text", *export.names, url)])
    for batch in export.batches():
        *fields, urls = batch.fields
        if batch.spanning:
            texts = [_opening(whole_text(export.snapshot, batch.spanning))]
        else:
            texts = batch.block.texts(batch.nodes)
        yield _csv([*fields, texts, *(column.joined() for column in batch.columns), urls])


def _opening(texts: Iterable[str]) -> str:
    """As much of a long text as overflows a cell."""
    joined = ""
    for text in texts:
        if len(joined := f"{joined} {text}".lstrip()) > limits.CELL_CHARACTERS:
            break
    return joined


def _csv(columns: list[list[str]]) -> bytes:
    """Every cell is quoted. A column at a time is several times quicker than `csv.writer`."""
    rows = map('","'.join, zip(*map(_cells, columns), strict=True))
    return ('"' + '"\r\n"'.join(rows) + '"\r\n').encode(errors="replace")


def _cells(texts: list[str]) -> list[str]:
    longest = limits.CELL_CHARACTERS
    if max(map(len, texts)) > longest:
        texts = [text if len(text) <= longest else text[: longest - 1] + "…" for text in texts]
    joined = "\0".join(["", *texts, ""])
    return _FORMULA.sub("\0'", joined).replace('"', '""').split("\0")[1:-1]


def write_jsonl(export: Export) -> Iterator[bytes]:
    names = (*Fields._fields, "columns", "text")
    for batch in export.batches():
        lists = zip(*(column.lists() for column in batch.columns), strict=True)
        columns = map(dict, map(zip, repeat(export.names), lists if export.names else repeat(())))
        texts = [""] if batch.spanning else batch.block.texts(batch.nodes)
        rows = map(dict, map(zip, repeat(names), zip(*batch.fields, columns, texts, strict=False)))
        # Each result of orjson has kilobytes of spare room, so none is kept.
        lines = bytearray()
        for line in map(orjson.dumps, rows):
            lines += line
            lines += b"\n"
        if not batch.spanning:
            yield bytes(lines)
            continue
        yield bytes(lines.removesuffix(b'"}\n'))
        for index, text in enumerate(whole_text(export.snapshot, batch.spanning)):
            yield b" " * (index > 0) + orjson.dumps(text)[1:-1]
        yield b'"}\n'


def write_xml(export: Export) -> Iterator[bytes]:
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<hits>\n'
    layout = "<hit" + "".join(f' {name}="%s"' for name in Fields._fields) + ">"
    layout += "%s" * len(export.names) + "<content>"
    for batch in export.batches():
        fields = [_values(field) for field in batch.fields]
        heads = map(layout.__mod__, zip(*fields, *_xml_columns(export, batch), strict=True))
        if batch.spanning:
            yield next(heads).encode()
            yield from map(str.encode, whole_fragment(export.snapshot, batch.spanning))
            yield b"</content></hit>\n"
        else:
            pairs = zip(heads, _contents(batch), strict=True)
            yield "".join([f"{head}{xml}</content></hit>\n" for head, xml in pairs]).encode()
    yield b"</hits>\n"


def _values(texts: list[str]) -> list[str]:
    escaped = {text: escape_value(text) for text in set(texts)}
    return list(map(escaped.__getitem__, texts))


def _xml_columns(export: Export, batch: Batch) -> Iterator[list[str]]:
    for name, column in zip(export.names, batch.columns, strict=True):
        start = f'<column path="{escape_value(name)}">'
        written = [f"{start}{_text(text)}</column>" for text in column.texts]
        yield list(map("".join, column._replace(texts=written).lists()))


def _contents(batch: Batch) -> list[str]:
    """An element as XML, and an attribute as its value."""
    block, nodes = batch.block, batch.nodes
    contents, is_element = np.empty(len(nodes), object), nodes < block.elements
    contents[is_element] = fragments(block, nodes[is_element])
    contents[~is_element] = [_text(block.attribute_value(n)) for n in nodes[~is_element].tolist()]
    return list(contents.tolist())


def _text(text: str) -> str:
    return escape_text(text.encode()).decode()


class Format(NamedTuple):
    content_type: str
    write: Callable[[Export], Iterator[bytes]]


FORMATS = {
    "csv": Format("text/csv; charset=utf-8", write_csv),
    "jsonl": Format("application/jsonl; charset=utf-8", write_jsonl),
    "xml": Format("application/xml; charset=utf-8", write_xml),
}
