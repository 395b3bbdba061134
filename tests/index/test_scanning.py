import random

import pytest

from tests.shelf import Shelf
from xmlsearch.index import Block, scanning

ARRAYS = [
    "first_word",
    "length",
    *(f"stream.{n}" for n in ("strides", "gaps", "owners", "signposts")),
]
BITS = [
    *("oak", "elm", "7", "é", "\u0301", "²", "-", " ", " ", "\n", ".", "。", "語", "䷀", "か"),
    *("<lb break='no'/>", "<i>ash</i>", "<i/>", "<p k='yew 語 fir'>\n</p>"),
]


@pytest.mark.parametrize("seed", range(5))
def test_where_a_text_is_cut_changes_nothing(tmp_path, monkeypatch, seed):
    shelf = Shelf(tmp_path)
    xml = f"<d>{''.join(random.Random(seed).choices(BITS, k=300))}</d>"
    whole = Block(shelf.add(xml).refs[0].path)
    monkeypatch.setattr(scanning, "_PART", 1)
    cut = Block(shelf.add(xml).refs[0].path)

    def postings(block):
        """Joined words are numbered part by part, so they are compared by their ranges."""
        keywords, stream = block.reader.keywords, block.stream
        for number in keywords.numbers:
            at = keywords.values([number]).astype(int)
            ranges = sorted(zip(*stream.joined(at[at >= stream.size]), strict=True))
            yield keywords.term(number), at[at < stream.size].tolist(), ranges

    assert list(postings(cut)) == list(postings(whole))
    for name in ARRAYS:
        assert cut.file[name].tolist() == whole.file[name].tolist()
