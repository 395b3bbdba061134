"""Runs a command once for each step that it takes, and makes that step go wrong.

    python -m tests.storage.sweep kill|full|trace COMMAND...

A step is a write to the data folder, a sync, or a commit. Each run starts from the data folder as
it was found, in a forked process. Prints, as JSON, what was true after each run.
"""

import errno
import io
import json
import os
import shutil
import signal
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout

import django
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.backends.signals import connection_created

from xmlsearch import limits
from xmlsearch.cli import configure_process


def forked(function, *arguments):
    """The function's result, or None if its process was killed."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.setpgid(0, 0)
            os.write(writing, json.dumps(function(*arguments)).encode())
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        result = pipe.read()
    _, status = os.waitpid(child, 0)
    assert result or os.WTERMSIG(status) == signal.SIGKILL
    return json.loads(result) if result else None


def watch_steps(on_step):
    owner, folder, fsync, opened = os.getpid(), str(settings.DATA_FOLDER), os.fsync, {}

    def step(kind, path=""):
        if os.getpid() == owner:
            on_step(kind, str(path).removeprefix(folder + "/"))

    def audit(event, arguments):
        if event in ("open", "os.rename", "os.remove", "os.mkdir"):
            path = str(arguments[0])
            if not path.startswith(folder) or "/locks/" in path:
                return
            if event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR):
                step(event.removeprefix("os."), path)
            opened["last"] = path

    def synced(descriptor):
        step("sync", opened["last"])
        fsync(descriptor)

    def traced(sql):
        is_write = sql.startswith(("INSERT", "UPDATE", "DELETE"))
        if sql == "COMMIT" or (is_write and not connection.connection.in_transaction):
            step("commit")

    sys.addaudithook(audit)
    os.fsync = synced
    connection_created.connect(
        lambda connection, **_: connection.connection.set_trace_callback(traced), weak=False
    )


def run(command):
    """The complaint, or an empty string."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        try:
            if command[0] == "python":
                exec(command[1])
            else:
                call_command(*command)
        except CommandError as error:
            return str(error)
    return ""


def run_with_fault(command, fault, at):
    steps = []

    def on_step(kind, path):
        if fault == "full" and kind in ("commit", "remove"):
            return
        steps.append(f"{kind} {path}".strip())
        if len(steps) == at and fault == "kill":
            os.killpg(0, signal.SIGKILL)
        if len(steps) == at:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    watch_steps(on_step)
    return {"complaint": run(command), "steps": steps}


def answers():
    from tests.stored import answer, originals
    from xmlsearch.models import Collection

    result = answer("fig OR yew")
    return {
        "hits": sorted(f"{hit.document} {hit.snippet}" for hit in result.hits),
        "suggestions": [suggestion.text for suggestion in answer("fig").suggestions],
        "notices": result.notices,
        "originals": {
            collection.name: {name: len(xml) for name, xml in originals(collection).items()}
            for collection in Collection.objects.all()
        },
    }


def aftermath(command):
    """What the next start finds and leaves, and what the command gives if it is still needed."""
    from tests.stored import files_on_disk
    from xmlsearch.jobs.housekeeping import keep_house
    from xmlsearch.storage.preparation import prepare
    from xmlsearch.storage.sweeper import files_in_use

    prepare()
    found = {"answers": answers(), "damage": run(["verify"])}
    settings.GRACE_SECONDS = 0
    keep_house(is_first=True)
    work = [path.name for path in (settings.DATA_FOLDER / "work").iterdir()]
    found["litter"] = [*(files_on_disk() - files_in_use()), *work]
    run(command)
    return found | {"again": answers()}


def main(fault, *command):
    configure_process()
    settings.INSTALLED_APPS = settings.CORE_APPS
    django.setup()
    import tests.stored  # noqa: F401  (once, for every fork)
    import xmlsearch.neighborhoods.building  # noqa: F401

    limits.BLOCK_BYTES = 3000  # so that a small input makes several blocks, in a pool
    data = settings.DATA_FOLDER
    template = data.with_name("template")
    if data.exists():
        shutil.copytree(data, template)
    if fault == "trace":
        return forked(run_with_fault, command, fault, 0)
    runs = [{"complaint": "", **forked(aftermath, ["list"])}]
    at = 0
    while True:
        at += 1
        shutil.rmtree(data)
        if template.exists():
            shutil.copytree(template, data)
        ending = forked(run_with_fault, command, fault, at)
        runs.append({"complaint": ending and ending["complaint"], **forked(aftermath, command)})
        if ending and len(ending["steps"]) < at:
            return runs


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
