from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.utils import timezone

from sloc import hierarchy, storage
from tests.sloc.texts import SUBJECTS, notes
from xmlsearch.jobs.housekeeping import keep_house
from xmlsearch.jobs.runner import run_job
from xmlsearch.models import Job, Worker
from xmlsearch.neighborhoods import building
from xmlsearch.neighborhoods.building import rebuild, request_afresh
from xmlsearch.neighborhoods.models import Node
from xmlsearch.neighborhoods.verifying import verify_neighborhoods
from xmlsearch.storage.folder import NEIGHBORHOODS, locate
from xmlsearch.storage.publishing import delete_documents
from xmlsearch.storage.sweeper import sweep

FILES = {f"{name}.xml": notes([name]) for name in ("river", "baking", "sailing")}
BAKING = set(SUBJECTS["baking"]) - {"yeast"}


def files(**filters):
    return set(Node.objects.filter(**filters).values_list("file", flat=True))


def test_a_job_builds_the_neighborhood_after_an_ingest(ingest, run_jobs, suggested):
    ingest("c", FILES)
    assert suggested("yeast") == set()
    run_jobs()
    assert suggested("yeast") == BAKING


def test_a_change_rebuilds_only_its_leaf_and_the_ancestors(ingest, run_jobs, leaf_per_file):
    ingest("other", FILES)
    collection = ingest("c", FILES)
    run_jobs()
    before = files()
    ingest("c", {"money.xml": notes(["money"])})
    run_jobs()
    renewed = Node.objects.exclude(file__in=before).values_list("collection", "level")
    assert set(renewed) == {(collection.pk, 0), (collection.pk, 1), (None, 2)}
    assert (len(renewed), len(before - files())) == (3, 2)


def test_building_again_changes_nothing(ingest):
    collection = ingest("c", FILES)
    assert rebuild(collection).built == 2
    collection.refresh_from_db()
    published = collection.neighborhood
    assert rebuild(collection).built == 0
    collection.refresh_from_db()
    assert collection.neighborhood == published != ""


def test_a_burst_of_uploads_causes_one_rebuild(ingest, run_jobs, monkeypatch):
    monkeypatch.setattr(building, "QUIET", timedelta(hours=1))
    monkeypatch.setattr(building.time, "sleep", lambda _: None)
    for name, xml in FILES.items():
        ingest("c", {name: xml})
        run_job(Job.objects.get(kind=Job.Kind.NEIGHBORHOOD, state=Job.State.WAITING).pk)
        assert not Node.objects.exists()
    monkeypatch.setattr(building, "QUIET", timedelta(0))
    run_jobs(Job.Kind.NEIGHBORHOOD)
    reports = Job.objects.filter(kind=Job.Kind.NEIGHBORHOOD).order_by("pk")
    assert [job.report.get("built") for job in reports] == [None, None, None, 2]


def test_changes_that_never_stop_cannot_put_it_off_for_ever(ingest, monkeypatch):
    monkeypatch.setattr(building, "QUIET", timedelta(hours=1))
    ingest("c", FILES)
    waiting = Job.objects.filter(kind=Job.Kind.NEIGHBORHOOD)
    waiting.update(created=timezone.now() - timedelta(minutes=2))
    run_job(waiting.get().pk)
    assert Node.objects.filter(serving=True).exists()


def test_the_old_neighborhood_serves_until_a_broken_build_is_taken_up(
    ingest, suggested, leaf_per_file, monkeypatch
):
    collection = ingest("c", FILES)
    rebuild(collection)
    ingest("c", {"money.xml": notes(["money"])})
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(hierarchy, "build_interior", Mock(side_effect=MemoryError))
        rebuild(collection)
    assert (suggested("yeast"), suggested("loan")) == (BAKING, set())
    assert rebuild(collection).built == 1
    assert "mortgage" in suggested("loan")


def test_other_workers_take_nodes(ingest, run_jobs, leaf_per_file, monkeypatch, suggested):
    ingest("c", FILES)
    Worker.objects.bulk_create(Worker(name=name, seen=timezone.now()) for name in "ab")
    rebuild_alone = building.rebuild

    def with_a_helper(collection, _, **options):
        return rebuild_alone(collection, lambda _: run_jobs(Job.Kind.NODE), **options)

    monkeypatch.setattr(building, "rebuild", with_a_helper)
    run_jobs(Job.Kind.NEIGHBORHOOD)
    assert [job.report for job in Job.objects.filter(kind=Job.Kind.NODE)] == [{"built": True}] * 2
    assert len(list(locate(NEIGHBORHOODS).glob("*.sloc"))) == 4
    assert suggested("yeast") == BAKING


def test_lost_files_are_built_again(ingest, suggested):
    collection = ingest("c", FILES)
    rebuild(collection)
    locate(Node.objects.get(level=0).file).unlink()
    assert rebuild(collection).built == 1
    assert suggested("yeast") == BAKING


def test_a_neighborhood_of_an_older_version_is_rebuilt_when_a_worker_starts(
    ingest, run_jobs, suggested, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "VERSION", storage.VERSION - 1)
        ingest("c", FILES)
        ingest("other", FILES)
        run_jobs()
    older = files()
    assert suggested("yeast") == set()
    keep_house(is_first=True)
    run_jobs()
    assert (suggested("yeast"), len(files()), files() & older) == (BAKING, len(older), set())


def test_a_flipped_byte_in_any_file_is_noticed_and_mended(ingest, run_jobs, suggested):
    trees = ingest("c", FILES), ingest("other", FILES), None
    rebuild(trees[0])
    rebuild(trees[1])
    building.rebuild_site()
    for path in locate(NEIGHBORHOODS).iterdir():
        data = bytearray(path.read_bytes())
        data[-20] ^= 1
        path.write_bytes(data)
    assert [len(verify_neighborhoods(tree)) for tree in trees] == [3, 3, 1]
    run_jobs()
    assert [verify_neighborhoods(tree) for tree in trees] == [[], [], []]
    assert suggested("yeast", collection="c") == BAKING


def test_afresh_reuses_no_node(ingest, run_jobs):
    collection = ingest("c", FILES)
    ingest("other", FILES)
    run_jobs()
    before, kept = files(), files(collection__name="other")
    request_afresh(collection)
    run_jobs()
    assert (files() & before, len(files())) == (kept, len(before))


def stored_words():
    sweep()
    sweep()
    return b"".join(path.read_bytes() for path in locate(NEIGHBORHOODS).iterdir())


def test_deleted_text_leaves_the_disk(ingest, run_jobs, settings):
    settings.GRACE_SECONDS = 0
    collection = ingest("c", FILES)
    ingest("other", {"a.xml": notes(["money", "river"])})
    run_jobs()
    assert b"sourdough" in stored_words()
    delete_documents(collection, ["baking.xml"])
    run_jobs()
    assert b"sourdough" not in stored_words()
    assert b"rudder" in stored_words()
    collection.delete()
    run_jobs()
    assert b"rudder" not in stored_words()
    assert b"mortgage" in stored_words()


def test_an_emptied_collection_has_no_neighborhood(ingest, run_jobs):
    collection = ingest("c", FILES)
    run_jobs()
    delete_documents(collection, FILES)
    run_jobs()
    collection.refresh_from_db()
    assert (collection.neighborhood, files()) == ("", set())


def test_the_command_builds_in_the_foreground(installation, tmp_path):
    (tmp_path / "a.xml").write_text(notes())
    installation.run("ingest", "c", tmp_path / "a.xml")
    assert "built 2 of 2 nodes" in installation.run("neighborhood", "c").stdout
    assert "sourdough" in installation.run("search", "yeast", "--tag", "p", "--json").stdout
