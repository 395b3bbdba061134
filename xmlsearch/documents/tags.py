"""Takes lxml's output apart into tags and text, with array operations instead of a tree walk.

In that output `<`, `>` and, inside a tag, `"` are always delimiters, and most tags recur, so each
distinct tag is examined once. This is several times quicker than visiting each element in Python.
"""

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from xmlsearch.arrays import Ints
from xmlsearch.interning import Interner
from xmlsearch.limits import MB
from xmlsearch.strings import Strings
from xmlsearch.text.markers import TAG

END = b"/"  # every end tag, and distinct tag number 0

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
    values: Strings


def split_tags(xml: bytes) -> Tags:
    tag_numbers, texts, sequences, at = Interner(), [], [], 0
    tag_numbers(Strings.of([END]))
    while at < len(xml):
        # A megabyte at a time stays in the processor's cache.
        end = xml.find(b">", at + MB) + 1 or len(xml)
        text, sequence = _split(xml[at:end], tag_numbers)
        texts.append(text)
        sequences.append(sequence)
        at = end
    return _examine(b"".join(texts), np.concatenate(sequences), tag_numbers.strings)


def _examine(text: bytes, sequence: Ints, tags: Strings) -> Tags:
    """Each of the distinct `tags` has the form `name one="value" other="value"`."""
    raw = np.frombuffer(tags.text, np.uint8)
    spaces, quotes = ((raw == ord(mark)).nonzero()[0] for mark in ' "')
    name_end = np.minimum(tags.end, np.append(spaces, len(raw))[spaces.searchsorted(tags.start)])
    opening, closing = quotes[0::2], quotes[1::2]
    space_before = spaces[spaces.searchsorted(opening) - 1]
    name, names = _named(Strings(tags.text, tags.start, name_end))
    attribute_name, attribute_names = _named(Strings(tags.text, space_before + 1, opening - 1))
    values = Interner()
    attribute_value = values(Strings(tags.text, opening + 1, closing))
    return Tags(
        text=text,
        sequence=sequence,
        name=name,
        names=names,
        first_attribute=opening.searchsorted(np.append(tags.start, len(raw))),
        attribute_name=attribute_name,
        attribute_value=attribute_value,
        attribute_names=attribute_names,
        values=Strings.after_each(TAG, _unescape(values.strings.joined(TAG))),
    )


def _named(spelt: Strings) -> tuple[Ints, list[str]]:
    names = Interner()
    return names(spelt), [name.decode() for name in names.strings.tolist()]


def _split(xml: bytes, tag_numbers: Interner) -> tuple[bytes, Ints]:
    raw = np.frombuffer(xml, np.uint8).copy()
    brackets = (raw | 2 == ord(">")).nonzero()[0]  # "<" and ">" differ in that one bit
    first, last = brackets[0::2], brackets[1::2]
    is_start, is_empty = raw.take(first + 1) != ord("/"), raw.take(last - 1) == ord("/")
    sequence = np.zeros(len(first) + is_empty.sum(), np.int32)
    starts = is_start.nonzero()[0]
    sequence[starts + (is_empty.cumsum() - is_empty).take(starts)] = tag_numbers(
        Strings(xml, first.take(starts) + 1, (last - is_empty).take(starts))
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
