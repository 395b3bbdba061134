"""What every page must be, whatever it shows."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 360, "height": 740}
_OPTIONS = """{
    resultTypes: ["violations"],
    preload: false,  // it would fetch the style sheets again
    rules: {"target-size": {enabled: true}},
}"""


def assert_accessible(page):
    """No serious or critical finding by axe."""
    page.evaluate(Axe().axe_script)
    findings = [
        f"{violation['id']}: {node['html'][:200]} {node['failureSummary']}"
        for violation in page.evaluate(f"axe.run({_OPTIONS})")["violations"]
        for node in violation["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
    assert not findings, f"{page.url}\n" + "\n".join(findings[:8])


def assert_fits(page):
    """The page does not scroll sideways."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
