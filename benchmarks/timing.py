"""Clocks and memory gauges that the benchmarks share."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

ROUNDS = 7


class Run(NamedTuple):
    seconds: float
    peak_mb: float  # of the largest process


def run(*command: object, data: Path | None = None) -> Run:
    """Times a whole process. Exit code 1 is allowed, since real sets hold a broken file or two."""
    environment = os.environ | ({"XMLSEARCH_DATA": str(data)} if data else {})
    # A small go-between starts it: a child's peak counts what its parent held at the fork.
    timed = ["/usr/bin/time", "--format=%M", *map(str, command)]
    started = time.perf_counter()
    done = subprocess.run(timed, env=environment, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - started
    if done.returncode > 1 or "Traceback" in done.stderr:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    return Run(seconds, int(done.stderr.split()[-1]) / 1024)


def milliseconds[Item](work: Callable[[Item], object], items: Sequence[Item]) -> list[float]:
    """Each item's median. Rounds go through all the items, so none runs twice in a row."""
    times: list[list[float]] = [[] for _ in items]
    for _ in range(ROUNDS):
        for item, taken in zip(items, times, strict=True):
            started = time.perf_counter()
            work(item)
            taken.append((time.perf_counter() - started) * 1000)
    return list(map(statistics.median, times))


def p95(times: Sequence[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def report(label: str, figures: str) -> None:
    print(f"{label:42} {figures}", flush=True)
