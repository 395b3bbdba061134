"""Values that are themselves HTML, as in feeds and forum dumps, are read as they would show."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from lxml import etree
from lxml.html.defs import block_tags, tags

from xmlsearch.documents.names import ESCAPED, RESERVED, Element, Path, local_name, path_of
from xmlsearch.text.markers import SEAM, without_markers

_FEWEST_VALUES = 10
_HTML5 = {"article", "aside", "figure", "figcaption", "footer", "header", "main", "section"}
_KNOWN = tags | _HTML5
# Left open, these would swallow the rest of the value.
_MAY_BE_OPEN = _KNOWN - {"script", "style", "title", "textarea", "iframe", "noframes", "noscript"}
_UNCLOSED = {"br", "hr", "img", "li", "p"}
_NAMES = "|".join(sorted(_KNOWN))
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*)(?:\s[^<>]*)?/?>")
_BRACKET = re.compile(rf"{_TAG.pattern}|<(?![!?])")
_SEAMS = re.compile(f"{SEAM}+")
_IDLE_SEAMS = re.compile(rf"(?<!\w){SEAM}|{SEAM}(?!\w)")
_ESCAPED_TAG = re.compile(rf"&lt;/?(?i:{_NAMES})(?:\s|/|&gt;|&#)".encode())
_BLOCKS = block_tags | _HTML5 | {"br", "img", "title", "body", "option"}
_PAGE_PARSER = etree.HTMLParser(remove_comments=True, remove_pis=True, huge_tree=True)
_SUSPECTS = etree.XPath("//*[not(*)][contains(., '<')] | //@*[contains(., '<')]")
_NONCHARACTERS = re.compile("[\ufffe\uffff]")


def may_hold_html(xml: bytes) -> bool:
    tags_found = _ESCAPED_TAG.finditer(xml, xml.find(b"&")) if b"&" in xml else iter(())
    return any(islice(tags_found, _FEWEST_VALUES // 2, None))


def find_html_paths(root: Element) -> frozenset[Path]:
    """The paths with at least ten values, most of them with tags."""
    tagged = Counter[Path]()
    for found in _SUSPECTS(root):
        if isinstance(found, Element):
            tagged[path_of(found)] += _is_html(found.text or "")
        elif _is_html(found):
            tagged[(*path_of(found.getparent()), "@" + local_name(found.attrname))] += 1
    likely = [path for path, count in tagged.items() if count > _FEWEST_VALUES // 2]
    totals = {path: sum(1 for _ in _values(root, path)) for path in likely}
    return frozenset(p for p, total in totals.items() if _FEWEST_VALUES <= total < 2 * tagged[p])


def reveal(root: Element, paths: frozenset[Path]) -> None:
    """Replaces the values at these paths by their visible text, and keeps the HTML aside."""
    for path in paths:
        for element, attribute, value in list(_values(root, path)):
            if attribute:
                element.set(attribute, _visible(value))
                element.set(f"{ESCAPED}-{local_name(attribute)}", value)
            else:
                element.text = _visible(value)
                element.set(ESCAPED, value)


def _values(root: Element, path: Path) -> Iterator[tuple[Element, str, str]]:
    """Each value that is not blank, with its element and, if it is in one, its attribute."""
    steps = [step for step in path[1:] if not step.startswith("@")]
    level = [root]
    for step in steps:
        level = [child for element in level for child in element.iterchildren("{*}" + step)]
    for element in level:
        if path[-1].startswith("@"):
            for name, value in element.items():
                if local_name(name) == path[-1][1:] and value.strip() and RESERVED not in name:
                    yield element, name, value
        elif not len(element) and element.text and element.text.strip():
            yield element, "", element.text


def _is_html(value: str) -> bool:
    """Whether most of its tags are HTML's, and they are used as tags: `<html><css>` is not."""
    found = _TAG.findall(value)
    known = [(slash, name.lower()) for slash, name in found if name.lower() in _KNOWN]
    return 2 * len(known) > len(found) and any(slash or name in _UNCLOSED for slash, name in known)


def _visible(value: str) -> str:
    closed = {name.lower() for slash, name in _TAG.findall(value) if slash}

    def escape_unless_tag(bracket: re.Match[str]) -> str:
        name = (bracket[2] or "").lower()
        is_tag = name in closed or name in _UNCLOSED or bracket[0].endswith("/>")
        return (
            bracket[0] if is_tag or (closed and name in _MAY_BE_OPEN) else "&lt;" + bracket[0][1:]
        )

    page = etree.HTML("<body>" + _BRACKET.sub(escape_unless_tag, value), _PAGE_PARSER)
    etree.strip_elements(page, "script", "style", with_tail=False)
    text = _IDLE_SEAMS.sub("", _SEAMS.sub(SEAM, "".join(_texts(page))))
    return " ".join(_NONCHARACTERS.sub(" ", without_markers(text)).split())


def _texts(page: Element) -> Iterator[str]:
    for event, element in etree.iterwalk(page, events=("start", "end")):
        yield " " if element.tag in _BLOCKS else SEAM
        yield (element.text if event == "start" else element.tail) or ""
