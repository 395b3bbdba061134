"""What each element of a window is to a reader, judged from the data and a few common names."""

import numpy as np

from xmlsearch.arrays import Bools, Ints
from xmlsearch.documents.table import Flag
from xmlsearch.reading.headings import sections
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
_PARAGRAPHS = {"p", "para", "simpara", "paragraph", "ab", "li"}
_VERSES = {"l", "line", "verse-line"}
_ROWS, _CELLS = {"tr", "row"}, {"td", "th", "cell", "entry"}
_ROW_GROUPS = {"thead", "tbody", "tfoot"}

_PROSE_WORDS = 20  # the mean of repeated texts that need no label
_SHORT_WORDS = 40  # of an element whose fields fit on a line or two
_BULKY_WORDS = 40  # of a structure that stands apart from the text around it
_LEAD_WORDS = 10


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
    ROW_GROUP = 10
    ROW = 11


class Layout:
    """Per element of a window: its role as a block, and how it and its children flow."""

    def __init__(self, window: Window) -> None:
        block, elements = window.block, window.elements
        self._names, names_of_kinds = block.kind_names
        self._name = names_of_kinds[block.kind[elements]]
        self._parent = parent = elements.searchsorted(block.parent[elements])
        flags, words = block.flags[elements], block.length[elements].astype(np.int64)
        own_text, has_text = flags & Flag.OWN_TEXT != 0, flags & Flag.TEXTLESS == 0
        children = self._count(np.ones(len(elements), np.bool_))
        is_styled, is_verse = self._named({*STYLES, *LINE_BREAKS}), self._named(_VERSES)
        is_paragraph = self._named(_PARAGRAPHS)
        is_row = (
            self._named(_ROWS) & (children > 0) & (self._count(self._named(_CELLS)) == children)
        )
        is_row_group = self._named(_ROW_GROUPS) & (children > 0) & (self._count(is_row) == children)

        # A title wholly in italics has no text of its own, but holds text as the other titles do.
        holds_blocks = self._count(is_paragraph | is_verse | is_row | is_row_group) > 0
        like_text = (self._mean(own_text) > 0.5) | is_paragraph | is_verse
        like_text |= 2 * self._count(is_styled) >= np.maximum(children, 1)
        is_text = own_text | (has_text & like_text & ~holds_blocks & (flags & Flag.CONTAINER == 0))
        repeats = self._mean(block.ordinal[elements] > 1) > 0.3
        is_paragraph |= repeats & (self._mean(words) >= _PROSE_WORDS) & (self._mean(is_text) > 0.5)
        is_prose = is_text & (is_paragraph | is_verse)

        role = np.where(is_text, Role.FIELD, np.where(children > 0, Role.GROUP, Role.DATA))
        is_group = role == Role.GROUP
        prose = self._count(is_prose)
        is_passage = is_group & (prose > 0)
        is_passage |= is_group & (2 * self._count(is_passage) >= children)
        is_run = is_group & (self._count(is_group | is_prose) == 0) & has_text
        is_run &= (words <= _SHORT_WORDS) | (repeats & (self._mean(words) <= _SHORT_WORDS))
        is_lead = is_text & is_passage[parent] & (parent == np.arange(len(parent)) - 1)
        is_lead &= (words <= _LEAD_WORDS) & repeats[parent] & (children[parent] > 1)
        found = sections(window.part).between(window.top + 1, window.begun.stop)
        is_heading = np.isin(elements, found.heading) & has_text
        for chosen, given in (
            (is_passage, Role.PASSAGE),
            (is_run & (self._count(is_heading) == 0), Role.RUN),
            (is_group & np.isin(elements, found.element), Role.SECTION),
            (is_lead, Role.LEAD),
            (is_prose, Role.PARAGRAPH),
            (is_prose & is_verse, Role.VERSE),
            (is_heading, Role.HEADING),
            (is_row_group, Role.ROW_GROUP),
            (is_row, Role.ROW),
        ):
            role[chosen] = given
        role[0] = role[0] if is_text[0] or not children[0] else Role.SECTION

        is_bulky = ~own_text & (children > 1) & (words >= _BULKY_WORDS) & ~is_text
        stands_apart = is_bulky | (holds_blocks & ~own_text) | is_prose | is_row | is_row_group
        is_record = (block.flags[block.parent[elements]] & Flag.CONTAINER != 0) & (
            flags & Flag.CONTAINER == 0
        )
        self.role: list[int] = role.tolist()
        self.is_text: list[bool] = (is_text | is_heading).tolist()
        self.has_text: list[bool] = has_text.tolist()
        self.stands_apart: list[bool] = (stands_apart & has_text).tolist()
        self.is_record: list[bool] = (is_record & (elements > window.top)).tolist()
        self.children: list[int] = children.tolist()
        # Between the children of an element with no text of its own there is always a break.
        follows = parent != np.arange(len(parent)) - 1
        self.is_spaced: list[bool] = (follows & ~own_text[parent]).tolist()

    def _named(self, names: set[str]) -> Bools:
        found: Bools = np.array([name in names for name in self._names])[self._name]
        return found

    def _count(self, chosen: Bools) -> Ints:
        """Per element, how many of its children are among these."""
        return np.bincount(self._parent[1:][chosen[1:]], minlength=len(chosen))

    def _mean(self, values: Ints) -> Ints:
        """Per element, the mean over those of its name."""
        means: Ints = np.bincount(self._name, values) / np.bincount(self._name).clip(min=1)
        return means[self._name]
