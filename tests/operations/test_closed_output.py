import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("command", "status"), [("list trees", 141), ("search fig", 141), ("export fig", 0)]
)
def test_a_command_that_nobody_reads_ends_quietly(installation, command, status):
    installation.ingest("trees", {"a.xml": "<p>fig</p>"})
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [sys.executable, "-m", "xmlsearch", *command.split()],
        env=installation.env,
        stdout=writing,
        stderr=subprocess.PIPE,
        check=False,
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (status, b"")
