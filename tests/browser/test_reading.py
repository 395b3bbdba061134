"""A record's page in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import PHONE, assert_accessible, assert_fits
from tests.installation import Installation

FILLER = f"<p>{'Waves broke on the reef all night. ' * 30}</p>"
FILES = {
    "log.xml": "<log><title>The Log</title>{}</log>".format(
        "".join(f"<div><head>Day {n}</head>{FILLER * 3}<p>A lantern.</p></div>" for n in (1, 2, 3))
    ),
    "long.xml": f"<log><title>Long</title><p>lantern</p>{FILLER * 500}<p>lantern</p></log>",
    "mixed.xml": f"""<log xml:lang="en"><title>Mixed</title>
        <meta><id type="a">lantern</id><id type="b">https://example.org/{"x" * 90}</id>
          <by><first>Ann</first><last>Bo</last></by><at lat="5" k="lantern"/></meta>
        <p xml:lang="ar">مرحبا بالعالم.</p><p>A <name>term</name><pb n="2"/><note>aside</note></p>
        <sp><speaker>Ann</speaker><stage>softly</stage><l>One line</l></sp>
        <sp><speaker>Bo</speaker><l>Two</l></sp>
        <table><tr>{"<th>Heading</th>" * 14}</tr><tr>{"<td>lantern</td>" * 14}</tr></table>
        </log>""",
    "list.xml": f"<logs>{'<log><title>Entry</title><by>lantern</by></log>' * 5}</logs>",
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("reading")) as installation:
        installation.python(
            "from xmlsearch.storage.preparation import prepare; prepare();"
            "from xmlsearch.models import Collection;"
            "Collection.objects.create(name='c', record_tag='log')"
        )
        installation.ingest("c", FILES)
        yield installation.serve("--no-worker").url + "/collections/c/documents"


@pytest.mark.parametrize("with_scripts", [True, False])
def test_a_hit_is_in_view_and_the_arrows_and_outline_move_on(files, open_page, with_scripts):
    page = open_page(java_script_enabled=with_scripts)
    page.goto(f"{files}/log.xml?xpath=/log[1]/div[2]/p[4]&q=lantern#hit")
    expect(page.locator("mark").nth(1)).to_be_in_viewport()
    page.get_by_label("Next match").click()
    expect(page.get_by_role("status")).to_have_text("Match 3 of 3")
    expect(page.locator("mark").nth(2)).to_be_in_viewport()
    expect(page.locator("#xpath")).to_have_text("/log[1]/div[3]/p[4]")

    page.get_by_role("link", name="Source").click()
    expect(page.locator(".source mark#hit")).to_have_attribute("data-match", "3")
    expect(page.locator("#hit")).to_be_in_viewport()
    page.get_by_role("link", name="Day 1").click()
    expect(page.get_by_text("<head>Day 1</head>")).to_be_in_viewport()
    expect(page.locator("#xpath")).to_have_text("/log[1]/div[1]")
    page.locator("#hit, [data-focus]").first.locator("summary").first.click()
    expect(page.get_by_text("<head>Day 1</head>")).to_be_hidden()


def test_keys_step_to_a_match_on_another_page(files, page):
    page.goto(f"{files}/long.xml?q=lantern#hit")
    page.keyboard.press("n")
    expect(page.get_by_role("status")).to_have_text("Match 2 of 2")
    expect(page.get_by_label("Page", exact=False).get_by_role("spinbutton").first).to_have_value(
        "2"
    )
    expect(page.locator("#hit")).to_be_in_viewport()
    page.get_by_label("Words to find here").fill("")
    page.keyboard.type("night")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Match 1 of 15,000")


def test_a_click_gives_an_xpath_to_copy(files, open_page):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{files}/mixed.xml")
    page.get_by_text("One line").click()
    page.get_by_role("button", name="Copy").click()
    assert page.evaluate("navigator.clipboard.readText()") == "/log[1]/sp[1]/l[1]"
    assert page.locator("[lang=ar]").evaluate("e => getComputedStyle(e).direction") == "rtl"


@pytest.mark.parametrize("look", [{}, {"viewport": PHONE, "color_scheme": "dark"}])
def test_pages_are_accessible_and_fit(files, open_page, look):
    page = open_page(**look)
    for address in (
        "",
        "/mixed.xml?q=lantern&xpath=/log/meta/id",
        "/mixed.xml?tag=meta&view=source",
        "/mixed.xml?tag=by",
        "/list.xml?q=lantern",
        "/list.xml?xpath=/logs/log[2]",
        "/log.xml",
    ):
        page.goto(files + address)
        assert_accessible(page)
        assert_fits(page)
