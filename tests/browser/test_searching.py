"""A reader's way through the demo, on a real server with its worker."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.browser.checks import PHONE, assert_accessible, assert_fits
from tests.installation import Installation


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("searching")) as installation:
        site = installation.serve()
        site.wait_for_jobs()
        yield site


@pytest.mark.parametrize("with_scripts", [True, False])
def test_search_narrow_export_and_open_a_hit(site, open_page, with_scripts):
    page = open_page(java_script_enabled=with_scripts)
    page.goto(site.url)
    page.get_by_label("Tag", exact=True).fill("name")
    page.get_by_label("Keywords").fill("swift")
    page.get_by_label("Keywords").press("Enter")
    expect(page.locator("h1")).to_have_text("26 hits for swift in name")
    page.locator(".shares").get_by_role("link", name="author").click()
    expect(page.locator("h1")).to_have_text("3 hits for swift in name")

    page.get_by_text("Add columns").click()
    page.get_by_label("Column 1").fill("year")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert sorted(row["year"] for row in rows) == ["1889", "1891", "1899"]

    page.get_by_role("link", name="The Keeper’s Year").click()
    expect(page.locator("h1")).to_have_text("The Keeper’s Year")
    expect(page.locator("mark").first).to_have_text("Swift")
    expect(page.locator("mark").first).to_be_in_viewport()


def test_following_a_suggestion_gives_its_count(site, page):
    page.goto(f"{site.url}/?q=lighthouse")
    suggestion = page.locator(".suggestions .chip").first
    text, count = suggestion.locator("bdi, .count").all_inner_texts()
    suggestion.click()
    expect(page.locator("h1")).to_contain_text(f"{count} hit")
    assert text.lower() in page.get_by_label("Keywords").input_value().lower()


def test_both_boxes_complete_by_keyboard(site, page):
    page.goto(site.url)
    page.get_by_label("Tag", exact=True).press_sequentially("tit")
    expect(page.get_by_role("option")).to_have_text([re.compile(r"title\s*21")])
    page.keyboard.press("ArrowDown")
    assert_accessible(page)
    page.keyboard.press("Enter")
    page.keyboard.type("kee")
    expect(page.get_by_role("option").first).to_have_text("Keeper")
    page.keyboard.press("Escape")
    expect(page.get_by_role("listbox")).to_have_count(0)
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("listbox")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site.url}/?tag=title&q=Keeper")


def test_a_completion_can_be_clicked(site, page):
    page.goto(site.url)
    page.get_by_label("Tag", exact=True).click()
    page.get_by_role("option").first.click()
    expect(page.get_by_label("Tag", exact=True)).to_have_value("name")


def test_a_right_to_left_line_has_what_comes_before_on_its_right(site, page):
    page.goto(f"{site.url}/?q=ميناء&view=concordance")
    before, after = (page.locator(side).bounding_box() for side in (".before", ".after"))
    assert before["x"] > after["x"]


def test_a_deep_branch_unfolds_in_place(installation, page):
    leaves = "".join(f"<w{number}>x</w{number}>" for number in range(100))
    installation.ingest("c", {"a.xml": f"<a><b>{leaves}</b><c>{leaves}</c></a>"})
    page.goto(f"{installation.serve().url}/structure")
    page.locator(".tree details:not([open]) > summary").click()
    expect(page.locator(".tree .path")).to_have_count(203)


@pytest.mark.parametrize("options", [{}, {"viewport": PHONE, "color_scheme": "dark"}])
def test_every_page_is_accessible_and_fits(site, open_page, options):
    page = open_page(**options)
    for address in (
        "/",
        "/?q=swift",
        "/?q=(lighthose",
        "/?q=storm&view=records&sort=year&where=$collection&is=demo",
        "/?q=the&view=concordance",
        "/?q=swift&view=count&by=year",
        "/structure",
        "/structure?name=name",
        "/login",
    ):
        page.goto(site.url + address)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert_accessible(page)
        assert_fits(page)
