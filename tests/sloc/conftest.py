import pytest

from tests.sloc.library import Library
from tests.sloc.texts import notes


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path, record_tag="note")


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return Library(tmp_path_factory.mktemp("planted"), record_tag="note").add(notes()).build()
