"""A real Chromium, whose pages fail their test if anything reaches the console as an error."""

import pytest
from playwright.sync_api import sync_playwright

from tests.installation import program


def _told(line):
    return f"{line.text} at {line.location['url']}"


# Not for the whole session: Django refuses to use the database while Playwright's loop runs.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program("chromium"))
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser):
    """`open_page(**options of a Playwright context)`. Clear `page.errors` of those you expect."""
    pages = []

    def open_page(**options):
        page = browser.new_page(**options)
        page.set_default_timeout(20_000)
        page.errors = []
        page.on("console", lambda line: line.type == "error" and page.errors.append(_told(line)))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert [error for page in pages for error in page.errors] == []


@pytest.fixture
def page(open_page):
    return open_page()
