"""Rewrites a piece so that only what a reader may see is left as text."""

from lxml import etree

from xmlsearch.documents.escaped_html import find_html_paths, may_hold_html, reveal
from xmlsearch.documents.names import CONTAINER, HIDDEN, RESERVED, Element, serialize
from xmlsearch.documents.options import ReadOptions
from xmlsearch.documents.pieces import Piece
from xmlsearch.documents.tagpath import as_xpath, parse_tag_path

_INTERNAL = etree.XPath(
    "//@*[local-name()='audience']"
    "[translate(normalize-space(), 'INTERAL', 'interal')='internal']/.."
)
_RESERVED_ATTRIBUTES = etree.XPath(f"descendant-or-self::*/@*[starts-with(name(), '{RESERVED}')]")


def prepare(piece: Piece, options: ReadOptions) -> tuple[bytes, bool]:
    """The XML to index, and whether anything was withheld from it."""
    has_html = piece.html_paths or may_hold_html(piece.xml)
    if not (has_html or options.excluded_paths or b'audience="' in piece.xml):
        return piece.xml, False
    # The piece has passed the strict parser; `recover` is for the harmless faults it let by.
    parser = etree.XMLParser(huge_tree=True, collect_ids=False, recover=True)
    root = etree.fromstring(piece.xml, parser)
    withheld = list(_INTERNAL(root))
    for excluded in options.excluded_paths:
        withheld += as_xpath(parse_tag_path(excluded))(root)
    hidden = {found for found in withheld if isinstance(found, Element)}
    for element in [e for e in hidden if hidden.isdisjoint(e.iterancestors())]:
        _hide(element)
    for found in withheld:
        if not isinstance(found, Element) and not found.attrname.startswith(RESERVED):
            found.getparent().attrib.pop(found.attrname, None)
    if has_html:
        reveal(root, piece.html_paths | find_html_paths(root))
    return serialize(root), bool(withheld)


def _hide(element: Element) -> None:
    """Leaves an empty stand-in, so that its siblings keep their XPaths."""
    container = element.get(CONTAINER)
    for found in _RESERVED_ATTRIBUTES(element):
        del found.getparent().attrib[found.attrname]
    xml = serialize(element).decode()
    element.clear(keep_tail=True)
    element.set(HIDDEN, xml)
    if container is not None:
        element.set(CONTAINER, container)
