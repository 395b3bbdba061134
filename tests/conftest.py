"""Fixtures for everyone: a data folder in this process, and real processes beside it."""

import itertools

import pytest

from tests import servers
from tests.installation import Installation, write_files


@pytest.fixture(scope="session", autouse=True)
def _test_settings(tmp_path_factory):
    """No test may touch the data folder or the broker of whoever runs it."""
    from django.conf import settings

    settings.DATA_FOLDER = tmp_path_factory.mktemp("unused-data")
    settings.SECRET_KEY = "only for tests"
    settings.REDIS_URL = ""
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def data_folder(db, settings, tmp_path):
    """An empty data folder and database, for code that runs in this process."""
    from xmlsearch.storage.preparation import prepare

    settings.DATA_FOLDER = tmp_path / "data"
    prepare()
    return settings.DATA_FOLDER


@pytest.fixture
def ingest(data_folder, tmp_path):
    """`ingest(name, {file name: text or bytes}, **collection settings)` gives the Collection.

    Its `.report` is the ingest's. `prune` and `into` are passed on to the ingest.
    """
    from xmlsearch.ingest.ingesting import ingest_paths
    from xmlsearch.models import Collection

    folders = (tmp_path / f"input{number}" for number in itertools.count())

    def ingest(name, files, *, prune=False, into="", **fields):
        Collection.objects.update_or_create(name=name, defaults=fields)
        report = ingest_paths(name, [write_files(next(folders), files)], prune=prune, into=into)
        collection = Collection.objects.get(name=name)
        collection.report = report
        return collection

    return ingest


@pytest.fixture
def run_jobs(data_folder):
    """`run_jobs(*kinds)` does the waiting jobs, of those kinds or of all, in this process."""
    from xmlsearch.jobs.runner import run_job
    from xmlsearch.models import Job

    def run_jobs(*kinds):
        waiting = Job.objects.filter(state=Job.State.WAITING, kind__in=kinds or Job.Kind.values)
        while job := waiting.order_by("pk").first():
            run_job(job.pk)

    return run_jobs


@pytest.fixture
def installation(tmp_path):
    """Runs commands and servers as processes, and ends them all afterwards."""
    with Installation(tmp_path / "installation") as installation:
        yield installation


@pytest.fixture
def redis():
    server = servers.Redis()
    server.start()
    yield server
    server.kill()


@pytest.fixture(scope="session")
def create_postgres_database():
    with servers.postgres() as create:
        yield create
