"""Text kept in small compressed chunks, so that any part of it can be read quickly.

Someone waits for a new block, so its text is compressed in haste. A merged block is made in the
background: its chunks share a dictionary, which lets them be smaller and quicker to read.
"""

import threading
from functools import cache, lru_cache

import numpy as np
import zstandard

from xmlsearch.arrays import narrow, offsets
from xmlsearch.index.blockfile import BlockFile, BlockWriter, from_bytes
from xmlsearch.limits import MB

_PLAIN_CHUNK = 16 << 10
_DICTIONARY_CHUNK = 4 << 10
_WORTH_A_DICTIONARY = MB // 2
_LARGEST_DICTIONARY = MB // 4
_SAMPLES = 1500
_THOROUGH_LEVEL = 7
_RECENT = 16  # per block; neighbouring reads, such as a hit and its heading, share a chunk


def write_text(file: BlockWriter, text: bytes, *, thoroughly: bool) -> None:
    dictionary = _train(text) if thoroughly and len(text) >= _WORTH_A_DICTIONARY else b""
    size, view = _DICTIONARY_CHUNK if dictionary else _PLAIN_CHUNK, memoryview(text)
    compress = zstandard.ZstdCompressor(
        level=_THOROUGH_LEVEL if thoroughly else 1,
        dict_data=zstandard.ZstdCompressionDict(dictionary),
        write_dict_id=False,
    ).compress
    chunks = [compress(view[at : at + size]) for at in range(0, len(text), size)]
    file.write_parts("text", np.uint8, chunks)
    file["text.chunks"] = narrow(offsets([len(chunk) for chunk in chunks]))
    file["text.chunk_size"] = np.array([size], np.uint32)
    file["text.dictionary"] = from_bytes(dictionary)


def _train(text: bytes) -> bytes:
    starts = range(0, len(text), max(_DICTIONARY_CHUNK, len(text) // _SAMPLES))
    # Given the sizes of a segment and of a match, it trains once instead of trying many.
    return zstandard.train_dictionary(
        min(_LARGEST_DICTIONARY, len(text) // 64),
        [text[at : at + _DICTIONARY_CHUNK] for at in starts],
        k=200,
        d=8,
        f=20,
        accel=2,
        split_point=1.0,
        level=_THOROUGH_LEVEL,
    ).as_bytes()


class _Decompressor(threading.local):
    def __init__(self, dictionary: zstandard.ZstdCompressionDict | None) -> None:
        self.decompress = zstandard.ZstdDecompressor(dictionary).decompress


_plain_decompressor = _Decompressor(None)


class ChunkedText:
    def __init__(self, file: BlockFile) -> None:
        data, bounds = file["text"].data, file["text.chunks"].data
        self._size = int(file["text.chunk_size"][0])

        @cache
        def decompressor() -> _Decompressor:
            if dictionary := file["text.dictionary"].tobytes():
                return _Decompressor(zstandard.ZstdCompressionDict(dictionary))
            return _plain_decompressor

        @lru_cache(_RECENT)
        def chunk(number: int) -> bytes:
            return decompressor().decompress(data[bounds[number] : bounds[number + 1]])

        self._chunk = chunk

    def read(self, start: int, end: int) -> bytes:
        first, skipped = divmod(start, self._size)
        if end <= start:
            return b""
        if end - start + skipped <= self._size:
            return self._chunk(first)[skipped : skipped + end - start]
        joined = b"".join(map(self._chunk, range(first, (end - 1) // self._size + 1)))
        return joined[skipped : skipped + end - start]
