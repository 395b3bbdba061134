"""A window as XML source, indented and foldable."""

import numpy as np

from xmlsearch.documents.names import ESCAPED, HIDDEN
from xmlsearch.documents.table import Flag
from xmlsearch.index.markup import declarations, escape_value, escaped_original
from xmlsearch.reading.marks import Attribute, Marks
from xmlsearch.reading.paging import Window

_EARLIER = '<span class="gap" title="Begun earlier">…</span>'
_LATER = '<span class="gap" title="Continued later">…</span>'
_LINE, _INLINE, _FOLD, _OMITTED = range(4)


def render_source(window: Window, marks: Marks, *, staff: bool) -> str:
    block, elements = window.block, window.elements
    nodes, noted = elements.tolist(), window.notes
    names = [block.kinds[kind].name for kind in block.kind[elements].tolist()]
    attributes, said, steps = marks.attributes(), marks.elements(), window.steps
    has_children = np.isin(elements, block.parent[elements])
    folds = (has_children & (block.flags[elements] & Flag.OWN_TEXT == 0)).tolist()
    is_empty = (block.closing[elements] == block.opening[elements].astype(np.int64) + 1).tolist()
    html: list[str] = []
    modes = [_FOLD]
    for tag, text in window.walk(marks.texts(as_read=False)):
        if tag < 0:
            mode = modes.pop()
            end = f"<b>&lt;/{names[~tag]}&gt;</b>" * (not is_empty[~tag])
            if mode != _OMITTED:
                end = _LATER if ~tag in window.cut_after else end
                html.append(("{}</div>", "{}</span>", "</div>{}</details>")[mode].format(end))
        elif HIDDEN in (notes := noted.get(tag, {})):
            modes.append(_OMITTED)
            if staff:
                more = said.get(nodes[tag], "")
                html.append(f'<span class="withheld"{more}>{escape_value(notes[HIDDEN])}</span>')
        else:
            start = f"<b>&lt;{names[tag]}{_attributes(attributes[tag], notes)}"
            start += "/&gt;</b>" if is_empty[tag] else "&gt;</b>"
            start += _EARLIER * (tag in window.cut_before)
            own = f' data-step="{steps[tag]}"{said.get(nodes[tag], "")}'
            modes.append(_INLINE if modes[-1] != _FOLD else _FOLD if folds[tag] else _LINE)
            if modes[-1] == _FOLD:
                html.append(f"<details open{own}><summary>{start}</summary><div>")
            else:
                html.append(f"<{'div' if modes[-1] == _LINE else 'span'}{own}>{start}")
            # Marks have places only in the text that was searched, not in the HTML behind it.
            if ESCAPED in notes and "<mark" not in text and tag not in window.cut_before:
                text = escape_value(notes[ESCAPED])
        if modes[-1] != _FOLD:
            html.append(text)
    return "".join(html)


def _attributes(attributes: list[Attribute], notes: dict[str, str]) -> str:
    if not notes:
        return "".join([f' <i>{each.name}=</i><q>"{each.html}"</q>' for each in attributes])
    shown = [
        Attribute(-1, *pair, escape_value(pair[1]), False) for pair in declarations(notes).items()
    ]
    for each in attributes:
        original = None if each.is_marked else escaped_original(notes, each.name)
        shown.append(each if original is None else each._replace(html=escape_value(original)))
    return _attributes(shown, {})
