"""Marked text: a document's text in UTF-8, with one control byte in place of each tag.

XML cannot contain these bytes, so they never clash with content.
"""

import re

TAG = b"\x01"  # may cut a word
GLUE = b"\x02"  # an element with break="no"
BREAK = b"\x1f"  # between the children of an element with no text of its own
RECORD = b"\x1e"  # the edge of a record or of an attribute value

SEAM = "\u2063"  # invisible; where a tag of escaped HTML was, which has no node
_SEAM = SEAM.encode()

ANY_MARKER = re.compile(rb"[\x01\x02\x1e\x1f]")

_HYPHEN = "(?:-|=|\u2010|\u2011|\u00ac|\u2e17)".encode()
_GLUED = re.compile(_HYPHEN + rb"?(?<![\s\x01\x1f])[\s\x01\x1f]*+\x02[\s\x01\x02\x1f]*")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff]")


def unglue(text: bytes) -> bytes:
    """Turns seams, and the hyphen and white space around `break="no"`, into as many tags."""
    if _SEAM[-1:] in text:
        text = text.replace(_SEAM, TAG * len(_SEAM))
    if GLUE not in text:
        return text
    return _GLUED.sub(lambda glued: TAG * len(glued[0]), text)


def visible(text: bytes) -> str:
    """What a reader sees: no markers, and single spaces. A character cut in half is dropped."""
    # `str.split` counts BREAK and RECORD as white space.
    return " ".join(unglue(text).replace(TAG, b"").decode(errors="ignore").split())


def without_markers(typed: str) -> str:
    """Text from outside, with control characters and lone surrogates turned into spaces."""
    return typed if typed.isprintable() else _CONTROLS.sub(" ", typed)
