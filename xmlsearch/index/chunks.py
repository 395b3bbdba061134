"""Text kept in small compressed chunks, so that any part of it can be read quickly."""

import threading
from functools import lru_cache

import zstandard

from xmlsearch.arrays import narrow, offsets
from xmlsearch.index.blockfile import BlockFile, BlockWriter, from_bytes

_CHUNK = 16 << 10
_RECENT = 16  # per block; neighbouring reads, such as a hit and its heading, share a chunk


class _Decompressor(threading.local):
    def __init__(self) -> None:
        self.decompress = zstandard.ZstdDecompressor().decompress


_decompressor = _Decompressor()


def write_text(file: BlockWriter, text: bytes) -> None:
    compress, view = zstandard.ZstdCompressor(level=1).compress, memoryview(text)
    chunks = [compress(view[at : at + _CHUNK]) for at in range(0, len(text), _CHUNK)]
    file["text"] = from_bytes(b"".join(chunks))
    file["text.chunks"] = narrow(offsets([len(chunk) for chunk in chunks]))


class ChunkedText:
    def __init__(self, file: BlockFile) -> None:
        data, bounds = file["text"].data, file["text.chunks"].data

        @lru_cache(_RECENT)
        def chunk(number: int) -> bytes:
            return _decompressor.decompress(data[bounds[number] : bounds[number + 1]])

        self._chunk = chunk

    def read(self, start: int, end: int) -> bytes:
        first, skipped = divmod(start, _CHUNK)
        if end <= start:
            return b""
        if end - start + skipped <= _CHUNK:
            return self._chunk(first)[skipped : skipped + end - start]
        joined = b"".join(map(self._chunk, range(first, (end - 1) // _CHUNK + 1)))
        return joined[skipped : skipped + end - start]
