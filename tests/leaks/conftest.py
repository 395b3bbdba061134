from datetime import timedelta

import pytest


@pytest.fixture(autouse=True)
def _neighborhoods_built_at_once(monkeypatch):
    monkeypatch.setattr("xmlsearch.neighborhoods.building.QUIET", timedelta(0))
