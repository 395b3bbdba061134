import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from xmlsearch.index.blockfile import BlockFile, writing
from xmlsearch.index.chunks import ChunkedText, write_text

rng = random.Random(0)
WORDS = [rng.randbytes(4).hex().encode() for _ in range(500)]
TEXTS = {
    "short": b"\x1e\x1e",
    "words": b" ".join(rng.choices(WORDS, k=80_000)),
    "one letter": b"a" * 600_000,
    "only tags": b"\x1f\x01" * 300_000,
    "noise": rng.randbytes(600_000),
}


def written(path, text, thoroughly):
    with writing(path) as file:
        write_text(file, text, thoroughly=thoroughly)
    return BlockFile(path)


@pytest.mark.parametrize("thoroughly", [False, True])
@pytest.mark.parametrize("name", TEXTS)
def test_any_part_reads_back_in_any_thread(tmp_path, name, thoroughly):
    text, rng = TEXTS[name], random.Random(0)
    read = ChunkedText(written(tmp_path / "b", text, thoroughly)).read
    starts = [0, *(rng.randrange(len(text)) for _ in range(200))]
    ends = [min(len(text), at + rng.choice([0, 1, 4096, 40_000])) for at in starts]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(read, starts, ends)) == [
            text[a:b] for a, b in zip(starts, ends, strict=True)
        ]
    assert read(0, len(text)) == text


def test_a_dictionary_saves_more_than_it_takes(tmp_path):
    hasty, thorough = (written(tmp_path / str(t), TEXTS["words"], t) for t in (False, True))
    assert len(thorough["text.dictionary"]) > 0
    assert thorough.path.stat().st_size < hasty.path.stat().st_size
