import gzip
import os
import sys

import pytest

from tests.installation import write_files
from tests.stored import files_on_disk, found, originals, records
from xmlsearch import limits
from xmlsearch.ingest.ingesting import ingest_paths
from xmlsearch.limits import Refusal
from xmlsearch.models import Collection

FIG = "<a>fig</a>"


def test_xml_is_known_by_its_content_and_strays_are_counted(ingest):
    xml = {
        "letters/one.TEI": "\n" + FIG,
        "letters/no-ending": '<?xml version="1.0"?>' + FIG,
        "wide.dat": FIG.encode("utf-16"),
        "marked.txt": b"\xef\xbb\xbf<!-- first -->" + FIG.encode(),
    }
    strays = {
        "notes.txt": "fig",
        "README.md": "<p align=center>fig",
        "page.html": "<!DOCTYPE html><p>fig<br>",
        "scan.png": b"\x89PNG\r\n\0\0",
        "empty.txt": "",
        "rules.dtd": '<?xml version="1.0"?><!ELEMENT a ANY>',
        "rules.txt": '<?xml version="1.0"?><!-- x --><!ENTITY a "b">',
        "one.xml~": FIG,
        "._one.xml": b"\0\5",
    }
    report = ingest("c", xml | strays | {".git/x.xml": FIG}).report
    assert found("fig") == report.added == sorted(xml)
    assert report.skipped.keys() == {*strays, ".git"}
    assert not report.refused


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bad.xml", "<a>\nplum\n</b>"),
        ("bad.xml", ""),
        ("bad.xml", "plum"),
        ("bad.tei", "<a>plum"),
        ("bad.data", '<?xml version="1.0"?><a>plum'),
        ("bad.xml.gz", gzip.compress(b"<a>plum</a>")[:-6]),
        ("bad.xml.gz", "<a>plum</a>"),
        ("bad.xml.gz", ""),
    ],
)
def test_a_broken_file_that_was_meant_as_xml_is_refused_and_the_rest_loads(ingest, name, content):
    collection = ingest("c", {name: content, "good.xml": FIG})
    assert list(collection.report.refused) == [name.removesuffix(".gz")]
    assert found("fig OR plum") == ["good.xml"]
    assert originals(collection) == {"good.xml": FIG.encode()}


def test_originals_come_back_byte_for_byte(ingest):
    files = {
        "a.xml": b"\xef\xbb\xbf\r\n<a  x='1' ><!-- c -->fig</a>\r\n",
        "b.xml": FIG.encode("utf-16"),
    }
    assert originals(ingest("c", files)) == files


def test_a_gzipped_file_goes_by_its_plain_name(ingest):
    packed = gzip.compress(FIG.encode())
    collection = ingest("c", {"a.xml.gz": packed, "b.xml.gz": packed, "b.xml": FIG})
    assert originals(collection) == {"a.xml": FIG.encode(), "b.xml": FIG.encode()}
    assert list(collection.report.skipped) == ["b.xml.gz"]
    assert ingest("c", {"a.xml.gz": packed}).report.unchanged == ["a.xml"]


def test_only_what_changed_is_indexed_again(ingest):
    ingest("c", {"same.xml": FIG, "edited.xml": FIG, "absent.xml": FIG})
    report = ingest("c", {"same.xml": FIG, "edited.xml": "<a>yew</a>", "new.xml": FIG}).report
    assert (report.unchanged, report.replaced, report.added) == (
        ["same.xml"],
        ["edited.xml"],
        ["new.xml"],
    )
    assert found("fig") == ["absent.xml", "new.xml", "same.xml"]
    assert found("yew") == ["edited.xml"]
    before = files_on_disk()
    ingest("c", {"same.xml": FIG})
    assert files_on_disk() == before


@pytest.mark.parametrize("name", ["a.xml", "a.data"])
@pytest.mark.parametrize("content", ["<a>yew", ""])
def test_a_refused_replacement_leaves_the_old_version(ingest, name, content):
    ingest("c", {name: FIG})
    assert list(ingest("c", {name: content}, prune=True).report.refused) == [name]
    assert found("fig") == [name]


def test_prune_drops_what_has_gone_within_its_folder_only(ingest):
    ingest("c", {"x/a.xml": FIG, "x/b.xml": FIG, "xy/c.xml": FIG})
    assert ingest("c", {"a.xml": FIG}, into="x", prune=True).report.removed == ["x/b.xml"]
    assert found("fig") == ["x/a.xml", "xy/c.xml"]


def test_prune_drops_nothing_when_the_input_may_be_incomplete(ingest):
    ingest("c", {"a.xml": FIG, "b.xml": FIG})
    report = ingest("c", {"a.xml": FIG, "rest.zip": "cut short"}, prune=True).report
    assert "nothing was pruned" in str(report.refused["rest.zip"])
    with pytest.raises(Refusal, match="No XML"):
        ingest("c", {"notes.txt": "wrong folder"}, prune=True)
    assert found("fig") == ["a.xml", "b.xml"]


@pytest.mark.parametrize("given", [["1999", "2000"], ["1999/index.xml", "2000/index.xml"]])
def test_namesakes_from_two_paths_are_both_kept(data_folder, tmp_path, given):
    write_files(tmp_path, {"1999/index.xml": FIG, "2000/index.xml": FIG})
    ingest_paths("c", [tmp_path / path for path in given])
    assert found("fig") == ["1999/index.xml", "2000/index.xml"]


def test_stray_namesakes_and_a_path_given_twice_change_no_name(data_folder, tmp_path):
    write_files(tmp_path, {"x/a.xml": FIG, "x/README": "", "y/b.xml": FIG, "y/README": ""})
    ingest_paths("c", [tmp_path / path for path in ("x", "y", "x", "x/a.xml")])
    assert found("fig") == ["a.xml", "b.xml"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any bytes")
def test_names_in_any_encoding_are_kept_apart(ingest):
    names = [os.fsdecode(b"caf\xe9.xml"), os.fsdecode(b"caf\xe8.xml"), "Mu\u0308ller.xml"]
    ingest("c", dict.fromkeys(names, FIG))
    assert found("fig") == ["Müller.xml", "caf%e8.xml", "caf%e9.xml"]


def test_loops_pipes_and_the_data_folder_are_not_walked(data_folder, tmp_path):
    write_files(tmp_path, {"a.xml": FIG})
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.xml")
    report = ingest_paths("c", [tmp_path])
    assert (report.added, report.skipped.keys()) == (["a.xml"], {"loop", "pipe.xml", "data"})


def test_a_large_file_is_cut_into_blocks_and_is_all_or_nothing(ingest, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 4000)
    files = {"big.xml": records(400), "broken.xml": records(400, "plum") + "<", "s.xml": FIG}
    collection = ingest("c", files)
    assert collection.report.refused["broken.xml"].line == 402
    assert collection.blocks.count() > 4
    assert found("fig OR plum") == ["big.xml"] * 400 + ["s.xml"]
    assert originals(collection) == {name: files[name].encode() for name in ("big.xml", "s.xml")}


def test_the_file_with_too_many_paths_is_the_only_one_refused(ingest, monkeypatch):
    monkeypatch.setattr(limits, "DISTINCT_PATHS", 20)
    many = "<a>" + "".join(f"<t{n}>fig</t{n}>" for n in range(30)) + "</a>"
    collection = ingest("c", {"a.xml": FIG, "b.xml": many, "c.xml": FIG})
    assert "limit of 20" in str(collection.report.refused["b.xml"])
    assert found("fig") == sorted(originals(collection)) == ["a.xml", "c.xml"]


def test_an_ingest_with_no_xml_creates_nothing(data_folder, tmp_path):
    with pytest.raises(Refusal, match="No XML was found"):
        ingest_paths("c", [write_files(tmp_path / "in", {"notes.txt": "fig"})])
    assert not Collection.objects.exists()
    assert not files_on_disk()


def test_the_folder_to_ingest_into_lies_within_the_collection(ingest):
    with pytest.raises(Refusal, match="cannot be a folder"):
        ingest("c", {"a.xml": FIG}, into="x/../..")
