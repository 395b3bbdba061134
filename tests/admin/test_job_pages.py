import pytest
from django.utils import timezone

from tests.accounts import UPLOADER, found, staff, superuser, text_of, upload
from xmlsearch.ingest.ingesting import Ingest
from xmlsearch.models import Collection, Job, Worker

JOBS = "/admin/xmlsearch/job/"
pytestmark = pytest.mark.usefixtures("data_folder")


@pytest.fixture
def failed(run_jobs, monkeypatch):
    def run_out_of_memory(*_):
        raise MemoryError

    upload(superuser(), {"a.xml": "<a>heron</a>"}, name="birds")
    with monkeypatch.context() as patched:
        patched.setattr(Ingest, "build", run_out_of_memory)
        run_jobs("ingest")
    return Job.objects.get()


def state():
    return Job.objects.get(kind="ingest").state


def test_every_page_says_when_no_worker_runs_and_what_to_do():
    admin = superuser()
    for page in ("/admin/", "/admin/upload/", JOBS, "/admin/auth/user/"):
        assert "Start `xmlsearch serve`" in text_of(admin.get(page))
    worker = Worker.objects.create(name="one", seen=timezone.now())
    assert "worker" not in text_of(admin.get("/admin/"))
    worker.problem = "Redis does not answer."
    worker.save()
    assert worker.problem in text_of(admin.get("/admin/"))


def test_the_login_page_says_nothing_of_workers_or_jobs(client, failed):
    page = text_of(client.get("/admin/login/"))
    assert "worker" not in page
    assert "failed" not in page


def test_a_waiting_job_says_what_it_waits_for():
    admin = superuser()
    first = upload(admin, {"a.xml": "<a/>"}, name="birds").url
    second = upload(admin, {"b.xml": "<b/>"}, collection="birds").url
    assert "as soon as a worker is running" in text_of(admin.get(first))
    Worker.objects.create(name="one", seen=timezone.now())
    assert "as soon as a worker is free" in text_of(admin.get(first))
    assert "after the collection's earlier jobs" in text_of(admin.get(second))


def test_progress_is_shown_and_the_page_refreshes_itself_until_the_end(run_jobs):
    admin = superuser()
    page = upload(admin, {"a.xml": "<a/>"}, name="birds").url
    Job.objects.update(state="running", progress=0.42)
    running = admin.get(page)
    assert "42% done" in text_of(running)
    assert 'http-equiv="refresh"' in running.text
    Job.objects.update(state="waiting")
    run_jobs("ingest")
    assert 'http-equiv="refresh"' not in admin.get(page).text


def test_a_failure_is_announced_explained_and_retried_without_sending_again(failed, run_jobs):
    uploader = staff(*UPLOADER, "view_collection")
    assert "1 job has failed" in text_of(uploader.get("/admin/"))
    assert "Ingest: failed" in text_of(uploader.get("/admin/xmlsearch/collection/"))
    assert "ran out of memory" in text_of(uploader.get(JOBS, {"state__exact": "failed"}))
    assert "Try again" in text_of(uploader.get(f"{JOBS}{failed.pk}/change/"))

    uploader.post(f"{JOBS}{failed.pk}/retry/")
    run_jobs("ingest")
    assert found(uploader, "heron") == ["a.xml"]
    assert "failed" not in text_of(uploader.get("/admin/"))


def test_retrying_takes_a_post_and_the_right_to_start_such_a_job(failed):
    address = f"{JOBS}{failed.pk}/retry/"
    selected = {"action": "retry_selected", "_selected_action": [failed.pk]}
    assert superuser().get(address).status_code == 405
    Job.objects.update(arguments=failed.arguments | {"prune": True})
    for client in (staff("view_job"), staff("change_collection"), staff(*UPLOADER)):
        assert client.post(address).status_code == 403
        client.post(JOBS, selected)
    assert state() == "failed"
    staff("change_job").post(JOBS, selected)
    assert state() == "waiting"


def test_a_failed_job_can_be_discarded(failed):
    uploader, address = staff(*UPLOADER), f"{JOBS}{failed.pk}/delete/"
    assert staff("view_job").post(address, {"post": "yes"}).status_code == 403
    uploader.post(address, {"post": "yes"})
    assert "failed" not in text_of(uploader.get("/admin/"))


@pytest.mark.parametrize(
    ("kind", "job_state", "stays"),
    [("ingest", "waiting", False), ("ingest", "running", True), ("reindex", "waiting", True)],
)
@pytest.mark.parametrize("in_bulk", [False, True])
def test_work_that_must_get_done_cannot_be_deleted(kind, job_state, stays, in_bulk):
    job = Collection.objects.create(name="birds").jobs.create(kind=kind, state=job_state)
    address = JOBS if in_bulk else f"{JOBS}{job.pk}/delete/"
    superuser().post(address, {"action": "delete_selected", "_selected_action": job.pk, "post": 1})
    assert Job.objects.exists() == stays
