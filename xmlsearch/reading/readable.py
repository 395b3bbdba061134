"""A window as HTML to read, whatever the vocabulary.

No name or value from a document becomes an HTML tag, attribute name or class.
"""

from collections.abc import Callable
from dataclasses import dataclass

from lxml import etree

from xmlsearch.documents.names import HIDDEN
from xmlsearch.index.markup import escape_value
from xmlsearch.reading.labels import Labels, language, linked
from xmlsearch.reading.layout import LINE_BREAKS, STYLES, Layout, Role
from xmlsearch.reading.marks import Marks
from xmlsearch.reading.paging import Window

# Where an element stands.
_AMONG_BLOCKS, _IN_TEXT, _IN_RUN, _IN_ROW, _IN_ROW_GROUP = range(5)
_NOTES = {"note", "fn", "footnote", "stage"}
_DEEPEST_INDENT = 6
_TABLE, _END_TABLE = '<div class="scrolls" tabindex="0"><table>', "</table></div>"
_PROSE = {Role.PARAGRAPH: "para", Role.VERSE: "verse", Role.LEAD: "lead-in"}


@dataclass(slots=True)
class _Open:
    end: str
    inside: int
    level: int = 1  # of the nearest heading
    indent: int = 0
    in_table: bool = False
    last_label: str = ""

    def set_table(self, is_open: bool) -> str:
        self.in_table = is_open
        return _TABLE if is_open else _END_TABLE


def render_readable(
    window: Window, marks: Marks, record_link: Callable[[int], str], *, staff: bool
) -> str:
    """`record_link` gives the HTML that heads a record in a list."""
    return _Writer(window, marks, record_link, staff).write(marks.texts(as_read=True))


class _Writer:
    def __init__(
        self, window: Window, marks: Marks, record_link: Callable[[int], str], staff: bool
    ) -> None:
        block, self._window, self._staff = window.block, window, staff
        self._nodes, self._record_link = window.elements.tolist(), record_link
        kinds = block.kind[window.elements].tolist()
        self._names = [block.paths[kind][-1] for kind in kinds]
        self._layout, self._labels = Layout(window), Labels(self._names, marks.attributes())
        said, self._own = marks.elements(), [f' data-step="{step}"' for step in window.steps]
        for at, (node, kind) in enumerate(zip(self._nodes, kinds, strict=True)):
            spoken, above = block.kinds[kind].language, block.kinds[kind].parent
            if not at or spoken != block.kinds[above].language:
                self._own[at] += language(spoken)
            if node in said:
                self._own[at] += said[node]

    def write(self, texts: list[str]) -> str:
        html: list[str] = []
        stack, noted = [_Open("", _AMONG_BLOCKS)], self._window.notes
        for tag, text in self._window.walk(texts):
            if tag < 0:
                closed = stack.pop()
                html.append(_END_TABLE + closed.end if closed.in_table else closed.end)
                if stack[-1].in_table and text.strip():
                    html.append(stack[-1].set_table(False))
            elif tag in noted and HIDDEN in noted[tag]:
                html.append(self._withheld(tag, stack[-1]) if self._staff else "")
                stack.append(_Open("", _IN_TEXT))
            else:
                around = stack[-1]
                start, opened = self._start(tag, around)
                if around.in_table != (around.inside < _IN_ROW <= opened.inside):
                    html.append(around.set_table(not around.in_table))
                html.append(start)
                stack.append(opened)
                text = text if self._layout.children[tag] else linked(text)
            html.append(text)
        return "".join(html)

    def _start(self, at: int, around: _Open) -> tuple[str, _Open]:
        layout, inside = self._layout, around.inside
        if inside == _IN_ROW:
            return self._cell(at, around)
        if inside == _IN_RUN:
            return self._item(at, around)
        if inside == _IN_TEXT and not layout.stands_apart[at]:
            return self._inline(at, around)
        start, opened = self._block(at, around)
        if layout.is_record[at]:
            opened.end += "</div>"
            return f'<div class="entry">{self._record_link(self._nodes[at])}{start}', opened
        return start, opened

    def _block(self, at: int, around: _Open) -> tuple[str, _Open]:
        role, own, labels = self._layout.role[at], self._own[at], self._labels
        level, indent = around.level, around.indent
        last, around.last_label = around.last_label, ""
        if role in _PROSE:
            start = f'<div class="{_PROSE[role]}" dir="auto"{own}>{labels.marked(at)}'
            return start, _Open("</div>", _IN_TEXT, level, indent)
        if role == Role.FORMAT:
            return f"<div{own}>{labels.marked(at)}", _Open("</div>", _AMONG_BLOCKS)
        if role == Role.HEADING:
            name = f"h{min(max(level, 2), 6)}"
            start = f'<{name} dir="auto"{own}>{labels.marked(at)}'
            return start, _Open(f"</{name}>", _IN_TEXT, level, indent)
        if role >= Role.ROW_GROUP:
            name, inside = ("tr", _IN_ROW) if role == Role.ROW else ("tbody", _IN_ROW_GROUP)
            marked = labels.marked(at)
            marked = marked and (
                f"<td>{marked}</td>" if role == Role.ROW else f"<tr><td>{marked}</tr>"
            )
            return f"<{name}{own}>{marked}", _Open(f"</{name}>", inside, level, indent)
        if role in (Role.GROUP, Role.SECTION, Role.PASSAGE, Role.RECORD):
            return self._group(at, around)
        if role != Role.DATA:
            label, content = self._names[at] + labels.telling(at), '<div dir="auto">'
        elif pair := labels.key_and_value(at):
            label, content = pair[0], f'<div dir="auto">{pair[1]}'
        else:
            label, content = self._names[at], f'<div class="pairs">{labels.every(at)}'
        around.last_label, look = label, "label again" if label == last else "label"
        start = f'<div class="row"{own}><span class="{look}">{label}</span>{content}'
        return start, _Open(
            "</div></div>", _IN_RUN if role == Role.RUN else _IN_TEXT, level, indent
        )

    def _group(self, at: int, around: _Open) -> tuple[str, _Open]:
        layout, labels, own = self._layout, self._labels, self._own[at]
        role, level, indent = layout.role[at], around.level, around.indent
        if role == Role.RECORD and not (at or layout.has_text[at] or layout.children[at]):
            return f'<div class="section"{own}>{labels.rows(at)}', _Open("</div>", _AMONG_BLOCKS)
        if not layout.has_text[at]:
            keys = labels.every(at)
        else:
            keys = labels.telling(at) if role in (Role.GROUP, Role.RECORD) else labels.marked(at)
        caption = f'<div class="caption"><span class="label">{self._names[at]}</span> {keys}</div>'
        if role == Role.GROUP:
            indents = layout.indents[at] and indent < _DEEPEST_INDENT
            start = f'<div class="group{" indented" * indents}"{own}>{caption}'
            return start, _Open("</div>", _AMONG_BLOCKS, level, indent + indents)
        look = "passage" if role == Role.PASSAGE else "section"
        level += role == Role.SECTION or layout.is_record[at]
        start = f'<div class="{look}"{own}>{caption * bool(keys)}'
        return start, _Open("</div>", _AMONG_BLOCKS, level, indent)

    def _item(self, at: int, around: _Open) -> tuple[str, _Open]:
        """A field of a run. Its attributes say more than a name that all its siblings share."""
        layout, labels, name, own = self._layout, self._labels, self._names[at], self._own[at]
        if layout.children[at] and not layout.is_text[at]:
            return f"<span{own}>{labels.marked(at)}", _Open("</span>", _IN_RUN)
        keys = labels.telling(at) if layout.has_text[at] else ""
        label = keys if keys and layout.repeats[at] else name + keys
        data = "" if layout.has_text[at] else labels.every(at)
        start = f' <span class="pair"{own}><small dir="ltr">{label}</small>&nbsp;{data}'
        return start, _Open("</span> ", _IN_TEXT, around.level, around.indent)

    def _cell(self, at: int, around: _Open) -> tuple[str, _Open]:
        name, labels = "th" if self._names[at] == "th" else "td", self._labels
        spans = "".join(
            f' {span}="{value}"'
            for span, other in (("colspan", "cols"), ("rowspan", "rows"))
            if (value := labels.value(at, span) or labels.value(at, other)).isdecimal()
        )
        data = labels.marked(at) if self._layout.has_text[at] else labels.content(at)
        inside = _IN_TEXT if self._layout.is_text[at] else _AMONG_BLOCKS
        start = f'<{name} dir="auto"{spans}{self._own[at]}>{data}'
        return start, _Open(f"</{name}>", inside, around.level, around.indent)

    def _inline(self, at: int, around: _Open) -> tuple[str, _Open]:
        layout, labels, own = self._layout, self._labels, self._own[at]
        name = self._names[at].casefold()
        marked, tag = labels.marked(at), STYLES.get(name, "span")
        if not layout.has_text[at]:
            if labels.value(at, "break") == "no":
                start = f"<span{own}>{marked}"
            elif name in LINE_BREAKS:
                start = f"<span{own}>{marked}<br>"
            else:
                shown = marked or escape_value(f"{name} {labels.value(at, 'n')[:12]}".strip())
                start = f'<span class="point" dir="ltr" title="{labels.tooltip(at)}"{own}>{shown}'
        elif name in STYLES:
            start = f"<{tag}{own}>{marked}"
        else:
            look = "aside" if name in _NOTES else "term"
            start = f'<span class="{look}" title="{labels.tooltip(at)}"{own}>{marked}'
        end = f"</{tag}>" if layout.has_text[at] else "</span>"
        return start, _Open(end, _IN_TEXT, around.level, around.indent)

    def _withheld(self, at: int, around: _Open) -> str:
        xml = self._window.notes[at][HIDDEN]
        parser = etree.XMLParser(huge_tree=True, collect_ids=False, recover=True)
        text = " ".join(map(str, etree.fromstring(xml, parser).itertext())).strip() or xml
        html = f'<span class="withheld" dir="auto"{self._own[at]}><small>{self._names[at]}</small> '
        html += f"{escape_value(text)}</span>"
        if around.inside == _IN_ROW:
            return f"<td>{html}</td>"
        return f"<tr><td>{html}" if around.in_table or around.inside == _IN_ROW_GROUP else html
