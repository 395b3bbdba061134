"""What each element of a window is to a reader, judged from the data and a few common names."""

import numpy as np

from xmlsearch.arrays import Bools, Ints
from xmlsearch.documents.table import Flag
from xmlsearch.reading.headings import PARAGRAPHS, sections
from xmlsearch.reading.paging import Window

# Inline wherever they stand, and the HTML that shows each.
STYLES = {
    **dict.fromkeys(["i", "it", "em", "emph", "emphasis", "italic", "hi", "foreign"], "i"),
    **dict.fromkeys(["b", "bold", "strong"], "b"),
    **dict.fromkeys(["sup", "superscript"], "sup"),
    **dict.fromkeys(["sub", "subscript", "inf"], "sub"),
    **dict.fromkeys(["u", "underline"], "u"),
    **dict.fromkeys(["del", "strike"], "s"),
    **dict.fromkeys(["tt", "monospace"], "code"),
    **dict.fromkeys(["span", "seg", "w", "pc", "sc", "fixed-case"], "span"),
}
LINE_BREAKS = {"lb", "br", "break"}
_VERSES = {"l", "line", "verse-line"}
_ROWS, _CELLS = {"tr", "row"}, {"td", "th", "cell", "entry"}
_TABLES = {"table", "tgroup", "colgroup"}
_COLUMN_FORMATS = {"col", "colgroup", "colspec", "spanspec"}
_ROW_GROUPS = {"thead", "tbody", "tfoot"}

_PROSE_WORDS = 20  # the mean of repeated texts that need no label
_SHORT_WORDS = 40  # of an element whose fields fit on a line or two
_BULKY_WORDS = 40  # of a structure that stands apart from the text around it
_LEAD_WORDS = 10
_INDENTED_WORDS = 3000
_WRAPPERS = 2


class Role:
    """Plain numbers, since they are compared several times for each element."""

    GROUP = 0  # holds fields or other groups
    SECTION = 1  # a group with a heading
    PASSAGE = 2  # a group that is mostly paragraphs or verses
    RUN = 3  # a group of a few short fields, set on one line
    DATA = 4  # has attributes at most
    FIELD = 5  # text with a label
    PARAGRAPH = 6
    VERSE = 7
    LEAD = 8  # the short text that opens a passage, such as a speaker
    HEADING = 9
    RECORD = 10  # what is shown, and each record or list in that
    FORMAT = 11  # says only how a table's columns look
    ROW_GROUP = 12
    ROW = 13


class Layout:
    """Per element of a window: its role as a block, and how it and its children flow."""

    def __init__(self, window: Window) -> None:
        shape = _Shape(window)
        role = _roles(shape, window)
        is_block = shape.is_prose | (shape.holds_blocks & ~shape.own_text)
        is_bulky = ~shape.is_text & (shape.children > 1) & (shape.words >= _BULKY_WORDS)
        is_prose = np.isin(role, [Role.SECTION, Role.PASSAGE, Role.PARAGRAPH])
        self.role: list[int] = role.tolist()
        self.children: list[int] = shape.children.tolist()
        self.is_text: list[bool] = shape.is_text.tolist()
        self.has_text: list[bool] = shape.has_text.tolist()
        self.is_record: list[bool] = shape.is_record.tolist()
        self.repeats: list[bool] = shape.repeats.tolist()
        # A block even in the middle of a sentence.
        self.stands_apart: list[bool] = (
            ((is_block | is_bulky) & shape.has_text) | (role >= Role.ROW_GROUP)
        ).tolist()
        # Guide lines help among fields, and only clutter prose.
        self.indents: list[bool] = (
            (shape.children > 1) & (shape.count(is_prose) == 0) & (shape.words < _INDENTED_WORDS)
        ).tolist()


class _Shape:
    """Facts about each element of a window. Hidden elements are nobody's children."""

    def __init__(self, window: Window) -> None:
        block, elements = window.block, window.elements
        self._names, names_of_kinds = block.kind_names
        self._name = names_of_kinds[block.kind[elements]]
        self._is_child = block.kind_visible[block.kind[elements]] & (elements > window.top)
        self.parent = elements.searchsorted(block.parent[elements])
        flags, self.words = block.flags[elements], block.length[elements].astype(np.int64)
        self.own_text, self.has_text = flags & Flag.OWN_TEXT != 0, flags & Flag.TEXTLESS == 0
        self.is_list = flags & Flag.CONTAINER != 0
        self.is_record = self._is_child & self.is_list[self.parent] & ~self.is_list
        self.children = self.count(self._is_child)
        self.repeats = self.mean(block.ordinal[elements] > 1) > 0.3

        self.is_row = self.named(_ROWS) & self.has_only(self.named(_CELLS)) & ~self.is_record
        self.is_row_group = self.named(_ROW_GROUPS) & self.has_only(self.is_row) & ~self.is_record
        self.is_verse, is_styled = self.named(_VERSES), self.named({*STYLES, *LINE_BREAKS})
        is_prose = self.named(PARAGRAPHS) | self.is_verse
        self.holds_blocks = self.count(is_prose | self.is_row | self.is_row_group) > 0
        # A title wholly in italics has no text of its own, but holds text as the other titles do.
        like_text = ((self.mean(self.own_text) > 0.5) & (self.children == 1)) | is_prose
        like_text |= 2 * self.count(is_styled) >= self.children.clip(min=1)
        self.is_text = self.own_text | (
            like_text & self.has_text & ~self.holds_blocks & ~self.is_list
        )
        is_long = (self.mean(self.words) >= _PROSE_WORDS) & (self.mean(self.is_text) > 0.5)
        is_prose |= self.repeats & is_long & ~is_styled & ~self.own_text[self.parent]
        self.is_prose = is_prose & self.is_text

    def named(self, names: set[str]) -> Bools:
        return np.array([name in names for name in self._names])[self._name]

    def count(self, chosen: Bools) -> Ints:
        """Per element, how many of its children are among these."""
        return np.bincount(self.parent[chosen & self._is_child], minlength=len(chosen))

    def has_only(self, chosen: Bools) -> Bools:
        return (self.children > 0) & (self.count(chosen) == self.children) & ~self.own_text

    def mean(self, values: Ints) -> Ints:
        """Per element, the mean over those of its name."""
        return (np.bincount(self._name, values) / np.bincount(self._name).clip(min=1))[self._name]


def _roles(shape: _Shape, window: Window) -> Ints:
    """Later rules override earlier ones."""
    parent, children = shape.parent, shape.children
    role = np.where(shape.is_text, Role.FIELD, np.where(children > 0, Role.GROUP, Role.DATA))
    is_group = role == Role.GROUP
    found = sections(window.part).between(window.top + 1, window.begun.stop)
    # A record in a list is headed by a link with its title.
    is_inner = ~np.isin(found.element, window.elements[shape.is_record | shape.is_list])
    is_heading = np.isin(window.elements, found.heading[is_inner]) & shape.has_text

    is_passage = is_group & (shape.count(shape.is_prose) > 0)
    is_passage |= is_group & (2 * shape.count(is_passage) >= children)
    role[is_passage] = Role.PASSAGE
    role[_runs(shape, is_group, ~is_group & ~shape.is_prose & ~is_heading)] = Role.RUN
    role[is_group & np.isin(window.elements, found.element)] = Role.SECTION
    opens = (parent == np.arange(len(parent)) - 1) & (children[parent] > 1) & shape.repeats[parent]
    role[opens & shape.is_text & is_passage[parent] & (shape.words <= _LEAD_WORDS)] = Role.LEAD
    role[shape.is_prose] = np.where(shape.is_verse, Role.VERSE, Role.PARAGRAPH)[shape.is_prose]
    role[is_heading] = Role.HEADING
    in_table = shape.named(_TABLES)[parent]
    role[shape.named(_COLUMN_FORMATS) & ~shape.has_text & in_table] = Role.FORMAT
    role[shape.is_row_group] = Role.ROW_GROUP
    role[shape.is_row] = Role.ROW
    is_whole = shape.is_record | shape.is_list
    is_whole[0] = True
    role[is_whole & ~shape.is_text] = Role.RECORD
    return role


def _runs(shape: _Shape, is_group: Bools, is_field: Bools) -> Bools:
    """The short groups of fields. A wrapper around one field, or one such group, adds nothing."""
    is_short = shape.words <= _SHORT_WORDS
    is_short |= shape.repeats & (shape.mean(shape.words) <= _SHORT_WORDS)
    is_plain = is_group & ~shape.is_row & ~shape.is_row_group & ~shape.is_list
    wraps = is_plain & (shape.children == 1)
    for _ in range(_WRAPPERS):
        is_field = is_field | (wraps & shape.has_only(is_field))
    is_run = is_plain & shape.has_only(is_field) & is_short & shape.has_text
    for _ in range(_WRAPPERS):
        is_run |= wraps & shape.has_only(is_run)
    return is_run
