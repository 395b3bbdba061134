"""Reads the site's pages as a reader does: by their text and their links."""

from pathlib import Path

from bs4 import BeautifulSoup

import xmlsearch

DEMO = {path.name: path.read_bytes() for path in Path(xmlsearch.__file__).parent.glob("demo/*.xml")}
PLAYS = {
    "tide.xml": """<play><title>The Tide</title><year>1901</year>
        <sp who="#ida"><l>I love the sea.</l><l>Love is a tide.</l></sp>
        <sp who="#ida"><l>I loved a sailor.</l></sp>
        <sp who="#tom"><l>And I love the land.</l></sp>
        <note><l>A song of love was cut here.</l></note></play>""",
    "reef.xml": """<play><title>The Reef</title><year>998</year>
        <sp who="#eve"><l>No love lasts.</l></sp></play>""",
    "quay.xml": """<play><title>The Quay</title><year>1905</year>
        <sp who="#tom"><l>Love me, or the boat.</l></sp></play>""",
}


class Page:
    def __init__(self, client, address="/", status=200, **parameters):
        self.client = client
        self.response = client.get(address, parameters or None)
        assert self.response.status_code == status
        self.soup = BeautifulSoup(self.response.content, "lxml")
        self.select = self.soup.select

    def texts(self, selector):
        return [" ".join(found.get_text().split()) for found in self.select(selector)]

    def follow(self, text, within="body"):
        links = [a for a in self.select(f"{within} a") if text in " ".join(a.get_text().split())]
        assert links, f"no link with {text!r} among {self.texts(f'{within} a')}"
        return Page(self.client, links[0]["href"])

    def submit(self, selector, status=200, **typed):
        (form,) = self.select(selector)
        fields = {}
        for field in form.select("input[name]:not([type=checkbox]), input[checked]"):
            fields.setdefault(field["name"], []).append(field.get("value", ""))
        return Page(self.client, form["action"], status, **fields | typed)

    @property
    def heading(self):
        return self.texts("h1")[0]
