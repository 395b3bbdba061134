import gzip
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_ZSTANDARD

import pytest

from tests.installation import write_files
from tests.stored import found, originals, records, tarred, upload, zipped
from xmlsearch import limits
from xmlsearch.ingest.ingesting import ingest_paths
from xmlsearch.ingest.report import FILES_NAMED
from xmlsearch.limits import Refusal
from xmlsearch.models import Collection, Job

FIG = "<a>fig</a>"
PACKERS = {
    "x.zip": zipped,
    "x.tar.gz": tarred,
    "x.tar.xz": lambda files: tarred(files, "w:xz"),
    "x.tar.zst": lambda files: tarred(files, "w:zst"),
    "x.tar": lambda files: tarred(files, "w"),
}
each_kind = pytest.mark.parametrize("name", PACKERS)


@pytest.fixture
def give(data_folder, tmp_path):
    """Ingest one file as the path given."""
    return lambda name, content: ingest_paths("c", [write_files(tmp_path, {name: content}) / name])


@each_kind
def test_members_keep_their_folders_and_find_their_dtd(give, name):
    members = {
        "./in/Ñu.xml": '<!DOCTYPE a SYSTEM "../z.dtd"><a>&tree;</a>',
        "in\\b.xml.gz": gzip.compress(FIG.encode()),
        "__MACOSX/in/._b.xml": "\0",
        "z.dtd": '<!ENTITY tree "fig">',
    }
    report = give(name, PACKERS[name](members))
    assert found("fig") == ["in/b.xml", "in/Ñu.xml"]
    assert (len(report.skipped), report.refused) == (2, {})


def test_an_archive_inside_a_folder_or_an_archive_is_a_folder(ingest):
    inner = {"a.xml": FIG}
    ingest("c", {"sub/o.zip": zipped({"i.tgz": tarred(inner), "i.zip": zipped(inner), **inner})})
    assert found("fig") == ["sub/o.zip/a.xml", "sub/o.zip/i.tgz/a.xml", "sub/o.zip/i.zip/a.xml"]


@each_kind
def test_no_member_lands_outside_the_collection(give, tmp_path, name):
    members = dict.fromkeys(["../up.xml", "a/../../up.xml", "..\\win.xml", "/rooted.xml"], FIG)
    report = give(name, PACKERS[name](members))
    assert found("fig") == ["rooted.xml"]
    assert {str(cause) for cause in report.refused.values()} == {
        "its name leads out of the collection"
    }
    assert not list(tmp_path.rglob("*.xml"))


def test_a_link_in_a_tar_is_not_followed(give):
    report = give("x.tgz", tarred({"link.xml": None, "a.xml": FIG}))
    assert (report.added, list(report.skipped)) == (["a.xml"], ["link.xml"])


@each_kind
@pytest.mark.parametrize("share", [0, 0.3, 0.6])
def test_an_archive_cut_short_is_refused_whole(give, name, share):
    whole = PACKERS[name]({f"{n}.xml": records(20 + n) for n in range(40)})
    report = give(name, whole[: int(len(whole) * share)])
    assert "damaged or cut short" in str(report.refused[name])
    assert found("fig") == []


def test_a_tar_that_ends_between_members_is_refused(give):
    report = give("x.tar", tarred({"a.xml": FIG, "b.xml": FIG}, "w")[:1024])
    assert list(report.refused) == ["x.tar"]


@pytest.mark.parametrize("method", [ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA, ZIP_ZSTANDARD])
@pytest.mark.parametrize("damaged", [39, 60])  # near the start of its stream, and further in
def test_a_damaged_zip_member_is_refused_alone(give, method, damaged):
    archive = bytearray(zipped({"a.xml": records(50), "b.xml": FIG}, method))
    archive[damaged] ^= 0xFF
    assert list(give("x.zip", bytes(archive)).refused) == ["a.xml"]
    assert found("fig") == ["b.xml"]


def test_a_zip_with_a_password_says_so(give):
    archive = bytearray(zipped({"a.xml": FIG}))
    archive[archive.index(b"PK\1\2") + 8] |= 1
    assert "password" in str(give("x.zip", bytes(archive)).refused["a.xml"])


def test_utf8_names_that_a_zip_does_not_declare(give):
    give("x.zip", zipped({"XX.xml": FIG}).replace(b"XX.xml", "é.xml".encode()))
    assert found("fig") == ["é.xml"]


@pytest.mark.parametrize(
    ("limit", "value", "files", "words"),
    [
        ("ARCHIVE_MEMBERS", 2, {"a.xml": FIG, "b.xml": FIG, "c.xml": FIG}, "limit of 2 files"),
        ("ARCHIVE_NESTING", 1, {"a.xml": FIG, "i.zip": zipped({"b.xml": FIG})}, "limit of 1"),
        ("ARCHIVE_ALLOWANCE", 1000, {"a.xml": f"<a>fig{' ' * 3_000_000}</a>"}, "200 times"),
        ("ARCHIVE_ALLOWANCE", 1000, {"i.zip": zipped({"a.xml": " " * 3_000_000})}, "200 times"),
        ("ARCHIVE_ALLOWANCE", 1000, {"a.xml.gz": gzip.compress(b" " * 3_000_000)}, "200 times"),
    ],
    ids=["members", "nesting", "expansion", "nested expansion", "gzip inside"],
)
@pytest.mark.parametrize("name", ["x.zip", "x.tar.gz"])
def test_limits_are_named(give, monkeypatch, name, limit, value, files, words):
    monkeypatch.setattr(limits, limit, value)
    assert words in str(give(name, PACKERS[name](files)).refused[name])
    assert found("fig") == []


def test_a_gzip_bomb_that_hides_its_size_is_stopped(give, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ALLOWANCE", 1000)
    bomb = gzip.compress(b"<a>" + b" " * 3_000_000) + gzip.compress(b"</a>")
    assert "200 times" in str(give("a.xml.gz", bomb).refused["a.xml"])


def test_an_upload_is_ingested_by_its_job_and_reported(data_folder, run_jobs):
    collection = Collection.objects.create(name="c")
    files = {"x.zip": zipped({"a.xml": FIG}), "sub/b.xml": FIG, "bad.xml": "<a>\n&</a>", "n": ""}
    job = upload(collection, files)
    assert found("fig") == []
    run_jobs("ingest")
    job.refresh_from_db()
    assert found("fig") == sorted(originals(collection)) == ["a.xml", "sub/b.xml"]
    assert (job.state, job.upload) == (Job.State.DONE, "")
    assert job.report["summary"] == "2 added, 1 skipped, 1 refused"
    [refused] = job.report["files"]["refused"]
    assert (refused["name"], refused["line"]) == ("bad.xml", 2)


def test_two_uploaded_archives_with_namesakes_lose_nothing(data_folder, run_jobs):
    archive = zipped({"index.xml": FIG})
    upload(Collection.objects.create(name="c"), {"1.zip": archive, "2.zip": archive})
    run_jobs("ingest")
    assert found("fig") == ["1.zip/index.xml", "2.zip/index.xml"]


def test_two_uploaded_files_of_one_name_lose_nothing_in_silence(data_folder, run_jobs):
    job = upload(Collection.objects.create(name="c"), {"a.xml": FIG, "./a.xml": "<a>yew</a>"})
    run_jobs("ingest")
    job.refresh_from_db()
    assert found("fig") == ["a.xml"]
    assert "same name" in job.report["files"]["refused"][0]["cause"]


@pytest.mark.parametrize(("limit", "words"), [("UPLOAD_FILES", "1 files"), ("UPLOAD_BYTES", "MB")])
def test_an_upload_past_a_limit_leaves_nothing(data_folder, monkeypatch, limit, words):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(Refusal, match=words):
        upload(Collection.objects.create(name="c"), {"a.xml": FIG, "b.xml": FIG})
    assert not Job.objects.exists()
    assert not list((data_folder / "uploads").iterdir())


def test_a_long_report_still_counts_every_file(give):
    report = give("x.zip", zipped({f"{n}.xml": FIG for n in range(FILES_NAMED + 5)})).as_json()
    assert (report["counts"]["added"], len(report["files"]["added"])) == (1005, FILES_NAMED)
