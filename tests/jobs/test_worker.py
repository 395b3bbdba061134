"""A real Celery worker under `serve`, with things going wrong around it."""

import re
import signal

import psutil
import pytest

from tests.installation import is_running, wait_for
from xmlsearch.limits import JOB_ATTEMPTS

FIG = {"a.xml": "<a>fig</a>"}
RIGGED = "tests.jobs.small_blocks"


@pytest.fixture
def hold(installation):
    installation.ingest("first", {"first.xml": "<a>oak</a>"})
    path = installation.folder / "hold"
    path.touch()
    installation.env["HOLD"] = str(path)
    return path


def held(hold):
    return wait_for(lambda: list(hold.parent.glob("hold.*")))


def worker_of(site):
    return psutil.Process(
        int(wait_for(lambda: re.findall(r"\[(\d+)\] worker .* started", site.log))[-1])
    )


def test_search_works_without_a_worker_and_jobs_wait_for_one(installation):
    installation.ingest("c", {"b.xml": "<a>fig</a>"})
    site = installation.serve("--no-worker")
    installation.upload("c", FIG)
    assert (site.search("fig")["total"], site.health()["status"]) == (1, "degraded")
    installation.start("worker")
    site.wait_for_jobs()
    assert site.search("fig")["total"] == 2
    assert (site.health()["status"], site.health()["failed"]) == ("ok", 0)


def test_serve_restarts_a_worker_killed_in_mid_job_and_the_job_is_done(installation, hold):
    site = installation.serve(module=RIGGED)
    job = installation.upload("c", FIG)
    held(hold)
    worker = worker_of(site)
    family = worker.children(recursive=True)
    worker.kill()
    wait_for(lambda: not any(map(is_running, family)))
    hold.unlink()
    site.wait_for_jobs()
    assert (site.search("fig")["total"], installation.job(job)["attempts"]) == (1, 2)
    assert worker_of(site) != worker


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_serve_leaves_no_process_and_no_attempt_is_spent(installation, hold, number):
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # as for a script's background job
    try:
        site = installation.serve(module=RIGGED)
    finally:
        signal.signal(signal.SIGINT, usual)
    job = installation.upload("c", FIG)
    held(hold)
    family = psutil.Process(site.process.pid).children(recursive=True)
    site.process.send_signal(number)
    assert site.process.wait(30) == (-number if number == signal.SIGKILL else 0)
    wait_for(lambda: not any(map(is_running, family)))
    assert len(family) >= 4
    assert "Traceback" not in site.log
    assert [installation.job(job)[key] for key in ("state", "attempts")] == ["waiting", 0]


def test_jobs_that_start_and_end_together_are_not_reported_as_failed(installation):
    installation.ingest("c", FIG)
    warnings = installation.python(
        "import logging, os, sys\n"
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from xmlsearch.jobs import worker\n"
        "worker.logger.addHandler(logging.StreamHandler(sys.stdout))\n"
        "with ThreadPoolExecutor(8) as threads:\n"
        "    list(threads.map(lambda job: worker._in_child(job, os.getpid), range(200)))\n"
        "worker._in_child(200, os._exit, 3)"
    )
    assert warnings.splitlines() == ["the process of job 200 ended with status 3"]


def test_a_job_that_always_crashes_ends_as_a_visible_failure(installation, hold):
    hold.unlink()
    site = installation.serve(module=RIGGED)
    job = installation.upload("c", {"bad.xml": "<a>poison</a>"})
    installation.upload("c", FIG)
    site.wait_for_jobs()
    assert f"died {JOB_ATTEMPTS} times" in installation.job(job)["error"]
    assert (site.health()["failed"], site.search("fig")["total"]) == (1, 1)


def test_a_dead_redis_delays_jobs_and_loses_none(installation, redis):
    installation.env["REDIS_URL"] = redis.url
    installation.ingest("c", {"b.xml": "<a>fig</a>"})
    site = installation.serve()
    site.wait_for_jobs()
    redis.kill()
    installation.upload("c", FIG)
    wait_for(lambda: "cannot reach Redis" in site.health()["problem"])
    assert site.search("fig")["total"] == 1
    redis.start()
    site.wait_for_jobs()
    assert (site.search("fig")["total"], site.health()["failed"]) == (2, 0)
