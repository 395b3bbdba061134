"""The `xmlsearch` command with tiny blocks, and with builds that a test can hold up or crash.

A build stops while the file named by HOLD exists, and first leaves `<HOLD>.<process id>`. It kills
its own process if its XML holds the word "poison". A worker's children import this as their main
module, so they behave the same.
"""

import os
import signal
import time
from pathlib import Path

from xmlsearch import cli

cli.configure_process()

from xmlsearch import index, limits  # noqa: E402

limits.BLOCK_BYTES = 20_000
_build_block = index.build_block


def build_block(path, pieces, options):
    if any(b"poison" in piece.xml for piece in pieces):
        os.kill(os.getpid(), signal.SIGKILL)
    if (hold := Path(os.environ.get("HOLD", "/nonexistent"))).exists():
        hold.with_suffix(f".{os.getpid()}").touch()
        while hold.exists():
            time.sleep(0.02)
    _build_block(path, pieces, options)


index.build_block = build_block

if __name__ == "__main__":
    cli.main()
else:
    from xmlsearch.ingest import building

    building.build_block = build_block
