import gc
import shutil
import weakref

import pytest
from django.contrib.auth.models import AnonymousUser, Group, User

from tests.stored import answer, found
from xmlsearch import catalog
from xmlsearch.ingest.reindexing import reindex
from xmlsearch.jobs.housekeeping import keep_house
from xmlsearch.models import Collection, Job

NOTED = {"a.xml": "<a><b>fig</b><note>yew</note></a>"}


def visible(user, *names):
    return [index.name for index in catalog.snapshot_for(user, names).collections]


def test_who_sees_a_private_collection(ingest):
    ingest("open", NOTED)
    closed = ingest("shut", NOTED, private=True)
    named, member, retired = (User.objects.create(username=name) for name in "abc")
    retired.is_active = False
    closed.users.add(named, retired)
    closed.groups.add(group := Group.objects.create(name="g"))
    member.groups.add(group)
    for user in (named, member, User.objects.create(username="root", is_superuser=True)):
        assert visible(user) == ["open", "shut"]
    for user in (AnonymousUser(), retired, User.objects.create(username="d", is_staff=True)):
        assert visible(user) == [c.name for c in catalog.collections_for(user)] == ["open"]
        with pytest.raises(catalog.UnknownCollection):
            visible(user, "open", "shut")
    closed.users.clear()
    assert visible(named) == ["open"]


def test_an_unchanged_snapshot_costs_one_query(ingest, django_assert_num_queries):
    ingest("c", NOTED)
    first = catalog.snapshot_for(AnonymousUser())
    with django_assert_num_queries(1):
        assert catalog.snapshot_for(AnonymousUser()) is first


def test_newly_excluded_text_is_withheld_until_the_reindex_that_follows(ingest, run_jobs):
    collection = ingest("c", NOTED)
    Collection.objects.update(neighborhood="index/neighborhoods/old")
    assert found("yew") == ["a.xml"]
    collection.excluded_paths = "note"
    collection.save()
    assert found("yew") == []
    assert answer("fig").notices
    assert Collection.objects.get().neighborhood == ""
    run_jobs("reindex")
    assert (found("yew"), found("fig"), answer("fig").notices) == ([], ["a.xml"], [])


def test_other_settings_keep_the_old_index_in_service_meanwhile(ingest, run_jobs):
    collection = ingest("c", {"a.xml": "<a>Häuser</a>"})
    collection.title = "Houses"
    collection.save()
    assert not collection.jobs.filter(kind="reindex").exists()
    collection.language = "de"
    collection.save()
    assert (found("Häuser"), found("Haus")) == (["a.xml"], [])
    run_jobs("reindex")
    assert found("Haus") == ["a.xml"]


def test_saving_a_stale_form_does_not_bring_back_old_answers(ingest):
    stale = ingest("c", NOTED)
    assert found("fig") == ["a.xml"]
    ingest("c", {"b.xml": "<a>fig</a>"})
    stale.save()
    assert found("fig") == ["a.xml", "b.xml"]


@pytest.mark.parametrize("harm", ["another format", "deleted", "cut short"])
def test_an_unusable_index_is_rebuilt_unasked_and_spoils_no_other(
    ingest, run_jobs, data_folder, harm
):
    collection = ingest("c", NOTED)
    path = data_folder / collection.blocks.get().file
    if harm == "deleted":
        shutil.rmtree(path.parent)
        path.parent.mkdir()
    elif harm == "cut short":
        path.write_bytes(path.read_bytes()[:-8])
    else:
        path.write_bytes(path.read_bytes()[:8] + bytes(4) + path.read_bytes()[12:])
        collection.blocks.update(format=0)
    ingest("other", {"b.xml": "<a>fig</a>"})
    assert found("fig") == ["b.xml"]
    assert answer("fig").notices
    keep_house(is_first=False)
    run_jobs("reindex")
    assert found("fig") == ["a.xml", "b.xml"]


def test_a_reindex_in_the_foreground_spares_the_worker_its_own(ingest):
    collection = ingest("c", NOTED)
    collection.language = "de"
    collection.save()
    reindex(collection)
    assert not collection.jobs.filter(kind="reindex", state=Job.State.WAITING).exists()


def test_replaced_and_deleted_collections_are_let_go(ingest):
    ingest("c", NOTED), ingest("d", NOTED), ingest("e", NOTED)
    blocks = [weakref.ref(part.block) for part in catalog.unrestricted_snapshot().parts]
    ingest("c", {"a.xml": "<a>oak</a>"})
    Collection.objects.get(name="d").delete()
    catalog.unrestricted_snapshot()
    gc.collect()
    assert [block() is not None for block in blocks] == [False, False, True]
