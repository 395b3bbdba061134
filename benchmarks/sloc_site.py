"""A scratch data folder for the sLoc benchmarks, driven through the command line."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: int


@contextmanager
def scratch_site() -> Iterator[Path]:
    """Yields a folder for other scratch files. Once in a process: Django reads settings once."""
    with TemporaryDirectory() as folder:
        os.environ["XMLSEARCH_DATA"] = str(Path(folder, "data"))
        os.environ["DJANGO_SETTINGS_MODULE"] = "xmlsearch.settings"
        for outside in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(outside, None)
        run("list")
        import django

        django.setup()
        yield Path(folder)


def run(*arguments: object) -> Cost:
    """Runs a command. An ingest may refuse some files."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "xmlsearch", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode and arguments[0] != "ingest":
        raise subprocess.CalledProcessError(process.returncode, command)
    megabytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes)
