"""Numbers the distinct slices of texts, for a caller that wants them as Python objects."""

from xmlsearch.arrays import Ints, Numbering
from xmlsearch.interning import Interner
from xmlsearch.strings import Strings


class SliceNumbering:
    def __init__(self) -> None:
        self.numbering = Numbering[bytes]()

    def __call__(self, text: bytes, start: Ints, end: Ints) -> Ints:
        interner = Interner()
        numbers = interner(Strings(text, start, end))
        return self.numbering(interner.strings.tolist()).take(numbers)
