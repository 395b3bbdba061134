"""Takes lxml's output apart into tags and text, with string methods instead of a tree walk.

In that output `<`, `>` and, inside a tag, `"` are always delimiters, and most tags recur, so each
distinct tag is examined once. This is several times quicker than visiting each element in Python.
"""

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from xmlsearch.arrays import Ints, Numbering, offsets
from xmlsearch.text.markers import TAG

_ESCAPES = {
    b"&lt;": b"<",
    b"&gt;": b">",
    b"&quot;": b'"',
    b"&#9;": b"\t",
    b"&#10;": b"\n",
    b"&#13;": b"\r",
    b"&amp;": b"&",  # last, or it would make new escapes
}


@dataclass(frozen=True)
class Tags:
    """An empty element counts as a start tag and an end tag."""

    text: bytes  # with TAG in place of each tag
    sequence: Ints  # which distinct tag each tag is
    name: Ints  # per distinct tag, into `names`; an end tag's begins with "/"
    names: list[str]
    first_attribute: Ints  # per distinct tag, into the next two arrays; one more ends the last
    attribute_name: Ints
    attribute_value: Ints
    attribute_names: list[str]
    values: list[bytes]


def split_tags(xml: bytes) -> Tags:
    parts = xml.replace(b"/>", b"></>").replace(b">", b"<").split(b"<")
    text = _unescape(TAG.join(parts[0::2]))
    tag_numbers, names, attribute_names, values = (Numbering[bytes]() for _ in range(4))
    sequence = tag_numbers(parts[1::2])
    del parts
    heads, _, tails = zip(*map(bytes.partition, tag_numbers.items, repeat(b" ")), strict=True)
    name = names(heads)
    quotes = np.fromiter(map(bytes.count, tails, repeat(b'"')), np.int64, len(tails))
    pairs = b"".join(tails).split(b'"')[:-1]
    attribute_name, attribute_value = attribute_names(pairs[0::2]), values(pairs[1::2])
    return Tags(
        text=text,
        sequence=sequence,
        name=name,
        names=[head.decode() for head in names.items],
        first_attribute=offsets(quotes // 2),
        attribute_name=attribute_name,
        attribute_value=attribute_value,
        attribute_names=[spelt.strip(b" =").decode() for spelt in attribute_names.items],
        values=_unescape(TAG.join(values.items)).split(TAG) if pairs else [],
    )


def _unescape(text: bytes) -> bytes:
    if b"&" in text:
        for escape, character in _ESCAPES.items():
            text = text.replace(escape, character)
    return text
