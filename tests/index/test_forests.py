import tracemalloc

from tests.shelf import Shelf
from xmlsearch import limits


def test_memory_grows_with_the_spanning_containers_and_not_with_their_square(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 1000)
    group = "<g>" + f"<e>oak {'x' * 300}</e>" * 6 + "</g>"
    shelf = Shelf(tmp_path, record_tag="e").add(f"<r>{group * 2000}</r>")
    assert sum(len(part.block.spanning) for part in shelf.snapshot.parts) > 4000
    assert shelf.search("oak", "g").total == 2000
    tracemalloc.start()
    try:
        assert shelf.search("", "g").total == 2000
        assert tracemalloc.get_traced_memory()[1] < 6 * limits.MB
    finally:
        tracemalloc.stop()
