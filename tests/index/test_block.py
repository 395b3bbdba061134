import pytest

from tests.shelf import Shelf
from xmlsearch.index import Block, DamagedBlock, blockfile


@pytest.fixture
def path(tmp_path):
    return Shelf(tmp_path).add('<d><p k="v">Oak oaks</p><p>elm oak</p></d>').refs[0].path


def test_a_block_is_a_whoosh_segment_of_one_document(path):
    reader = Block(path).reader
    assert reader.doc_count() == 1
    assert list(reader.expand_prefix("keyword", "oak")) == [b"oak\0", b"oak\0Oak", b"oaks\0"]
    assert list(reader.lexicon("tag")) == [b"@k", b"d", b"p"]
    assert ("value", "v") in reader
    assert reader.postings("tag", "p").value_as("array").tolist() == [1, 2]
    assert reader.postings("keyword", "elm\0").value_as("array").tolist() == [2]


def test_a_changed_byte_fails_verification(path):
    Block(path).verify()
    data = bytearray(path.read_bytes())
    data[40] ^= 1
    path.write_bytes(data)
    with pytest.raises(DamagedBlock, match="checksum"):
        Block(path).verify()


@pytest.mark.parametrize("size", [0, 10, -1])
def test_a_short_file_does_not_open(path, size):
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(DamagedBlock):
        Block(path)


def test_a_file_that_lacks_an_array_does_not_open(path):
    path.write_bytes(path.read_bytes().replace(b'"roots"', b'"rooks"'))
    with pytest.raises(DamagedBlock, match="roots"):
        Block(path)


def test_another_format_does_not_open(path, monkeypatch):
    monkeypatch.setattr(blockfile, "FORMAT_VERSION", 99)
    with pytest.raises(DamagedBlock, match="format"):
        Block(path)


def test_merging_leaves_no_trace_of_a_deleted_file(tmp_path):
    shelf = Shelf(tmp_path).add({"a.xml": '<gone k="hush">quiet</gone>', "b.xml": "<p>kept</p>"})
    shelf.delete("a.xml")
    shelf.merge()
    block = Block(shelf.refs[0].path)
    assert (block.documents, block.paths) == (["b.xml"], [("p",)])
    assert list(block.reader.lexicon("keyword")) == [b"kept\0"]
    assert list(block.reader.lexicon("value")) == []
