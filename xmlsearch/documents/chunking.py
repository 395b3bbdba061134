"""Reads a file a block's worth at a time, as UTF-8."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import Protocol

from xmlsearch import limits

ENCODING_ADVICE = (
    "Save it as UTF-8, or name its real encoding in its first line, such as "
    '<?xml version="1.0" encoding="windows-1252"?>'
)
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
# Files that name the first are often saved in the second, which only adds characters.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "big5": "cp950",
}
_ALIASES = {"windows-31j": "cp932", "iso-8859-8-i": "iso8859-8"}
_WIDE = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    """For the five bytes that Latin-1 has and its superset lacks."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("latin-1"), error.end


codecs.register_error("xmlsearch.latin-1", _as_latin_1)


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def read_chunks(stream: Readable) -> Iterator[bytes]:
    """A file that says it is in another encoding becomes UTF-8; an undeclared one must be."""
    size = limits.BLOCK_BYTES
    head = stream.read(size)
    chunks = chain([head], iter(lambda: stream.read(size), b""))
    declared = _DECLARED.match(head)
    marked = next((name for mark, name in _WIDE.items() if head.startswith(mark)), None)
    encoding = marked or (declared[1].decode() if declared else "utf-8")
    if not marked and encoding.lower() == "utf-16":  # its declaration would not be legible if so
        encoding = "utf-8-sig"
    return chunks if encoding.lower() == "utf-8" else _as_utf8(chunks, encoding)


def _as_utf8(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    lines = 1
    try:
        codec = codecs.lookup(_ALIASES.get(encoding.lower(), encoding)).name
        "x".encode(codec)  # LookupError unless it is an encoding of text
        errors = "xmlsearch.latin-1" if codec == "iso8859-1" else "strict"
        decoded = codecs.iterdecode(chunks, _SUPERSETS.get(codec, codec), errors)
        # The byte order mark outranks the declaration, which still names the old encoding.
        for chunk in codecs.iterencode(decoded, "utf-8-sig"):
            lines += chunk.count(b"\n")
            yield chunk
    except LookupError:
        yield from chunks  # libxml2 knows a few more, and refuses the rest by name
    except UnicodeError as error:
        read = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        cause = f"the bytes here do not fit the file's encoding, {encoding}. {ENCODING_ADVICE}"
        raise limits.Refusal(cause, lines + read.count(b"\n")) from error
