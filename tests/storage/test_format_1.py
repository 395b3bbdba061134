"""A data folder as the first release wrote it, which every later release must open.

Never write format_1.tar.gz again once that release is out: add a fixture beside it instead.
It was made by `python -m tests.storage.test_format_1`.
"""

import tarfile
import tempfile
from pathlib import Path

import pytest

from tests.installation import PASSWORD, Installation

FIXTURE = Path(__file__).with_name("format_1.tar.gz")
LETTERS = {
    "1920/a.xml": '<!DOCTYPE l SYSTEM "house.dtd"><l><p>&firm; baut Häuser</p><note>yew</note></l>',
    "house.dtd": '<!ENTITY firm "Harbour Press">',
    "wide.xml": "<l><p>fig</p></l>".encode("utf-16"),
    "deleted.xml": "<l><p>oak</p></l>",
}
STORED = f"""
from django.contrib.auth.models import User
from tests.stored import originals
from xmlsearch.models import Collection
assert User.objects.get(username="ann").check_password({PASSWORD!r})
assert Collection.objects.get(name="diary", private=True).users.get().username == "ann"
print(ascii(sorted(originals(Collection.objects.get(name="letters")).items())))
"""


def unpack(installation):
    with tarfile.open(FIXTURE) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            path = installation.data / member.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())


@pytest.mark.parametrize("command", ["verify", "neighborhood", "compact"])
def test_commands_work_on_a_folder_of_format_1_with_no_worker(installation, command):
    unpack(installation)
    installation.run(command)
    assert installation.run("search", "fig").stdout.startswith("1 hit")
    assert "DAMAGED" not in installation.run("verify").stdout


def test_a_data_folder_of_format_1_opens_whole(installation):
    unpack(installation)
    kept = [("1920/a.xml", LETTERS["1920/a.xml"].encode()), ("wide.xml", LETTERS["wide.xml"])]
    assert installation.python(STORED) == ascii(kept)

    site = installation.serve()
    site.wait_for_jobs()  # the waiting upload, and the rebuild if the index format has changed
    totals = {'"harbour press"': 1, "haus": 1, "fig": 1, "pear": 1, "yew": 0, "oak": 0, "elm": 0}
    assert {q: site.search(q)["total"] for q in totals} == totals
    assert site.health()["failed"] == 0
    installation.run("verify")
    installation.run("reindex")
    assert {q: site.search(q)["total"] for q in totals} == totals


def write_fixture(installation):
    installation.run("configure", "letters", "--language", "de", "--exclude", "note")
    installation.ingest("letters", LETTERS)
    installation.run("delete", "letters", "deleted.xml")
    installation.ingest("diary", {"d.xml": "<d>elm</d>"}, "--private")
    installation.create_admin("ann")
    installation.python(
        "from xmlsearch.models import Collection; Collection.objects.get(name='diary').users.add(1)"
    )
    installation.run("neighborhood")
    installation.upload("letters", {"waiting.xml": "<l><p>pear</p></l>"})
    with tarfile.open(FIXTURE, "x:gz") as archive:
        for path in sorted(installation.data.iterdir()):
            archive.add(path, path.name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Installation(Path(scratch)) as installation:
        write_fixture(installation)
