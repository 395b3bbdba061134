from datetime import timedelta

import pytest
from django.utils import timezone

from tests.stored import found, upload
from xmlsearch.jobs import runner
from xmlsearch.jobs.dispatching import SEND_AGAIN_AFTER, dispatch
from xmlsearch.jobs.housekeeping import keep_house
from xmlsearch.jobs.status import worker_status
from xmlsearch.models import Collection, Job, Worker
from xmlsearch.storage.folder import lock_file, locked
from xmlsearch.storage.publishing import delete_documents

FIG = {"a.xml": "<a>fig</a>"}


@pytest.fixture
def collection(data_folder):
    return Collection.objects.create(name="c")


def dispatched():
    sent = []
    dispatch(lambda job_id, _: sent.append(job_id))
    return sent


def state(job):
    job.refresh_from_db()
    return job.state


def test_a_task_delivered_again_later_does_nothing(collection):
    job = upload(collection, FIG)
    runner.run_job(job.pk)
    delete_documents(collection, FIG)
    runner.run_job(job.pk)
    assert (state(job), job.attempts, found("fig")) == ("done", 1, [])


def test_a_job_is_neither_run_twice_nor_recovered_while_its_process_lives(collection):
    job = upload(collection, FIG)
    Job.objects.update(state=Job.State.RUNNING, attempts=1)
    with locked(lock_file(f"job-{job.pk}")):
        runner.recover_interrupted()
        runner.run_job(job.pk)
        assert (state(job), found("fig")) == ("running", [])
    runner.recover_interrupted()
    runner.run_job(job.pk)
    assert (state(job), found("fig")) == ("done", ["a.xml"])


def test_a_failed_upload_says_why_keeps_its_files_and_can_be_retried(
    collection, monkeypatch, settings
):
    settings.GRACE_SECONDS = 0
    job = upload(collection, FIG)
    with monkeypatch.context() as patch:
        patch.setitem(runner.HANDLERS, "ingest", "operator.truediv")
        runner.run_job(job.pk)
    assert (state(job), worker_status().failed) == ("failed", 1)
    assert "TypeError" in job.error
    keep_house(is_first=False)
    runner.retry(job)
    runner.run_job(job.pk)
    assert (state(job), found("fig")) == ("done", ["a.xml"])


def test_a_collection_s_uploads_go_in_order_and_upkeep_holds_up_none(collection):
    other = Collection.objects.create(name="d")
    upkeep = [Job.objects.request("compact", each).pk for each in (collection, other)]
    first, second, elsewhere = (upload(each, FIG).pk for each in (collection, collection, other))
    assert dispatched() == [upkeep[0], first, elsewhere]
    assert dispatched() == []
    runner.run_job(first)
    runner.run_job(upkeep[0])
    assert dispatched() == [upkeep[1], second]


def test_a_lost_message_is_sent_again(collection):
    job = upload(collection, FIG)
    assert dispatched() == [job.pk]
    Job.objects.update(dispatched=timezone.now() - SEND_AGAIN_AFTER)
    assert dispatched() == [job.pk]


def test_a_silent_worker_counts_as_down(data_folder):
    worker = Worker.objects.create(name="w", seen=timezone.now())
    assert worker_status().problem == ""
    worker.seen -= timedelta(minutes=1)
    worker.save()
    assert "xmlsearch worker" in worker_status().problem


def test_history_keeps_reports_and_unmended_failures_only(collection):
    ended = [("compact", "failed"), ("compact", "done"), ("ingest", "failed"), ("ingest", "done")]
    for kind, ending in [*ended, ("reindex", "failed")]:
        collection.jobs.create(kind=kind, state=ending, finished=timezone.now())
    keep_house(is_first=False)
    left = collection.jobs.order_by("pk").values_list("kind", "state")
    assert list(left) == [*ended[1:], ("reindex", "failed")]
