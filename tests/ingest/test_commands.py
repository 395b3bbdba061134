"""The command line, as a process and in this one."""

import gzip
import io
import os
import re
import resource
import subprocess
import sys
import termios
import time
import zipfile

import pytest
from django.core.management import CommandError, call_command, get_commands

from tests.installation import wait_for
from tests.stored import found, records
from xmlsearch import limits
from xmlsearch.cli import COMMANDS
from xmlsearch.models import Collection

FIG = "<a>fig</a>"


def command(*arguments):
    output = io.StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


def test_standard_error_names_the_refused_files_and_nothing_else(installation):
    files = {"good.xml": FIG, "notes.txt": "", "b\x1b[2Jad.xml": "<a>\n\n&</a>"}
    done = installation.ingest("c", files, "--private", status=1)
    [line] = done.stderr.splitlines()
    assert line.startswith("b\\x1b[2Jad.xml: line 3: ")
    assert done.stdout == "c: 1 added, 1 skipped, 1 refused\n"
    assert installation.ingest("c", {"good.xml": FIG}).stderr == ""
    assert installation.run("list").stdout.startswith("c\tprivate\t1 files")


def test_libraries_that_were_not_compiled_on_installing_add_no_warnings(installation, tmp_path):
    installation.env["PYTHONPYCACHEPREFIX"] = str(tmp_path / "bytecode")
    assert installation.ingest("c", {"good.xml": FIG}).stderr == ""


def test_mistakes_get_a_plain_message(installation):
    def complaint(*arguments):
        return installation.run(*arguments, status=1).stderr

    assert "no such file" in complaint("ingest", "c", "nowhere")
    assert "letters, digits" in complaint("ingest", "../c", ".")
    assert "no collection named “d”" in complaint("reindex", "d")
    latin_1 = "müller".encode("latin-1").decode(errors="surrogateescape")
    assert "is not utf-8 text" in complaint("search", latin_1)
    assert "is not utf-8 text" in complaint("export", "--tag", latin_1)
    installation.env["XMLSEARCH_BUILD_PROCESSES"] = "many"
    assert "XMLSEARCH_BUILD_PROCESSES must be" in complaint("verify")


def test_the_overview_lists_real_commands(installation):
    assert set(COMMANDS) <= set(installation.run("help", "--commands").stdout.split())
    assert "ingest" in installation.run().stdout


def test_the_overview_lists_every_command():
    assert set(COMMANDS) == {name for name, app in get_commands().items() if app == "xmlsearch"}


def test_delete_takes_files_folders_or_with_a_flag_everything(ingest):
    ingest("c", dict.fromkeys(["a.xml", "x/b.xml", "x/c.xml", "xy/d.xml"], FIG))
    for wrong in ([], ["a.xml", "nothing.xml"], ["/"]):
        with pytest.raises(CommandError):
            command("delete", "c", *wrong)
    assert command("delete", "c", "a.xml", "x/") == "c: 3 removed\n"
    assert found("fig") == command("list", "c").split() == ["xy/d.xml"]
    command("delete", "c", "--all")
    assert not Collection.objects.exists()


def test_configure_checks_its_values_and_the_next_search_rebuilds(ingest):
    ingest("c", {"a.xml": "<a><b>fig</b><note>fig</note></a>"})
    with pytest.raises(CommandError, match="language code"):
        command("configure", "c", "--language", "?")
    assert "excluded: note" in command("configure", "c", "--exclude", "note")
    assert command("search", "fig").startswith("1 hit")


def _zip_bomb():
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=6) as archive,
        archive.open("a.xml", "w") as member,
    ):
        for _ in range(limits.ARCHIVE_ALLOWANCE // limits.MB + 1):
            member.write(b" " * limits.MB)
    return buffer.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not cap memory")
def test_input_past_each_limit_is_refused_by_name_within_caps_on_memory_and_time(installation):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    tags = "".join(f"<t{n}/>" for n in range(limits.DISTINCT_PATHS + 1))
    files = {
        "bomb.zip": _zip_bomb(),
        "bomb.xml.gz": gzip.compress(b" " * (limits.ARCHIVE_ALLOWANCE + 1), 6),
        "deep.xml": "<a>" * 100_000 + "</a>" * 100_000,
        "laughs.xml": f'<!DOCTYPE a [<!ENTITY e0 "ha">{laughs}]><a>&e10;</a>',
        "paths.xml": f"<a>{tags}</a>",
        "record.xml": f"<a><b>{'x ' * limits.RECORD_BYTES}</b></a>",
    }

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (800 * limits.MB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    folder = installation.write(files | {"good.xml": FIG})
    done = installation.run("ingest", "c", folder, status=1, preexec_fn=cap)
    causes = dict(line.split(": ", 1) for line in done.stderr.splitlines())
    assert causes.keys() == files.keys()
    assert all("limit" in cause for cause in causes.values()), causes
    assert done.stdout == "c: 1 added, 6 refused\n"


def test_a_terminal_shows_progress(installation):
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    hold = installation.folder / "hold"
    hold.touch()
    folder = installation.write({"a.xml": records(2000)})
    arguments = [sys.executable, "-m", "tests.jobs.small_blocks", "ingest", "c", folder]
    env = installation.env | {"HOLD": str(hold)}
    with subprocess.Popen(arguments, env=env, stdout=subprocess.DEVNULL, stderr=terminal):
        try:
            wait_for(lambda: any(hold.parent.glob("hold.*")))
            time.sleep(0.6)  # Quick work shows no bar.
        finally:
            hold.unlink()
    os.set_blocking(screen, False)
    assert re.search(rb"Ingesting c +\d+%", os.read(screen, 4096))
