import pytest

from tests.stored import found, originals, records
from xmlsearch.ingest.reindexing import reindex
from xmlsearch.storage.compaction import compact
from xmlsearch.storage.packs import DamagedOriginal
from xmlsearch.storage.verifying import verify

FILES = {"a.xml": records(3), "b.xml": "<a>yew</a>"}


def faults(collection):
    return [str(fault) for fault in verify(collection, lambda _: None)]


def flip(path, at):
    content = bytearray(path.read_bytes())
    content[at] ^= 0x10
    path.write_bytes(content)


def test_no_change_to_a_byte_of_an_original_comes_back_as_the_file(ingest, data_folder):
    collection = ingest("c", {"a.xml": FILES["a.xml"]})
    document = collection.documents.get()
    noticed = 0
    for at in range(document.length):
        flip(data_folder / document.pack, at)
        if faults(collection):
            noticed += 1
            with pytest.raises(DamagedOriginal):
                originals(collection)
        else:  # A few bits of a frame's header say nothing about its content.
            assert originals(collection) == {"a.xml": FILES["a.xml"].encode()}
        flip(data_folder / document.pack, at)
    assert noticed > document.length - 6


@pytest.mark.parametrize("harm", ["altered", "missing"])
def test_ingesting_a_damaged_original_again_mends_it(ingest, data_folder, harm):
    collection = ingest("c", FILES)
    pack = data_folder / collection.documents.first().pack
    pack.unlink() if harm == "missing" else flip(pack, 20)
    assert faults(collection)[0].startswith("a.xml: its stored copy")
    assert "a.xml" in ingest("c", FILES).report.replaced
    assert faults(collection) == []


def test_a_damaged_dtd_is_named_and_mended(ingest, data_folder):
    files = {"a.xml": '<!DOCTYPE a SYSTEM "t.dtd"><a>&t;</a>', "t.dtd": '<!ENTITY t "fig">'}
    collection = ingest("c", files)
    flip(data_folder / collection.companions.get().pack, 15)
    assert "t.dtd is damaged" in faults(collection)[0]
    ingest("c", files)
    assert faults(collection) == []


def test_a_reindex_keeps_a_good_index_rather_than_lose_a_damaged_file(ingest, data_folder):
    collection = ingest("c", FILES)
    flip(data_folder / collection.documents.first().pack, 20)
    assert list(reindex(collection).refused) == ["a.xml"]
    assert found("fig") == ["a.xml"] * 3
    (data_folder / collection.blocks.get().file).unlink()
    assert reindex(collection).reindexed == found("fig OR yew") == ["b.xml"]


def test_a_damaged_block_is_noticed_never_merged_and_rebuilt(ingest, data_folder, run_jobs):
    ingest("c", {"c.xml": "<a>oak</a>"})
    collection = ingest("c", FILES)
    flip(data_folder / collection.blocks.last().file, 40)
    compact(collection)
    assert "checksum" in faults(collection)[0]
    run_jobs("reindex")
    assert faults(collection) == []


def test_an_index_that_disagrees_with_the_database_is_noticed(ingest):
    collection = ingest("c", FILES)
    block = collection.blocks.get()
    collection.blocks.update(slots=block.slots[::-1])
    assert "does not hold the files" in faults(collection)[0]
    block.delete()
    assert "a.xml: it is not in the index" in faults(collection)[0]


def test_the_commands_report_damage_and_rebuild_a_lost_index(installation):
    installation.ingest("c", FILES)
    assert installation.run("verify").stdout == "c: sound\n"
    [block] = (installation.data / "index/blocks").iterdir()
    flip(block, -3)
    assert "xmlsearch reindex" in installation.run("verify", status=1).stderr
    block.unlink()
    block.parent.rmdir()
    assert installation.run("reindex").stdout == "c: 2 reindexed\n"
    installation.run("verify")
