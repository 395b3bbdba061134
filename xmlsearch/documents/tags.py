"""Takes lxml's output apart into tags and text, with array operations instead of a tree walk.

In that output `<`, `>` and, inside a tag, `"` are always delimiters, and most tags recur, so each
distinct tag is examined once. This is several times quicker than visiting each element in Python.
"""

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from xmlsearch.arrays import Ints, Numbering, offsets
from xmlsearch.limits import MB
from xmlsearch.slices import SliceNumbering
from xmlsearch.text.markers import TAG

END = b"/"  # every end tag

_ESCAPES = {
    b"lt": b"<",
    b"gt": b">",
    b"amp": b"&",
    b"quot": b'"',
    b"#9": b"\t",
    b"#10": b"\n",
    b"#13": b"\r",
}


@dataclass(frozen=True)
class Tags:
    """An empty element counts as a start tag and an end tag."""

    text: bytes  # with TAG in place of each tag
    sequence: Ints  # which distinct tag each tag is
    name: Ints  # per distinct tag, into `names`
    names: list[str]
    first_attribute: Ints  # per distinct tag, into the next two arrays; one more ends the last
    attribute_name: Ints
    attribute_value: Ints
    attribute_names: list[str]
    values: list[bytes]


def split_tags(xml: bytes) -> Tags:
    tag_numbers, texts, sequences, at = SliceNumbering(), [], [], 0
    while at < len(xml):
        # A megabyte at a time stays in the processor's cache.
        end = xml.find(b">", at + MB) + 1 or len(xml)
        text, sequence = _split(xml[at:end], tag_numbers)
        texts.append(text)
        sequences.append(sequence)
        at = end
    names, attribute_names, values = (Numbering[bytes]() for _ in range(3))
    heads, _, tails = zip(
        *map(bytes.partition, tag_numbers.numbering.items, repeat(b" ")), strict=True
    )
    name = names(heads)
    quotes = np.fromiter(map(bytes.count, tails, repeat(b'"')), np.int64, len(tails))
    pairs = b"".join(tails).split(b'"')[:-1]
    attribute_name, attribute_value = attribute_names(pairs[0::2]), values(pairs[1::2])
    return Tags(
        text=b"".join(texts),
        sequence=np.concatenate(sequences),
        name=name,
        names=[head.decode() for head in names.items],
        first_attribute=offsets(quotes // 2),
        attribute_name=attribute_name,
        attribute_value=attribute_value,
        attribute_names=[spelt.strip(b" =").decode() for spelt in attribute_names.items],
        values=_unescape(TAG.join(values.items)).split(TAG) if pairs else [],
    )


def _split(xml: bytes, tag_numbers: SliceNumbering) -> tuple[bytes, Ints]:
    raw = np.frombuffer(xml, np.uint8).copy()
    brackets = (raw | 2 == ord(">")).nonzero()[0]  # "<" and ">" differ in that one bit
    first, last = brackets[0::2], brackets[1::2]
    is_start, is_empty = raw.take(first + 1) != ord("/"), raw.take(last - 1) == ord("/")
    sequence = np.full(len(first) + is_empty.sum(), tag_numbers.numbering.of(END), np.int32)
    starts = is_start.nonzero()[0]
    sequence[starts + (is_empty.cumsum() - is_empty).take(starts)] = tag_numbers(
        xml, first.take(starts) + 1, (last - is_empty).take(starts)
    )
    # Of each tag its last byte is kept, as its marker; of an empty element, the last two.
    raw[last] = raw[last[is_empty] - 1] = ord(TAG)
    last -= is_empty
    is_kept = np.arange(len(brackets) + 1) & 1 == 0
    kept = raw[is_kept.repeat(np.diff(brackets, prepend=0, append=len(raw)))]
    return _unescape(kept.tobytes()), sequence


def _unescape(text: bytes) -> bytes:
    first, *escaped = text.split(b"&")
    parts = map(bytes.partition, escaped, repeat(b";"))
    return b"".join([first, *[_ESCAPES[name] + rest for name, _, rest in parts]])
