"""The names and attributes that the readable view shows beside an element's content."""

import re
from collections import Counter

from xmlsearch.index.markup import escape_value
from xmlsearch.reading.marks import Attribute

_TELLING = 24  # characters; a longer value is for the source view
_TECHNICAL = re.compile(
    r"(?:.*:)?(?:id|rid|rend|render|style|class|v?align|colspan|rowspan|colname)|xml:.*|xlink:.*"
)
_KEYS, _VALUES = {"k", "key", "name", "property"}, {"v", "val", "value", "content"}
_ADDRESS = re.compile(r"https?://[^\s<>\"]+")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[A-Za-z0-9]{2,8})*")


class Labels:
    """Where an element has text, only attributes that tell it from others of its name are shown."""

    def __init__(self, names: list[str], attributes: list[list[Attribute]]) -> None:
        self._names, self._attributes = names, attributes
        elements = Counter(names)
        uses = Counter(
            [
                (name, a.name, a.value)
                for name, own in zip(names, attributes, strict=True)
                for a in own
            ]
        )
        self._technical = {name for name in {key[1] for key in uses} if _TECHNICAL.fullmatch(name)}
        self._telling = {
            (name, attribute, value)
            for (name, attribute, value), count in uses.items()
            if (count == 1 or count < elements[name])
            and 0 < len(value.strip()) <= _TELLING
            and attribute not in self._technical
        }

    def telling(self, at: int) -> str:
        name, telling = self._names[at], self._telling
        return "".join(
            [
                f' <span class="key" title="{each.name}">{each.html}</span>'
                for each in self._attributes[at]
                if each.is_marked or (name, each.name, each.value) in telling
            ]
        )

    def every(self, at: int) -> str:
        return " ".join([_pair(each) for each in self._attributes[at]])

    def content(self, at: int) -> str:
        """All but those that only identify it or say how it looks."""
        own = self._attributes[at]
        return " ".join([_pair(a) for a in own if a.is_marked or a.name not in self._technical])

    def rows(self, at: int) -> str:
        return "".join(
            f'<div class="row"><span class="label">@{each.name}</span>'
            f'<div dir="auto">{linked(each.html)}</div></div>'
            for each in self._attributes[at]
        )

    def key_and_value(self, at: int) -> tuple[str, str] | None:
        """As HTML, for an element such as `<tag k="colour" v="red"/>`."""
        own = self._attributes[at]
        if len(own) == 2 and own[0].name in _KEYS and own[1].name in _VALUES:
            return own[0].html, linked(own[1].html)
        return None

    def marked(self, at: int) -> str:
        """Those with a match, which are shown wherever they are."""
        return "".join([f" {_pair(each)} " for each in self._attributes[at] if each.is_marked])

    def tooltip(self, at: int) -> str:
        pairs = [f" {each.name}={each.value[:80]}" for each in self._attributes[at]]
        return escape_value(self._names[at] + "".join(pairs))

    def value(self, at: int, name: str) -> str:
        for each in self._attributes[at]:
            if each.name == name:
                return each.value
        return ""


def _pair(attribute: Attribute) -> str:
    name = f'<small dir="ltr">{attribute.name}</small>'
    return f'<span class="pair">{name}&nbsp;<bdi>{linked(attribute.html)}</bdi></span>'


def linked(html: str) -> str:
    """Escaped text that is one web address, as a link."""
    if not html.startswith("http") or not _ADDRESS.fullmatch(html):
        return html
    return f'<a href="{html}" rel="nofollow noreferrer">{html}</a>'


def language(code: str) -> str:
    return f' lang="{code}"' if _LANGUAGE.fullmatch(code) else ""
