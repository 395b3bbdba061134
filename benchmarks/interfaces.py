"""Times a running `xmlsearch serve` over HTTP on loopback, and the command line."""

import http.client
import json
import os
import random
import statistics
import subprocess
import time
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import psutil
from timing import megabytes, milliseconds, p95, report, run
from workload import Query, xml_files

from xmlsearch.index import Snapshot


def open_data(data: Path) -> Snapshot:
    """Sets up Django in this process, on that data folder."""
    os.environ |= {"XMLSEARCH_DATA": str(data), "DJANGO_SETTINGS_MODULE": "xmlsearch.settings"}
    import django

    django.setup()
    from xmlsearch.catalog import unrestricted_snapshot

    return unrestricted_snapshot()


class Site:
    def __init__(self, port: int, process: psutil.Process) -> None:
        from django.contrib.auth.models import User

        from xmlsearch.tokens.models import Token

        self.process = process
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)
        token = Token(name="benchmark", user=User.objects.create_superuser("benchmark")).issue()
        self._authorized = {"Authorization": f"Bearer {token}"}

    def get(self, url: str) -> bytes:
        return self.ask("GET", url, headers={})

    def ask(self, method: str, url: str, body: Any = None, headers: Any = None) -> bytes:
        headers = self._authorized if headers is None else headers
        self._connection.request(method, url.partition("#")[0], body, headers)
        response = self._connection.getresponse()
        content = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{url} answered {response.status}: {content[:300]!r}")
        return content

    def upload(self, collection: str, name: str, content: bytes, word: str) -> tuple[float, float]:
        """Seconds until the request returns, and until a search for the word is answered."""
        started = time.perf_counter()
        job = json.loads(self.ask("PUT", f"/api/collections/{collection}/files/{name}", content))
        returned = time.perf_counter() - started
        while (state := json.loads(self.ask("GET", job["url"]))["state"]) != "done":
            if state == "failed":
                raise RuntimeError(f"the upload of {name} failed")
            time.sleep(0.02)
        self.get(f"/api/search?{urlencode({'collection': collection, 'q': word})}")
        return returned, time.perf_counter() - started

    def settle(self) -> None:
        while (health := json.loads(self.get("/health")))["waiting"] or health["running"]:
            time.sleep(0.2)

    def private_megabytes(self) -> float:
        """Of the largest process, less the files that it has mapped."""
        sizes = [child.memory_info() for child in self.process.children(recursive=True)]
        return max(size.rss - size.shared for size in sizes) / 2**20


@contextmanager
def serving() -> Iterator[Site]:
    command = ["xmlsearch", "serve", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            port = int(server.stdout.readline().strip("/\n").rpartition(":")[2])
            yield Site(port, psutil.Process(server.pid))
        finally:
            server.terminate()


def measure(data: Path, source: Path, queries: Sequence[Query], basex: Sequence[float]) -> None:
    cold = [run("xmlsearch", "search", q.typed, "--tag", q.tag, data=data) for q in queries[::9]]
    report("xmlsearch search, cold", f"median {statistics.median(r.seconds for r in cold):.2f} s")
    with serving() as site:
        site.settle()
        _measure_reading(site, queries, basex)
        _measure_export(site, queries)
        report("Web process, beyond mapped files", f"{site.private_megabytes():.0f} MB")
        _measure_changes(site, source, queries[len(queries) // 10].words[0])
    report("xmlsearch reindex", f"{run('xmlsearch', 'reindex', 'all', data=data).seconds:.1f} s")
    report("xmlsearch verify", f"{run('xmlsearch', 'verify', data=data).seconds:.1f} s")
    report(
        "xmlsearch delete, everything",
        f"{run('xmlsearch', 'delete', 'all', '--all', data=data).seconds:.1f} s",
    )


def _spread(times: Sequence[float]) -> str:
    return f"median {statistics.median(times):.1f} ms, p95 {p95(times):.1f} ms"


def _measure_reading(site: Site, queries: Sequence[Query], basex: Sequence[float]) -> None:
    asked = [urlencode({"q": query.typed, "tag": query.tag}) for query in queries]
    whole = milliseconds(site.get, [f"/api/search?{each}" for each in asked])
    ratio = statistics.geometric_mean(basex) / statistics.geometric_mean(whole)
    report("/api/search", f"{_spread(whole)}; {ratio:.2f}x BaseX's count ({_spread(basex)})")
    results = [json.loads(site.get(f"/api/search?{each}")) for each in asked]
    typed = [{"q": query.words[0][:3], "tag": query.tag} for query in queries]
    pages = {
        "/api/search, without suggestions": [f"/api/search?{each}&suggest=0" for each in asked],
        "Results page": [f"/?{each}" for each in asked],
        "Completing a word": [f"/api/words?{urlencode(each)}" for each in typed],
        "Completing a tag": [f"/api/tags?prefix={q.tag[:2]}" for q in queries if q.tag],
        "Opening a hit": [r["groups"][0]["hits"][0]["url"] for r in results if r["total"]],
        "Home, structure and topics pages": [
            "/",
            "/structure?collection=all",
            "/topics?collection=all",
        ],
    }
    for label, urls in pages.items():
        report(label, _spread(milliseconds(site.get, urls)))


def _measure_export(site: Site, queries: Sequence[Query]) -> None:
    totals = {
        tag: json.loads(site.get(f"/api/search?tag={tag}&per_group=0"))["total"]
        for tag in {query.tag for query in queries if query.tag}
    }
    tag = max(totals, key=totals.__getitem__)
    rates = []
    for ending in "csv", "jsonl", "xml":
        started = time.perf_counter()
        site.get(f"/export.{ending}?tag={tag}")
        rates.append(f"{ending} {totals[tag] / (time.perf_counter() - started):,.0f}")
    report(f"Export of {totals[tag]:,} hits, a second", ", ".join(rates))


def _measure_changes(site: Site, source: Path, word: str) -> None:
    files = [file for file in xml_files(source) if file.stat().st_size < 500_000]
    added, deleted = [], []
    for number, file in enumerate(random.Random(0).sample(files, min(5, len(files)))):
        added.append(site.upload("all", f"added-{number}.xml", file.read_bytes(), word)[1])
        site.settle()
    for number in range(len(added)):
        started = time.perf_counter()
        site.ask("DELETE", f"/api/collections/all/files/added-{number}.xml")
        deleted.append(time.perf_counter() - started)
    site.settle()
    report("Adding one file, until searchable", f"median {statistics.median(added):.2f} s")
    report("Deleting one file", f"median {statistics.median(deleted):.3f} s")
    archive = source.with_name("upload.zip")
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for file in (source / "0").rglob("*"):
            packed.write(file, file.relative_to(source))
    returned, done = site.upload("uploaded", archive.name, archive.read_bytes(), word)
    report(
        f"Uploading {megabytes(source / '0'):.0f} MB, zipped",
        f"returns in {returned:.2f} s, searchable in {done:.1f} s",
    )
