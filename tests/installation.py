"""Drives real xmlsearch processes over a scratch data folder."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

ROOT = Path(__file__).parent.parent
PASSWORD = "correct-horse-battery"
_UPLOAD = """
from pathlib import Path
from tests.stored import upload
from xmlsearch.models import Collection
collection, _ = Collection.objects.get_or_create(name={name!r})
print(upload(collection, {{p.name: p.read_bytes() for p in Path({folder!r}).iterdir()}}).pk)
"""


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def wait_for(condition, seconds=60):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def missing(what):
    """Skip the test, except in CI, which installs everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not available")


def program(name):
    """The path of a program that the test cannot do without."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    return shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *debian])) or missing(name)


class Installation:
    def __init__(self, folder, **env):
        self.folder = folder
        self.data = folder / "data"
        folder.mkdir(parents=True, exist_ok=True)
        outside = ("XMLSEARCH_", "DATABASE_", "REDIS_", "DJANGO_", "PYTHONDONTWRITEBYTECODE")
        self.env = {name: v for name, v in os.environ.items() if not name.startswith(outside)}
        self.env |= {"XMLSEARCH_DATA": str(self.data), "PYTHONPATH": str(ROOT)}
        self.env |= {"XMLSEARCH_WEB_PROCESSES": "1", "XMLSEARCH_BUILD_PROCESSES": "2", **env}
        self._started = []
        self._inputs = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def run(self, *arguments, status=0, module="xmlsearch", **options):
        """Run a command to its end. `status=None` accepts any exit status."""
        done = subprocess.run(
            [sys.executable, "-m", module, *map(str, arguments)],
            **{"env": self.env, "cwd": self.folder, "stdin": subprocess.DEVNULL, **options},
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert status in (None, done.returncode), done.stderr + done.stdout
        return done

    def python(self, code):
        """Run code with Django set up, and return what it prints."""
        return self.run("shell", "--no-imports", "-c", code).stdout.strip()

    def start(self, *arguments, module="xmlsearch", **env):
        """Start a command in a process group of its own. Its output goes to `.log`."""
        log = self.folder / f"{len(self._started)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", module, *map(str, arguments)],
                env=self.env | env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        process.log = log
        self._started.append(process)
        return process

    def write(self, files):
        self._inputs += 1
        return write_files(self.folder / f"input{self._inputs}", files)

    def ingest(self, name, files, *options, status=0):
        return self.run("ingest", name, self.write(files), *options, status=status)

    def upload(self, name, files):
        """Stage files as the admin does, for a worker to ingest. Returns the job's id."""
        return int(self.python(_UPLOAD.format(name=name, folder=str(self.write(files)))))

    def job(self, job_id):
        values = f"Job.objects.values('state', 'attempts', 'error', 'report').get(pk={job_id})"
        code = f"import json; from xmlsearch.models import Job; print(json.dumps({values}))"
        return json.loads(self.python(code))

    def search(self, q, *options):
        return json.loads(self.run("search", q, "--json", *options).stdout)

    def create_admin(self, name="admin"):
        """A superuser whose password is PASSWORD."""
        env = self.env | {"DJANGO_SUPERUSER_PASSWORD": PASSWORD}
        self.run("createsuperuser", "--noinput", f"--username={name}", "--email=", env=env)

    def serve(self, *arguments, **options):
        port = free_port()
        site = Site(self.start("serve", "--port", port, *arguments, **options), port)
        wait_for(lambda: site.process.poll() is not None or is_listening(port))
        assert site.process.poll() is None, site.log
        site.get("/health")
        return site


class Site:
    def __init__(self, process, port):
        self.process = process
        self.url = f"http://127.0.0.1:{port}"

    @property
    def log(self):
        return self.process.log.read_text()

    def request(self, path, data=None, headers=None, method=None):
        """The response, whatever its status."""
        request = Request(self.url + path, data, headers or {}, method=method)
        try:
            return build_opener(ProxyHandler({})).open(request, timeout=60)
        except HTTPError as response:
            return response

    def get(self, path, **parameters):
        with self.request(f"{path}?{urlencode(parameters, doseq=True)}") as response:
            body = response.read().decode()
            assert response.status == 200, body + self.log
            return body

    def search(self, q="", **parameters):
        return json.loads(self.get("/api/search", q=q, **parameters))

    def health(self):
        return json.loads(self.get("/health"))

    def wait_for_jobs(self):
        wait_for(lambda: not ((health := self.health())["waiting"] or health["running"]))


def is_running(process):
    """Of a psutil process. One that nobody has reaped yet has ended all the same."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
