import pytest

from tests.browser.checks import PHONE, assert_accessible, assert_fits
from tests.sloc.texts import notes


@pytest.mark.parametrize(
    "options", [{}, {"viewport": PHONE, "color_scheme": "dark"}], ids=["desk", "phone"]
)
def test_a_worker_builds_topics_that_lead_to_searches(installation, open_page, tmp_path, options):
    (tmp_path / "notes.xml").write_text(notes())
    for name in ("farm", "town"):
        installation.run("ingest", name, tmp_path / "notes.xml")
    site = installation.serve()
    site.wait_for_jobs()
    page = open_page(**options)
    page.goto(f"{site.url.rstrip('/')}/topics?collection=farm")
    assert_accessible(page)
    assert_fits(page)

    page.get_by_label("Find the topic of a word").fill("yeast")
    page.keyboard.press("Enter")
    page.wait_for_url("**concept=yeast")
    page.locator(".topic footer a", has_text="town").click()
    page.wait_for_url("**collection=town*")
    page.locator("svg.region a.found").click()
    page.wait_for_url("**/?q=*")
    assert page.locator("mark").count() > 0
