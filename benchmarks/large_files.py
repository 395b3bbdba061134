"""Ingests one file of 100 MB, one of 1 GB, and 100,000 tiny ones, made from a seed.

python benchmarks/large_files.py
"""

import itertools
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import report, run


def records(seed: int = 0) -> Iterator[str]:
    """Bibliography entries whose words follow Zipf's law, each with a key of its own."""
    rng = random.Random(seed)
    words = ["".join(rng.choices("etaoinshrdlucmfü", k=rng.randint(3, 10))) for _ in range(300_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in itertools.count():
        chosen = rng.choices(words, cum_weights=weights, k=20)
        authors = "".join(f"<author>{chosen[n]} {chosen[n + 1]}</author>\n" for n in (0, 2, 4))
        yield (
            f'<article key="journals/{chosen[6]}/{number}" date="2020-01-{number % 28 + 1:02}">\n'
            f"{authors}<title>{' '.join(chosen[7:18])}.</title>\n"
            f"<year>{1950 + number % 75}</year>\n"
            f"<journal>{chosen[18]} {chosen[19]}</journal>\n<link>https://example.org/{number}</link>\n"
            "</article>\n"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch, seconds = Path(folder), []
        for megabytes in 100, 1000:
            path, entries = scratch / "list.xml", records()
            with path.open("wb") as file:
                file.write(b"<list>\n")
                while file.tell() < megabytes * 10**6:
                    file.write("".join(itertools.islice(entries, 1000)).encode())
                file.write(b"</list>")
            done = run("xmlsearch", "ingest", "list", path, data=scratch / f"data{megabytes}")
            seconds.append(done.seconds)
            report(
                f"One file of {megabytes:,} MB",
                f"{done.seconds:.1f} s, {done.peak_mb:.0f} MB a process",
            )
        report("The larger over the smaller", f"{seconds[1] / seconds[0]:.1f} times")
        for number, entry in enumerate(itertools.islice(records(), 100_000)):
            path = scratch / "tiny" / str(number // 1000) / f"{number}.xml"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(entry, encoding="utf-8")
        for label in "100,000 tiny files", "The same again, unchanged":
            done = run("xmlsearch", "ingest", "tiny", scratch / "tiny", data=scratch / "data")
            report(label, f"{done.seconds:.1f} s, {done.peak_mb:.0f} MB a process")


if __name__ == "__main__":
    main()
