"""Searches from many clients while files are uploaded, replaced and deleted.

    python benchmarks/load.py FOLDER [--clients 16] [--seconds 120]

Starts `xmlsearch serve` on loopback over a scratch data folder. The changing files go into the same
collection as FOLDER but share no word with it, so every total is known. Exits with 1 on any error
or wrong total.
"""

import argparse
import http.client
import io
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import psutil

RECORDS, PARTS = 1_000, 3
MAKE_TOKEN = """
from django.contrib.auth.models import User
from xmlsearch.tokens.models import Token
print(Token(name="load", user=User.objects.create_superuser("load")).issue())
"""


class Client:
    def __init__(self, port, token=""):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}

    def send(self, path, method="GET", body=None):
        try:
            self._connection.request(method, path, body, self._headers)
            response = self._connection.getresponse()
            content = response.read()
        except OSError, http.client.HTTPException:
            self._connection.close()
            raise
        if response.status >= 300:
            raise OSError(f"HTTP {response.status} for {path}")
        return content

    def total(self, q):
        return json.loads(self.send(f"/api/search?{urlencode({'q': q})}"))["total"]

    def upload(self, files):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as zipped:
            for name, word in files.items():
                zipped.writestr(name, f"<zzlist>{f'<zzentry>{word}</zzentry>' * RECORDS}</zzlist>")
        job = json.loads(self.send("/api/collections/load/files/x.zip", "PUT", archive.getvalue()))
        while job["state"] != "done":
            if job["state"] == "failed":
                raise OSError(job["error"])
            time.sleep(0.05)
            job = json.loads(self.send(job["url"]))

    def wait_for_jobs(self):
        while (health := json.loads(self.send("/health")))["waiting"] or health["running"]:
            time.sleep(0.2)
        return health


class Run:
    def __init__(self, port, token, words):
        self.port, self.writer = port, Client(port, token)
        self.stop = threading.Event()
        self.faults, self.seconds, self.changes = Counter(), [], 0
        self.replace_parts("zzeven")
        self.writer.wait_for_jobs()
        self.allowed = {word: {self.writer.total(word)} for word in words}
        self.changing = {
            "zzeven OR zzodd": {PARTS * RECORDS},
            "zzeven": {0, PARTS * RECORDS},
            "zzextra": {0, RECORDS},
        }
        self.allowed |= self.changing

    def replace_parts(self, word):
        self.writer.upload({f"zz/{part}.xml": word for part in range(PARTS)})

    def read(self, seed):
        client, chance, queries = Client(self.port), random.Random(seed), list(self.allowed)
        while not self.stop.is_set():
            q = chance.choice(list(self.changing) if chance.random() < 0.25 else queries)
            began = time.perf_counter()
            try:
                if chance.random() < 0.2:
                    client.send(f"/?{urlencode({'q': q})}")
                elif (total := client.total(q)) not in self.allowed[q]:
                    self.faults[f"wrong total: {total} for {q}"] += 1
            except (OSError, http.client.HTTPException) as error:
                self.faults[f"error: {error!r}"] += 1
            self.seconds.append(time.perf_counter() - began)

    def write(self):
        while not self.stop.is_set():
            for word in ("zzodd", "zzeven"):
                self.replace_parts(word)
                self.expect(word, PARTS * RECORDS)
            self.writer.upload({"zz/extra.xml": "zzextra"})
            self.expect("zzextra", RECORDS)
            self.writer.send("/api/collections/load/files/zz/extra.xml", "DELETE")
            self.expect("zzextra", 0)

    def expect(self, q, total):
        self.changes += 1
        if self.writer.total(q) != total:
            self.faults[f"wrong total: a finished change to {q} was not seen"] += 1


def draw_words(folder, count=300):
    """Drawn by occurrence, so common words come as often as they do in the text."""
    chance, words = random.Random(1), []
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    for path in chance.sample(files, min(len(files), 100)):
        with path.open(errors="ignore") as file:
            words += re.findall(r"\b[a-z]{3,}\b", re.sub(r"<[^>]*>", " ", file.read(50_000)))
    return sorted(set(chance.sample(words, min(len(words), count))))


def web_memory(server, port):
    """Megabytes of the largest web process, beyond mapped files."""
    sizes = []
    for process in psutil.Process(server.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if any(socket.laddr.port == port for socket in process.net_connections()):
                memory = process.memory_info()
                sizes.append((memory.rss - memory.shared) / 2**20)
    return max(sizes)


def measure(server, token, arguments):
    line = next(line for line in server.stdout if line.startswith("Search at"))
    port = int(re.search(r":(\d+)/", line)[1])
    run, memory = Run(port, token, draw_words(arguments.folder)), []
    with ThreadPoolExecutor(arguments.clients + 1) as threads:
        tasks = [threads.submit(run.read, seed) for seed in range(arguments.clients)]
        tasks.append(threads.submit(run.write))
        try:
            for _ in range(12):
                time.sleep(arguments.seconds / 12)
                memory.append(web_memory(server, port))
        finally:
            run.stop.set()
    for task in tasks:
        task.result()
    if failed := run.writer.wait_for_jobs()["failed"]:
        run.faults["error: failed jobs"] = failed
    cuts = statistics.quantiles(run.seconds, n=100)
    print(f"{len(run.seconds):,} requests, {len(run.seconds) / arguments.seconds:,.0f} a second")
    print(
        f"median {cuts[49] * 1e3:.0f} ms, p95 {cuts[94] * 1e3:.0f} ms, p99 {cuts[98] * 1e3:.0f} ms"
    )
    print(f"{run.changes} uploads and deletes")
    print(f"largest web process over time, MB: {' '.join(f'{size:.0f}' for size in memory)}")
    print(f"{run.faults.total()} errors and wrong totals")
    for fault, count in run.faults.most_common(10):
        print(f"  {count} x {fault}")
    return bool(run.faults)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=120)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        outside = ("XMLSEARCH_", "DATABASE_", "REDIS_")
        env = {name: value for name, value in os.environ.items() if not name.startswith(outside)}
        env |= {"XMLSEARCH_DATA": f"{scratch}/data", "XMLSEARCH_LOG_LEVEL": "warning"}
        options = {"env": env, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-m", "xmlsearch"]
        subprocess.run([*command, "ingest", "load", arguments.folder], **options)
        made = subprocess.run([*command, "shell", "--no-imports", "-c", MAKE_TOKEN], **options)
        with subprocess.Popen([*command, "serve", "--port", "0"], **options) as server:
            try:
                return measure(server, made.stdout.strip(), arguments)
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(main())
