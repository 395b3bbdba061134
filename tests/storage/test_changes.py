"""Adding, replacing, deleting, compacting and reindexing, alone and overlapping."""

import random

import pytest
import zstandard

from tests.stored import answer, files_on_disk, found, originals, records, upload
from xmlsearch import index, limits
from xmlsearch.index.merging import merging_memory
from xmlsearch.ingest.reindexing import reindex
from xmlsearch.models import Collection, Job
from xmlsearch.storage.compaction import compact
from xmlsearch.storage.drafts import Draft, drafting
from xmlsearch.storage.folder import BLOCKS, files_kept, locate
from xmlsearch.storage.publishing import CollectionGone, delete_documents
from xmlsearch.storage.sweeper import files_in_use, sweep
from xmlsearch.storage.verifying import verify

FIG = "<a>fig</a>"


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_changes_answers_as_its_files_say(ingest, monkeypatch, settings, seed):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 1500)
    monkeypatch.setattr(limits, "MERGED_BLOCK_BYTES", 5000)
    settings.GRACE_SECONDS = 0
    chance, words = random.Random(seed), ["fig", "yew", "oak"]
    files = {"0.xml": (1, "fig")}
    collection = ingest("c", {"0.xml": records(1)})
    for _ in range(20):
        names = [f"{n}.xml" for n in chance.sample(range(8), 3)]
        action = chance.choice(["ingest", "ingest", "prune", "delete", "compact", "reindex"])
        if action in ("ingest", "prune"):
            new = {name: (chance.choice([1, 5, 80]), chance.choice(words)) for name in names}
            ingest("c", {name: records(*new[name]) for name in new}, prune=action == "prune")
            files = new if action == "prune" else files | new
        elif action == "delete":
            delete_documents(collection, names)
            files = {name: files[name] for name in files.keys() - names}
        else:
            {"compact": compact, "reindex": reindex}[action](collection)
        sweep()
        for word in words:
            wanted = [name for name, (count, w) in files.items() if w == word for _ in range(count)]
            assert found(word) == sorted(wanted)
        assert originals(collection) == {name: records(*files[name]).encode() for name in files}
        assert verify(collection, lambda _: None) == []
        assert files_on_disk() == files_in_use()


@pytest.fixture
def before_next_publishing(monkeypatch):
    """Run a function after the next writer has built its files, and before it publishes them."""
    seal, waiting = Draft.seal, []

    def seal_then_interfere(draft, files):
        seal(draft, files)
        if waiting:
            waiting.pop()()

    monkeypatch.setattr(Draft, "seal", seal_then_interfere)
    return waiting.append


@pytest.mark.parametrize("rewrite", [compact, reindex])
def test_changes_made_during_a_rewrite_survive_it(ingest, before_next_publishing, rewrite):
    ingest("c", {"kept.xml": FIG, "deleted.xml": FIG})
    collection = ingest("c", {"replaced.xml": FIG})

    def interfere():
        delete_documents(collection, ["deleted.xml"])
        ingest("c", {"replaced.xml": "<a>yew</a>", "added.xml": FIG})

    before_next_publishing(interfere)
    rewrite(collection)
    assert (found("fig"), found("yew")) == (["added.xml", "kept.xml"], ["replaced.xml"])
    assert verify(collection, lambda _: None) == []


def test_a_path_excluded_during_an_ingest_is_never_served(ingest, run_jobs, before_next_publishing):
    def exclude():
        collection = Collection.objects.get()
        collection.excluded_paths = "note"
        collection.save()
        run_jobs("reindex")

    before_next_publishing(exclude)
    ingest("c", {"a.xml": "<a><b>fig</b><note>yew</note></a>"})
    assert found("yew") == []
    run_jobs("reindex")
    assert (found("yew"), found("fig")) == ([], ["a.xml"])


def test_a_private_collection_deleted_during_an_ingest_does_not_come_back_public(
    ingest, before_next_publishing
):
    before_next_publishing(lambda: Collection.objects.all().delete())
    with pytest.raises(CollectionGone):
        ingest("c", {"a.xml": FIG}, private=True)
    assert not Collection.objects.exists()


def test_deleted_bytes_leave_the_disk_at_compaction(ingest, settings, data_folder):
    def kept_anywhere():
        packs = (data_folder / "originals").iterdir()
        readers = (
            zstandard.ZstdDecompressor().stream_reader(p.read_bytes(), 1, True) for p in packs
        )
        blocks = (data_folder / BLOCKS).iterdir()
        return [
            any(b"quince" in reader.read() for reader in readers),
            any(b"quince" in block.read_bytes() for block in blocks),
        ]

    settings.GRACE_SECONDS = 0
    collection = ingest("c", {"a.xml": FIG, "b.xml": "<a>quince</a>", "c.xml": FIG})
    delete_documents(collection, ["b.xml"])
    assert kept_anywhere() == [True, True]
    compact(collection)
    sweep()
    assert kept_anywhere() == [False, False]
    assert found("fig") == sorted(originals(collection)) == ["a.xml", "c.xml"]
    collection.delete()
    sweep()
    assert not files_on_disk()


def test_many_small_additions_become_one_block_and_few_packs(ingest):
    for n in range(33):
        collection = ingest("c", {f"{n}.xml": FIG})
    compact(collection)
    assert collection.blocks.count() == 1
    assert collection.documents.values("pack").distinct().count() == 2
    assert answer("fig").total == len(originals(collection)) == 33


def test_a_small_addition_does_not_rewrite_a_large_block(ingest):
    large = ingest("c", {"large.xml": records(30_000), "old.xml": FIG}).blocks.get()
    ingest("c", {"a.xml": FIG})
    collection = ingest("c", {"b.xml": FIG})
    compact(collection)
    assert [block == large for block in collection.blocks.all()] == [True, False]
    delete_documents(collection, ["old.xml"])
    compact(collection)
    assert [(len(block.slots), block.masked) for block in collection.blocks.all()] == [
        (1, []),
        (2, []),
    ]


def test_the_sweeper_spares_whatever_may_still_be_read(ingest, settings):
    collection = ingest("c", {"a.xml": FIG})
    old = files_on_disk()
    ingest("c", {"a.xml": "<a>yew</a>"})
    staged = upload(collection, {"b.xml": FIG}).upload
    sweep()
    assert old < files_on_disk()
    settings.GRACE_SECONDS = 0
    with files_kept():
        sweep()
    assert old < files_on_disk()
    with drafting() as draft:
        unpublished = draft.new_file(BLOCKS, ".block")
        locate(unpublished).touch()
        sweep()
        assert {unpublished, staged} < files_on_disk()
    assert files_on_disk() == files_in_use()


def test_a_burst_of_changes_asks_for_each_job_once(ingest):
    for n in range(3):
        ingest("c", {f"{n}.xml": FIG})
    waiting = Job.objects.filter(state=Job.State.WAITING).values_list("kind", flat=True)
    assert sorted(waiting) == ["compact", "neighborhood"]


def test_dense_xml_is_merged_into_smaller_blocks(ingest, monkeypatch):
    for number in range(4):
        collection = ingest("c", {f"{number}.xml": records(50)})
    each = merging_memory(index.Block(locate(collection.blocks.first().file)))
    monkeypatch.setattr(limits, "MERGING_MEMORY", each * 5 // 2)
    compact(collection)
    assert [len(block.slots) for block in collection.blocks.all()] == [2, 2]


def test_merging_stops_before_positions_need_more_bytes(ingest, monkeypatch):
    for number in range(4):
        collection = ingest("c", {f"{number}.xml": "<a>fig yew oak</a>"})
    monkeypatch.setattr("xmlsearch.storage.compaction._MERGED_WORDS", 7)
    compact(collection)
    assert [len(block.slots) for block in collection.blocks.all()] == [2, 2]
