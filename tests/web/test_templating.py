import gc
import weakref

import pytest

from xmlsearch.web.templating import environment, last_steps


class Body:
    text = "fig"


def test_a_page_with_macros_lets_go_of_its_values_without_the_collector():
    page = environment().from_string("{% macro m() %}{{ body.text }}{% endmacro %}{{ m() }}")
    body = Body()
    watched = weakref.ref(body)
    gc.disable()
    try:
        assert page.render(body=body) == "fig"
        del body
        assert watched() is None
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("path", "shown"),
    [("a", "a"), ("a/b/c/@d", "a › b › c › @d"), ("a/b/c/d/e", "… › b › c › d › e")],
)
def test_a_hit_shows_its_last_four_steps(path, shown):
    assert last_steps(path) == shown
