from datetime import timedelta

import pytest

from xmlsearch.neighborhoods import building, planning


@pytest.fixture(autouse=True)
def _no_quiet_period(monkeypatch):
    monkeypatch.setattr(building, "QUIET", timedelta(0))


@pytest.fixture
def leaf_per_file(monkeypatch):
    monkeypatch.setattr(planning, "LEAF_BYTES", 1)
    monkeypatch.setattr(planning, "SMALL_LEAF_BYTES", 0)


@pytest.fixture
def suggested(client):
    def suggested(q, **more):
        found = client.get("/api/search", {"q": q, "tag": "p", **more}).json()
        return {suggestion["text"] for suggestion in found["suggestions"]}

    return suggested
