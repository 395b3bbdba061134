import errno
import gzip
import io
import zipfile

import pytest
from django.test import Client

from tests.accounts import (
    MULTIPART,
    UPLOADER,
    account,
    client_of,
    found,
    multipart,
    staff,
    superuser,
    text_of,
    upload,
)
from xmlsearch import limits
from xmlsearch.ingest.uploads import Staging
from xmlsearch.models import Collection, Document, Job
from xmlsearch.storage.packs import Stored, stream_original

pytestmark = pytest.mark.usefixtures("data_folder")


def note(text):
    return f"<note><body>{text}</body></note>"


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def names():
    return sorted(Document.objects.values_list("name", flat=True))


def nothing_was_kept(data_folder):
    return not (Job.objects.filter(kind="ingest").exists() or any(data_folder.glob("uploads/*")))


def test_the_request_only_stores_the_files_and_the_job_makes_them_searchable(run_jobs):
    admin = superuser()
    response = upload(admin, {"a.xml": note("heron"), "b.tei": note("heron")}, name="birds")
    assert "The files are safely stored" in text_of(admin.get(response.url))
    assert found(admin, "heron") == []

    run_jobs("ingest")
    assert "Done 2 added" in text_of(admin.get(response.url))
    assert found(Client(), "heron") == ["a.xml", "b.tei"]


def test_a_new_collection_gets_its_settings(run_jobs):
    fields = {"name": "briefe", "title": "Briefe", "language": "de"}
    upload(superuser(), {"a.xml": note("Häuser")}, **fields)
    run_jobs("ingest")
    assert Collection.objects.values(*fields).get() == fields
    assert found(Client(), "Haus") == ["a.xml"]


def test_a_new_private_collection_is_open_to_its_uploader_alone(run_jobs):
    uploader = staff(*UPLOADER, "add_collection")
    response = upload(uploader, {"a.xml": note("heron")}, name="birds", private="on")
    run_jobs("ingest")
    assert uploader.get(response.url).status_code == 200
    assert found(uploader, "heron") == ["a.xml"]
    assert found(Client(), "heron") == found(staff(*UPLOADER), "heron") == []


def test_the_report_tells_each_outcome_with_line_and_cause(ingest, run_jobs):
    ingest("birds", {"old.xml": note("one"), "same.xml": note("two"), "bad.xml": note("kept")})
    admin = superuser()
    files = {
        "old.xml": note("three"),
        "same.xml": note("two"),
        "new.xml": note("four"),
        "photo.jpg": b"\xff\xd8\xff\xe0",
        "bad.xml": "<note>\n\n<body>five</note>",
    }
    response = upload(admin, files, collection="birds")
    run_jobs("ingest")
    page = text_of(admin.get(response.url))
    assert "1 added new.xml 1 replaced old.xml" in page
    assert "byte for byte. same.xml" in page
    assert "of their own. photo.jpg" in page
    assert "bad.xml line 3:" in page
    assert "Done, 1 refused" in text_of(admin.get("/admin/xmlsearch/job/"))
    assert found(admin, "kept") == ["bad.xml"]


@pytest.mark.parametrize(
    ("given", "fields", "expected"),
    [
        (["box/a.xml", "box/1920/a.xml"], {}, ["box/1920/a.xml", "box/a.xml"]),
        (["box/a.xml", "box/1920/a.xml"], {"unwrap": "on"}, ["1920/a.xml", "a.xml"]),
        (["box/a.xml"], {"into": "/shelf\\top/"}, ["shelf/top/box/a.xml"]),
        (["one/a.xml", "two/a.xml", "a.xml"], {}, ["a.xml", "one/a.xml", "two/a.xml"]),
        (["a.xml"], {"unwrap": "on"}, ["a.xml"]),
        (['"q" &amp; ö; 源.xml'], {}, ['"q" &amp; ö; 源.xml']),
        (["../out.xml", "in.xml"], {}, ["in.xml"]),
    ],
)
def test_names_keep_their_folders(run_jobs, given, fields, expected):
    upload(superuser(), {name: note(len(name)) for name in given}, name="birds", **fields)
    run_jobs("ingest")
    assert names() == expected


def test_archives_are_unpacked_and_a_dtd_in_the_upload_is_read(run_jobs):
    files = {
        "set.zip": zipped({"sub/a.xml": note("heron")}),
        "b.xml.gz": gzip.compress(note("heron").encode()),
        "c.xml": '<!DOCTYPE note SYSTEM "note.dtd">' + note("&bird;"),
        "note.dtd": '<!ENTITY bird "heron">',
    }
    upload(superuser(), files, name="birds")
    run_jobs("ingest")
    assert found(Client(), "heron") == ["b.xml", "c.xml", "sub/a.xml"]


def test_an_original_comes_back_byte_for_byte(run_jobs):
    content = ("\ufeff<a>\r\n--fenc\r\n" + "größer " * 100_000 + "</a>\r\n").encode()
    upload(superuser(), {"first.xml": "<a/>", "large.xml": content}, name="birds")
    run_jobs("ingest")
    assert b"".join(stream_original(Stored.of(Document.objects.get(name="large.xml")))) == content


def test_thousands_of_files_and_a_report_that_says_where_it_stops(run_jobs):
    admin = superuser()
    response = upload(admin, {f"{n}.xml": note(n) for n in range(2500)}, name="birds")
    run_jobs("ingest")
    page = text_of(admin.get(response.url))
    assert Document.objects.count() == 2500
    assert "2,500 added" in page
    assert "These are the first 1,000" in page


def test_pruning_stays_within_the_folder_that_was_uploaded(ingest, run_jobs):
    ingest("birds", {"box/a.xml": note("a"), "box/b.xml": note("b"), "other/c.xml": note("c")})
    upload(superuser(), {"box/a.xml": note("a")}, collection="birds", prune="on")
    run_jobs("ingest")
    assert names() == ["box/a.xml", "other/c.xml"]


def test_pruning_needs_the_permission_to_delete(ingest, run_jobs):
    ingest("birds", {"a.xml": note("a")})
    upload(staff(*UPLOADER), {"b.xml": note("b")}, collection="birds", prune="on")
    run_jobs("ingest")
    assert names() == ["a.xml", "b.xml"]


@pytest.mark.parametrize("given", ["fixed.xml", "fixed.xml.gz"])
def test_a_file_is_replaced_by_one_of_any_name(ingest, run_jobs, given):
    document = ingest("birds", {"box/a.xml": note("heron")}).documents.get()
    admin, content = superuser(), note("egret").encode()
    link = f"?replace={document.pk}"
    assert link in admin.get(f"/admin/xmlsearch/document/{document.pk}/change/").text
    upload(admin, {given: gzip.compress(content) if given.endswith("gz") else content}, link)
    run_jobs("ingest")
    assert (names(), found(admin, "heron")) == (["box/a.xml"], [])
    assert found(admin, "egret") == ["box/a.xml"]
    assert admin.get(f"/admin/upload/{link}").status_code == 404


def test_a_replacement_may_bring_its_dtd(ingest, run_jobs):
    document = ingest("birds", {"box/a.xml": note("heron")}).documents.get()
    files = {"n.dtd": '<!ENTITY b "egret">', "b.xml": '<!DOCTYPE n SYSTEM "n.dtd"><n>&b;</n>'}
    upload(superuser(), files, f"?replace={document.pk}")
    run_jobs("ingest")
    assert found(Client(), "egret") == names() == ["box/a.xml"]


@pytest.mark.parametrize("files", [{"a.xml": "<a/>", "b.xml": "<b/>"}, {"a.zip": b"PK"}])
def test_a_replacement_is_one_file(ingest, files):
    document = ingest("birds", {"a.xml": note("heron")}).documents.get()
    response = upload(superuser(), files, f"?replace={document.pk}")
    assert "Choose one XML file" in text_of(response)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "Name the new collection"),
        ({"name": "two words"}, "letters, digits, dots"),
        ({"name": "open"}, "This name is taken"),
        ({"name": "new", "language": "German"}, "Give a language code"),
        ({"collection": "absent"}, "There is no such collection"),
        ({"collection": "open", "name": "new"}, "clear the fields"),
        ({"collection": "open", "private": "on"}, "clear the fields"),
        ({"collection": "open", "into": "../up"}, "cannot begin with a dot"),
    ],
)
def test_a_slip_in_the_form_is_named_and_keeps_nothing(data_folder, fields, message):
    Collection.objects.create(name="open")
    response = upload(superuser(), {"a.xml": note("a")}, **fields)
    assert response.status_code == 400
    assert message in text_of(response)
    assert Collection.objects.count() == 1
    assert nothing_was_kept(data_folder)


def test_the_form_can_be_checked_before_the_files_are_sent():
    admin = superuser()
    assert upload(admin, {}, name="birds", check="1").status_code == 204
    assert upload(admin, {}, name="two words", check="1").status_code == 400
    assert "Choose what to upload" in text_of(upload(admin, {"": ""}, name="birds"))
    assert not Collection.objects.exists()


def test_an_upload_that_is_cut_short_keeps_nothing(data_folder):
    body = multipart({"a.xml": note("a"), "b.xml": note("b")}, name="birds")
    arrived = io.BytesIO(body[: body.index(b'filename="b.xml"')])
    response = superuser().generic(
        "POST", "/admin/upload/", body, MULTIPART, **{"wsgi.input": arrived}
    )
    assert "cut short" in text_of(response)
    assert nothing_was_kept(data_folder)


def test_too_many_files_are_refused_by_the_limits_name(data_folder):
    files = dict.fromkeys(map(str, range(limits.UPLOAD_FILES + 1)), "")
    assert "up to 10,000 files" in text_of(upload(superuser(), files, name="birds"))
    assert nothing_was_kept(data_folder)


@pytest.mark.parametrize("step", ["write", "submit"])
def test_a_full_disk_is_named_and_leaves_no_collection(data_folder, monkeypatch, step):
    def fail(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Staging, step, fail)
    assert "is full" in text_of(upload(superuser(), {"a.xml": note("a")}, name="birds"))
    assert not Collection.objects.exists()
    assert nothing_was_kept(data_folder)


def test_a_body_that_is_no_form_gets_a_message():
    response = superuser().post("/admin/upload/", "<a/>", content_type="text/xml")
    assert "not a readable multipart form" in text_of(response)


def test_the_csrf_token_is_required(data_folder):
    admin = client_of(account(is_superuser=True), enforce_csrf_checks=True)
    admin.get("/admin/upload/")
    assert upload(admin, {"a.xml": note("a")}, name="birds").status_code == 403
    assert nothing_was_kept(data_folder)
    token = admin.cookies["csrftoken"].value
    response = upload(admin, {"a.xml": note("a")}, name="birds", csrfmiddlewaretoken=token)
    assert response.status_code == 302


def test_who_may_upload_and_where(data_folder):
    Collection.objects.create(name="open")
    Collection.objects.create(name="closed", private=True)
    files = {"a.xml": note("a")}
    assert upload(Client(), files, collection="open").url.startswith("/admin/login/")
    outsider = client_of(account(*UPLOADER, is_staff=False))
    assert upload(outsider, files, collection="open").url.startswith("/admin/login/")
    for half in UPLOADER:
        assert upload(staff(half), files, collection="open").status_code == 403
    uploader = staff(*UPLOADER)
    assert upload(uploader, files, name="new").status_code == 400
    assert "no such collection" in text_of(upload(uploader, files, collection="closed"))
    assert nothing_was_kept(data_folder)
    assert upload(uploader, files, collection="open").status_code == 302
