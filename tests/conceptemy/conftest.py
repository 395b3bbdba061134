import pytest

from tests.shelf import Shelf


@pytest.fixture
def groups(tmp_path_factory):
    """Searches some files, and gives each group's label with its paths."""

    def search(files, tag="", q=""):
        if isinstance(files, list):
            files = {f"{number}.xml": xml for number, xml in enumerate(files)}
        result = Shelf(tmp_path_factory.mktemp("shelf")).add(files).search(q, tag, suggest=False)
        assert sum(group.count for group in result.groups) == result.total > 0
        return {group.label: sorted(p.path for p in group.paths) for group in result.groups}

    return search
