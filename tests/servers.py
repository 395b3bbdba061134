"""Throwaway Redis and PostgreSQL servers on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager

from tests.installation import free_port, is_listening, program, wait_for


class Redis:
    def __init__(self):
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self._process = subprocess.Popen(
            [program("redis-server"), *options], stdout=subprocess.DEVNULL
        )
        wait_for(lambda: is_listening(self._port))

    def kill(self):
        """Whatever it held is lost."""
        self._process.kill()
        self._process.wait()


@contextmanager
def postgres():
    """Yields a function that creates a database and returns its URL."""
    import psycopg

    initdb, server = program("initdb"), program("postgres")
    folder, port = tempfile.mkdtemp(prefix="xmlsearch-postgres-"), free_port()
    options = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    if os.geteuid() == 0:  # PostgreSQL will not run as root.
        shutil.chown(folder, "nobody")
        options["user"] = "nobody"
    subprocess.run(
        [initdb, "-D", folder, "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync"],
        check=True,
        **options,
    )
    process = subprocess.Popen(
        [server, "-D", folder, "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"], **options
    )
    address = f"postgresql://test@127.0.0.1:{port}"

    def connect():
        try:
            return psycopg.connect(f"{address}/postgres", autocommit=True)
        except psycopg.OperationalError:
            return None

    def create_database():
        name = f"test_{os.urandom(4).hex()}"
        with wait_for(connect) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{address}/{name}"

    try:
        yield create_database
    finally:
        process.send_signal(signal.SIGQUIT)
        process.wait()
        shutil.rmtree(folder)
