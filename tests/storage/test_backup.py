import pytest

from tests.installation import Installation, wait_for
from tests.stored import records

FILES = {"a.xml": '<!DOCTYPE a SYSTEM "t.dtd"><a>&t;</a>', "t.dtd": '<!ENTITY t "fig">'}
GRANTS = """
from django.contrib.auth.models import User
from xmlsearch.models import Collection
"""
CHURN = """
from django.core.management import call_command
while True:
    for folder in {folders!r}:
        call_command("ingest", "busy", folder)
        call_command("compact")
"""


@pytest.fixture
def make(tmp_path, request):
    def make(name, database):
        env = {}
        if database == "postgresql":
            env["DATABASE_URL"] = request.getfixturevalue("create_postgres_database")()
        made = Installation(tmp_path / name, **env)
        request.addfinalizer(made.__exit__)
        return made

    return make


@pytest.mark.parametrize(("source", "target"), [("sqlite", "postgresql"), ("postgresql", "sqlite")])
def test_a_restore_brings_back_everything_into_either_database(make, tmp_path, source, target):
    old, new = make("old", source), make("new", target)
    old.ingest("c", FILES | {"z.xml": "<a>fig</a>"}, "--private")
    old.run("delete", "c", "z.xml")
    old.create_admin("ann")
    old.python(GRANTS + "Collection.objects.get().users.add(User.objects.get())")
    old.upload("c", {"waiting.xml": "<a>yew</a>"})
    old.run("backup", tmp_path / "backup")
    new.run("restore", tmp_path / "backup")

    granted = "print(Collection.objects.get(private=True).users.get().password)"
    assert new.python(GRANTS + granted) == old.python(GRANTS + granted)
    assert (new.data / "secret_key").read_text() == (old.data / "secret_key").read_text()
    new.ingest("c", {"new.xml": "<a>oak</a>"})  # which may take the deleted file's id
    assert new.search("fig")["total"] == 1
    new.serve().wait_for_jobs()
    new.run("reindex")
    new.run("verify")
    assert new.search("fig OR yew OR oak")["total"] == 3


def test_a_backup_taken_while_files_come_and_go_is_of_one_moment(installation, tmp_path):
    versions = [{f"{n}.xml": records(30, word) for n in range(5)} for word in ("fig", "yew")]
    code = CHURN.format(folders=[str(installation.write(files)) for files in versions])
    writer = installation.start("shell", "-c", code, XMLSEARCH_GRACE_SECONDS="0")
    wait_for(lambda: "replaced" in writer.log.read_text())
    for n in range(2):
        with Installation(tmp_path / f"copy{n}") as copy:
            installation.run("backup", copy.data)
            copy.run("verify")
            assert sorted(copy.search(word)["total"] for word in ("fig", "yew")) == [0, 150]
    assert writer.poll() is None


def test_a_backup_without_the_index_rebuilds_it_and_nothing_is_overwritten(make, tmp_path):
    old, new, backup = make("old", "sqlite"), make("new", "sqlite"), tmp_path / "backup"
    old.ingest("c", FILES)
    old.run("backup", backup, "--without-index")
    assert not (backup / "index").exists()
    assert "not empty" in old.run("backup", backup, status=1).stderr
    assert "would replace" in old.run("restore", backup, status=1).stderr
    assert "not a backup" in new.run("restore", tmp_path, status=1).stderr
    new.run("restore", backup)
    assert new.search("fig")["total"] == 1
