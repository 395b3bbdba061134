import pytest

from tests.installation import write_files
from tests.stored import found
from xmlsearch.ingest.ingesting import ingest_paths
from xmlsearch.ingest.reindexing import reindex
from xmlsearch.storage.compaction import compact
from xmlsearch.storage.publishing import delete_documents


def using(reference):
    return f'<!DOCTYPE a SYSTEM "{reference}"><a>&tree;</a>'


def dtd(tree):
    return f'<!ENTITY tree "{tree}">'


def including(reference):
    return f'<!DOCTYPE a [<!ENTITY part SYSTEM "{reference}">]><a>&part;</a>'


@pytest.mark.parametrize(
    "reference",
    ["../dtds/my trees.dtd", "https://example.org/v2/my%20trees.dtd", "D:\\XML\\MY TREES.DTD"],
)
def test_a_dtd_is_found_however_it_is_named_and_kept_for_reindexing(ingest, reference):
    collection = ingest("c", {"in/a.xml": using(reference), "dtds/my trees.dtd": dtd("fig")})
    assert found("fig") == ["in/a.xml"]
    assert reindex(collection).reindexed == found("fig") == ["in/a.xml"]


def test_each_file_takes_the_nearest_dtd(ingest):
    files = {"t.dtd": dtd("oak"), "x/t.dtd": dtd("fig"), "y/t.dtd": dtd("yew")}
    ingest("c", files | {f"{at}a.xml": using("/far/t.dtd") for at in ("", "x/", "y/deep/")})
    assert [found(q) for q in ("oak", "fig", "yew")] == [["a.xml"], ["x/a.xml"], ["y/deep/a.xml"]]


def test_a_dtd_may_be_in_modules(ingest):
    main = '<!ENTITY % trees SYSTEM "ents/trees.ent">%trees;'
    files = {"a.xml": using("d/main.dtd"), "d/main.dtd": main, "d/ents/trees.ent": dtd("fig")}
    assert reindex(ingest("c", files)).reindexed == found("fig") == ["a.xml"]


def test_a_changed_dtd_changes_the_file_and_an_absent_one_does_not(ingest):
    ingest("c", {"a.xml": using("t.dtd"), "t.dtd": dtd("fig")})
    assert ingest("c", {"a.xml": using("t.dtd")}).report.unchanged == ["a.xml"]
    collection = ingest("c", {"a.xml": using("t.dtd"), "t.dtd": dtd("yew")})
    assert collection.report.replaced == found("yew") == ["a.xml"]
    compact(collection)
    assert collection.companions.count() == 1
    assert reindex(collection).reindexed == found("yew") == ["a.xml"]
    delete_documents(collection, ["a.xml"])
    compact(collection)
    assert not collection.companions.exists()


def test_an_included_file_is_indexed_once(ingest):
    files = {
        "book.xml": '<!DOCTYPE a [<!ENTITY one SYSTEM "1.xml"><!ENTITY two SYSTEM "2.xml">]>'
        "<a>&one;&two;</a>",
        "1.xml": "<p>fig</p>",
        "2.xml": "<p>fig</p><p>fig</p>",
    }
    for _ in range(2):
        report = ingest("c", files).report
        assert found("fig") == ["book.xml"] * 3
        assert (report.skipped["2.xml"], report.refused) == ("read as part of book.xml", {})


def test_a_file_given_alone_has_the_dtds_beside_it_and_nothing_else(data_folder, tmp_path):
    files = {
        "a.xml": using("t.dtd"),
        "t.dtd": dtd("fig"),
        "b.xml": including("s.txt"),
        "s.txt": "yew",
    }
    folder = write_files(tmp_path / "in", files)
    report = ingest_paths("c", [folder / "a.xml", folder / "b.xml"])
    assert (found("fig"), found("yew"), list(report.refused)) == (["a.xml"], [], ["b.xml"])


def test_nothing_outside_the_folder_is_read(data_folder, tmp_path):
    secret = write_files(tmp_path, {"secret.txt": "yew"}) / "secret.txt"
    references = [secret, secret.as_uri(), "../secret.txt", "link.txt", ".hidden"]
    files = {f"{n}.xml": including(reference) for n, reference in enumerate(references)}
    folder = write_files(tmp_path / "in", files | {".hidden": "yew"})
    (folder / "link.txt").symlink_to(secret)
    assert ingest_paths("c", [folder]).refused.keys() == files.keys()
    assert found("yew") == []
