import io

import pytest
from django.test import Client

from tests.accounts import MULTIPART, UPLOADER, account, bearer, found, multipart, superuser
from xmlsearch.models import Collection, Document, Job

BIRDS = "/api/collections/birds"
EVERY_CALL = [
    ("POST", f"{BIRDS}/files"),
    ("PUT", f"{BIRDS}/files/b.xml"),
    ("DELETE", f"{BIRDS}/files/box/a.xml"),
    ("DELETE", BIRDS),
]
pytestmark = pytest.mark.usefixtures("data_folder")


@pytest.fixture
def birds(ingest):
    return ingest("birds", {"box/a.xml": "<a>heron</a>"})


@pytest.fixture
def admin():
    return bearer(account(is_superuser=True))


def post(client, address, files, **fields):
    return client.generic("POST", address, multipart(files, **fields), MULTIPART)


def call(client, method, address):
    return client.generic(method, address, multipart({"b.xml": "<b/>"}), MULTIPART)


def is_untouched():
    return Document.objects.count() == Job.objects.filter(kind="ingest").count() == 1


def test_upload_follow_the_job_and_read_its_report(admin, run_jobs):
    files = {"box/a.xml": "<a>heron</a>", "bad.xml": "<a>\n<b></a>"}
    response = post(admin, f"{BIRDS}/files", files)
    waiting = response.json()
    assert (response.status_code, waiting["state"], waiting["report"]) == (202, "waiting", None)
    assert "No worker is running" in waiting["delay"]

    run_jobs("ingest")
    done = admin.get(response["Location"]).json()
    assert (done["state"], done["progress"], done["collection"]) == ("done", 1, "birds")
    assert done["report"]["files"]["added"] == [{"name": "box/a.xml"}]
    [refused] = done["report"]["files"]["refused"]
    assert (refused["name"], refused["line"]) == ("bad.xml", 2)
    assert found(Client(), "heron") == ["box/a.xml"]


def test_put_sends_one_file_as_the_body(birds, admin, run_jobs):
    # curl's default type for a body, which Django would read as a form.
    as_curl = "application/x-www-form-urlencoded"
    assert admin.put(f"{BIRDS}/files/box/a.xml", "<a>egret</a>", as_curl).status_code == 202
    run_jobs("ingest")
    assert (found(admin, "egret"), found(admin, "heron")) == (["box/a.xml"], [])


def test_into_and_prune(birds, ingest, admin, run_jobs):
    ingest("birds", {"top.xml": "<a>heron</a>"})
    post(admin, f"{BIRDS}/files?into=box&prune=1", {"b.xml": "<a>heron</a>"})
    run_jobs("ingest")
    assert found(admin, "heron") == ["box/b.xml", "top.xml"]


def test_a_new_private_collection(run_jobs):
    program = bearer(account(*UPLOADER, "add_collection", is_staff=False))
    post(program, f"{BIRDS}/files?private=1", {"a.xml": "<a>heron</a>"})
    run_jobs("ingest")
    assert (found(program, "heron"), found(Client(), "heron")) == (["a.xml"], [])


@pytest.mark.parametrize(
    ("address", "fields", "message"),
    [
        (f"{BIRDS}/files?private=1", {}, "exists and is public"),
        ("/api/collections/new/files", {"private": "1"}, "Options go in the address"),
        ("/api/collections/new/files?privat=1", {}, "“privat” is not an option"),
        ("/api/collections/new/files?private=yes", {}, "must be one of"),
        ("/api/collections/two words/files", {}, "letters, digits, dots"),
        (f"{BIRDS}/files?into=../up", {}, "cannot begin with a dot"),
    ],
)
def test_a_doubtful_request_uploads_nothing(birds, admin, address, fields, message):
    response = post(admin, address, {"b.xml": "<b/>"}, **fields)
    assert response.status_code == 400
    assert message in response.json()["error"]
    assert Collection.objects.count() == 1
    assert is_untouched()


def test_a_body_that_is_empty_unmeasured_or_cut_short_creates_nothing(admin):
    address = f"{BIRDS}/files/a.xml"
    assert "no files" in post(admin, f"{BIRDS}/files", {}).json()["error"]
    assert "Content-Length" in admin.put(address, "<a/>", CONTENT_LENGTH="").json()["error"]
    short = admin.put(address, "<a>heron</a>", **{"wsgi.input": io.BytesIO(b"<a>")})
    assert "cut short" in short.json()["error"]
    assert not Collection.objects.exists()


def test_delete_a_file_and_then_the_collection(birds, admin):
    assert admin.delete(f"{BIRDS}/files/box/a.xml").status_code == 204
    assert found(admin, "heron") == []
    assert admin.delete(f"{BIRDS}/files/box/a.xml").status_code == 404
    assert admin.delete(BIRDS).status_code == 204
    assert admin.delete(BIRDS).status_code == 404


def test_an_empty_file_name_never_means_the_collection(birds, admin):
    for address in (f"{BIRDS}/files/", f"{BIRDS}/files", f"{BIRDS}/files/.", f"{BIRDS}/files/box"):
        assert admin.delete(address).status_code in (404, 405)
    assert is_untouched()


@pytest.mark.parametrize(("method", "address"), EVERY_CALL)
def test_changes_need_a_token_that_may_make_them(birds, method, address):
    assert call(Client(), method, address).status_code == 401
    assert call(superuser(), method, address).status_code == 401
    read_only = bearer(account(is_superuser=True), read_only=True)
    for refused in (read_only, bearer(account("add_document", "delete_collection"))):
        assert call(refused, method, address).status_code == 403
    assert is_untouched()
    allowed = bearer(account(*UPLOADER, "delete_document", "delete_collection"))
    Collection.objects.update(private=True)
    assert call(allowed, method, address).status_code == 404
    assert is_untouched()
    Collection.objects.update(private=False)
    assert call(allowed, method, address).status_code in (202, 204)


def test_pruning_and_creating_need_their_own_permissions(birds):
    program = bearer(account(*UPLOADER))
    assert "Can delete document" in call(program, "POST", f"{BIRDS}/files?prune=1").json()["error"]
    assert call(program, "POST", "/api/collections/new/files").status_code == 404


def test_who_may_read_a_job(birds):
    address = f"/api/jobs/{birds.jobs.get(kind='ingest').pk}"
    watcher = bearer(account("view_job"), read_only=True)
    clients = (watcher, bearer(account()), Client())
    assert [client.get(address).status_code for client in clients] == [200, 404, 401]
    assert watcher.get(f"/api/jobs/{10**30}").status_code == 404
    assert watcher.post(address)["Allow"] == "GET"
