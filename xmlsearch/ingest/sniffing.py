"""Telling XML from the stray files that come with it."""

import codecs
import posixpath
import re
from enum import Enum, auto

HEAD_BYTES = 4096
DEFINITION_ENDINGS = (".dtd", ".ent", ".mod")

_XML_ENDINGS = (".xml", ".tei", ".nxml", ".rss", ".atom", ".osm", ".xhtml", ".rdf", ".ead")
_DEFINITIONS = re.compile(
    rb"(?:<\?.*?\?>|<!--.*?-->|\s)*+<!(?:ELEMENT|ENTITY|ATTLIST|NOTATION|\[)", re.DOTALL
)
_MARKUP = re.compile(rb"<[!?A-Za-z_\x80-\xff]")
_DECLARED = re.compile(rb"<\?xml\s")


class Content(Enum):
    XML = auto()  # Meant as XML: if it is broken, the user must be told.
    MARKUP = auto()  # XML if it parses; otherwise it was HTML, Markdown or the like.
    DEFINITIONS = auto()
    OTHER = auto()


def is_hidden(name: str) -> bool:
    """Version control, macOS's shadow files, editors' backups."""
    base = posixpath.basename(name)
    return base.startswith(".") or base.endswith("~") or base == "__MACOSX"


def sniff(name: str, head: bytes) -> Content:
    name = name.lower()
    if name.endswith(_XML_ENDINGS):
        return Content.XML
    # Without its zero bytes, the markup of UTF-16 and UTF-32 reads as ASCII.
    text = head.replace(b"\0", b"").removeprefix(codecs.BOM_UTF8).lstrip(b"\xfe\xff").lstrip()
    if name.endswith(DEFINITION_ENDINGS) or _DEFINITIONS.match(text):
        return Content.DEFINITIONS
    if _DECLARED.match(text):
        return Content.XML
    return Content.MARKUP if _MARKUP.match(text) else Content.OTHER
