"""The `xmlsearch` command with tiny blocks, and with builds that a test can hold up or crash.

A block waits while the file named by HOLD exists, and first leaves `<HOLD>.<process id>`. So does a
neighborhood's leaf, by HOLD_LEAVES. A block kills its process if its XML holds the word "poison".
A worker's children import this as their main module, so they behave the same.
"""

import os
import signal
import time
from pathlib import Path

from xmlsearch import cli

cli.configure_process()

from sloc import hierarchy  # noqa: E402
from xmlsearch import index, limits  # noqa: E402

limits.BLOCK_BYTES = 20_000
_build_block, _build_leaf = index.build_block, hierarchy.build_leaf


def wait_while_held(variable):
    if variable in os.environ and (hold := Path(os.environ[variable])).exists():
        hold.with_suffix(f".{os.getpid()}").touch()
        while hold.exists():
            time.sleep(0.02)


def build_block(path, pieces, options):
    if any(b"poison" in piece.xml for piece in pieces):
        os.kill(os.getpid(), signal.SIGKILL)
    wait_while_held("HOLD")
    _build_block(path, pieces, options)


def build_leaf(*arguments):
    wait_while_held("HOLD_LEAVES")
    return _build_leaf(*arguments)


index.build_block, hierarchy.build_leaf = build_block, build_leaf

if __name__ == "__main__":
    cli.main()
else:  # The server that forked this process had imported these already.
    from xmlsearch.ingest import building
    from xmlsearch.neighborhoods import planning

    building.build_block, planning.LEAF_BYTES = build_block, limits.BLOCK_BYTES
