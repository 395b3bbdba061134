"""Kills and full disks at every step, and the order of syncs."""

import json
import os
import resource
import signal
from pathlib import PurePath

import psutil
import pytest

from tests.installation import is_running, wait_for
from tests.stored import records

OLD = {"big.xml": records(70), "kept.xml": "<a>fig</a>", "gone.xml": "<a>fig</a>"}
NEW = {"big.xml": records(80, "yew"), "kept.xml": "<a>fig</a>", "new.xml": "<a>yew</a>"}
TOPICS = ["fig harvest, dried fruit", "fig wasp, pollen grain", "harbour crane, tide table"]


def sweep(installation, fault, *command):
    return json.loads(installation.run(fault, *command, module="tests.storage.sweep").stdout)


def arrange(installation, scenario):
    """Fills the data folder, and returns the command to try."""
    if scenario == "first ingest":
        return "ingest", "c", installation.write(NEW)
    if scenario == "neighborhood":
        files = {f"{n}.xml": f"<a>{TOPICS[n % 3]}</a>" for n in range(30)}
        installation.ingest("c", files)
        return "neighborhood", "c"
    installation.ingest("c", OLD)
    if scenario == "ingest":
        return "ingest", "c", installation.write(NEW), "--prune"
    if scenario == "delete":
        return "delete", "c", "big.xml", "gone.xml"
    if scenario == "compact":
        installation.ingest("c", NEW)
        installation.env["XMLSEARCH_GRACE_SECONDS"] = "0"
        return "compact", "c"
    installation.run("configure", "c", "--record-tag", "list", "--language", "de")
    return "reindex", "c"


def assert_old_or_new(runs, *, changes_answers):
    old, new = runs[0]["answers"], runs[-1]["answers"]
    assert (old != new) == changes_answers
    for run in runs[1:]:
        assert run["answers"] in (old, new)
        assert (run["damage"], run["litter"], run["again"]) == ("", [], new)


@pytest.mark.parametrize(
    "scenario", ["first ingest", "ingest", "delete", "compact", "reindex", "neighborhood"]
)
def test_a_kill_at_any_step_leaves_the_old_answers_or_the_new(installation, scenario):
    runs = sweep(installation, "kill", *arrange(installation, scenario))
    killed = [run for run in runs if run["complaint"] is None]
    assert len(killed) == len(runs) - 2 > 0
    assert killed[0]["answers"] == runs[0]["answers"]
    assert_old_or_new(runs, changes_answers=scenario not in ("compact", "reindex"))


@pytest.mark.parametrize("scenario", ["ingest", "compact"])
def test_a_full_disk_at_any_step_says_so_and_loses_nothing(installation, scenario):
    runs = sweep(installation, "full", *arrange(installation, scenario))
    assert len(runs) > 10
    assert all("is full" in run["complaint"] for run in runs[1:-1])
    assert_old_or_new(runs, changes_answers=scenario == "ingest")


def test_a_write_that_the_kernel_refuses_halfway_loses_nothing(installation):
    installation.ingest("c", OLD)
    before = set(installation.data.glob("*/**/*.*"))
    done = installation.run(
        *("ingest", "c", installation.write({"big.xml": records(60_000, "yew")})),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000)),
    )
    assert "is full" in done.stderr
    assert set(installation.data.glob("*/**/*.*")) == before
    assert installation.search("fig")["total"] == 72


UPLOAD = """
from tests.stored import upload
from xmlsearch.models import Collection
upload(Collection.objects.get(), {"a.xml": "<a>yew</a>"})
"""


@pytest.mark.parametrize("scenario", ["upload", "ingest", "reindex"])
def test_files_then_their_folders_are_synced_before_the_pointer(installation, scenario):
    command = arrange(installation, scenario)
    before = set(installation.data.glob("*/**/*.*"))
    steps = sweep(installation, "trace", *(("python", UPLOAD) if scenario == "upload" else command))
    new = set(installation.data.glob("*/**/*.*")) - before
    assert new
    order = steps["steps"].index
    for file in (path.relative_to(installation.data) for path in new):
        assert order(f"sync {file}") < order(f"sync {PurePath(file).parent}") < order("commit")


def test_a_commit_waits_for_the_disk(installation):
    code = "from django.db import connection as c; print(c.cursor().execute('PRAGMA synchronous').fetchone())"  # noqa: E501
    assert installation.python(code) == "(2,)"  # FULL


@pytest.mark.parametrize("victim", ["the command", "one of its pool"])
def test_killing_one_process_of_an_ingest_leaves_no_other_behind(installation, victim):
    installation.ingest("c", OLD)
    files = {f"{n}.xml": records(40_000, "yew") for n in range(8)}
    ingest = installation.start("ingest", "c", installation.write(files))
    pool = wait_for(lambda: len(found := psutil.Process(ingest.pid).children()) == 2 and found)
    os.kill(ingest.pid if victim == "the command" else pool[0].pid, signal.SIGKILL)
    assert ingest.wait(60) != 0
    wait_for(lambda: not any(map(is_running, pool)))
    assert victim == "the command" or "A process died" in ingest.log.read_text()
    assert installation.search("yew")["total"] == 0
