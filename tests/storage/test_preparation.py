import shutil

import pytest
from django.core.management import call_command

from tests.installation import write_files

FIG = "<a>fig</a>"


def test_first_commands_at_once_all_succeed_and_lose_no_file(installation):
    inputs = [
        installation.write({f"{n}.xml": FIG, "shared.xml": f"<a>yew {n}</a>"}) for n in range(6)
    ]
    writers = [installation.start("ingest", "c", folder) for folder in inputs]
    assert [writer.wait(120) for writer in writers] == [0] * 6
    assert [installation.search(q)["total"] for q in ("fig", "yew")] == [6, 1]
    installation.run("verify")
    assert not any(path.stat().st_mode & 0o077 for path in installation.data.rglob("*"))


def test_originals_are_not_swept_away_when_the_database_is_the_wrong_one(installation):
    installation.ingest("c", {"a.xml": FIG})
    installation.env["XMLSEARCH_GRACE_SECONDS"] = "0"
    (installation.data / "xmlsearch.sqlite3").unlink()
    for _ in range(2):
        assert "do not belong together" in installation.ingest("d", {"a.xml": FIG}, status=1).stderr
    assert len(list((installation.data / "originals").iterdir())) == 1


def test_a_folder_of_other_files_is_not_taken_over(installation):
    write_files(installation.data, {"originals/my-letter.xml": FIG})
    assert "holds other files" in installation.run("compact", status=1).stderr


def test_a_data_folder_can_be_moved(installation):
    installation.ingest("c", {"a.xml": FIG})
    moved = shutil.move(installation.data, installation.folder / "with spaces & ?#%")
    installation.env["XMLSEARCH_DATA"] = str(moved)
    assert installation.search("fig")["total"] == 1


def test_a_newer_release_s_database_is_left_alone(installation):
    installation.python(
        "from django.db.migrations.recorder import MigrationRecorder as R;"
        "R.Migration.objects.create(app='xmlsearch', name='9999_future')"
    )
    assert "newer release" in installation.run("verify", status=1).stderr


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)
