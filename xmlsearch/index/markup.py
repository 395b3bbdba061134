"""What a block keeps of its documents' markup beside the table: for reading and for export."""

import re
from bisect import bisect_left

from xmlsearch.documents.names import ESCAPED, RESERVED, local_name
from xmlsearch.index.block import Block

_IN_ATTRIBUTE = {
    "&": "&amp;",
    "<": "&lt;",
    '"': "&quot;",
    "\t": "&#9;",
    "\n": "&#10;",
    "\r": "&#13;",
}
# A file's name, unlike its content, may hold characters that XML cannot.
_SPECIAL = re.compile('[&<"\x00-\x1f\ud800-\udfff\ufffe\uffff]')


def notes(block: Block, element: int) -> dict[str, str]:
    """An element's namespace declarations and reserved attributes."""
    owners, numbers = block.note_owner.data, block.note.data
    first = bisect_left(owners, element)
    return dict(block.notes[n] for n in numbers[first : bisect_left(owners, element + 1, first)])


def declarations(noted: dict[str, str]) -> dict[str, str]:
    return {name: uri for name, uri in noted.items() if not name.startswith(RESERVED)}


def namespaces(block: Block, element: int) -> dict[str, str]:
    """The declarations in force at an element, which a fragment needs to parse on its own."""
    noted = (pair for step in block.ancestors(element) for pair in notes(block, step).items())
    return declarations(dict(noted))


def escaped_original(noted: dict[str, str], attribute: str) -> str | None:
    """The HTML that an attribute had, where the table holds only its visible text."""
    return noted.get(f"{ESCAPED}-{local_name(attribute)}")


def escape_text(text: bytes) -> bytes:
    """For XML and HTML alike. Markers pass through."""
    text = text.replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")
    return text.replace(b"\r", b"&#13;")


def escape_value(value: str) -> str:
    """For between double quotes, in XML and HTML alike."""
    return _SPECIAL.sub(_escaped, value)


def _escaped(special: re.Match[str]) -> str:
    return _IN_ATTRIBUTE.get(special[0], "\ufffd")
