import threading
import time
from concurrent.futures import ThreadPoolExecutor

from xmlsearch.operations import turns


def test_quick_requests_never_overlap(monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 60)
    line, running = turns.Turns(), []

    def request(_):
        with line.taken():
            running.append(None)
            time.sleep(0.001)
            together = len(running)
            running.pop()
        return together

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(request, range(100))) == {1}


def test_slow_requests_do_not_hold_up_the_rest(monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 0.01)
    line, everyone = turns.Turns(), threading.Barrier(4, timeout=30)

    def request(_):
        with line.taken():
            return everyone.wait()

    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(request, range(4))) == [0, 1, 2, 3]
