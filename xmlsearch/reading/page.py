"""One page of a record: which page, its HTML, and where it stands among pages and matches."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from xmlsearch.index.containers import Place
from xmlsearch.index.markup import escape_value
from xmlsearch.reading.location import Location
from xmlsearch.reading.marks import Marks
from xmlsearch.reading.matches import Asked, Matches
from xmlsearch.reading.outline import Outline, list_outline, outline
from xmlsearch.reading.paging import Pages
from xmlsearch.reading.readable import render_readable
from xmlsearch.reading.source import render_source


class Page(NamedTuple):
    """Pages and matches are numbered from 1."""

    html: str
    number: int
    pages: int
    match: int  # the current one, or 0
    matches: int
    matches_before: int  # the current one or, if there is none, the place shown
    focus: Location  # the element asked for, or that holds the match asked for
    outline: Outline


class _Aim(NamedTuple):
    piece: int
    offset: int
    match: int | None  # from 0
    focus: Location


def open_page(
    wanted: Location,
    q: str = "",
    tag: str = "",
    *,
    page: int = 0,
    match: int = 0,
    at_start: bool = False,
    source: bool = False,
    staff: bool = False,
    link: Callable[[str], str] = str,
) -> Page:
    """The page with this number, else with this match, else with the wanted element.

    In that element it is the first match that is shown, unless `at_start`.
    A number past the last means the last. `link` gives the address of an XPath in the document.
    """
    snapshot, shown = wanted.snapshot, wanted.record
    pages, asked = Pages(shown), Asked.read(snapshot, q, tag)
    found: list[Matches] = []
    total = 0
    for at, top in shown.pieces:
        found.append(Matches(snapshot.parts[at], top, asked, total))
        total += found[-1].count

    if page:
        number = min(page, pages.count) - 1
        aim = _Aim(pages.piece_of(number), pages.window(number).start, None, shown)
    else:
        first = int(total > 0 and wanted == shown)
        aim = _start_of(wanted) if at_start else _aim(wanted, found, min(match, total) or first)
        number = pages.holding(aim.piece, aim.offset)
    piece, current, window = aim.piece, aim.match, pages.window(number)
    marks = Marks(window, found[piece], current, None if page else aim.focus.place.node)
    before = sum(each.count for each in found[:piece]) + found[piece].count_before(aim.offset)

    @cache
    def title(node: int) -> str:
        return Location(snapshot, Place(shown.pieces[piece].part, node)).title

    def record_link(node: int) -> str:
        address, text = escape_value(link(window.block.xpath(node))), escape_value(title(node))
        return f'<h2 dir="auto"><a href="{address}">{text or window.block.path(node)[-1]}</a></h2>'

    return Page(
        render_source(window, marks, staff=staff)
        if source
        else render_readable(window, marks, record_link, staff=staff),
        number + 1,
        pages.count,
        0 if current is None else current + 1,
        total,
        before if current is None else current,
        aim.focus,
        list_outline(window, title) if shown.is_list else outline(window),
    )


def _aim(wanted: Location, found: list[Matches], match: int) -> _Aim:
    """At the match with this number or, given 0, at the wanted element's first."""
    if match:
        piece = next(
            n for n, each in enumerate(found) if each.count and each.number[-1] >= match - 1
        )
        index = int(found[piece].number.searchsorted(match - 1))
        place = Place(wanted.record.pieces[piece].part, int(found[piece].found.node[index]))
        return _Aim(
            piece, found[piece].offset_of(index), match - 1, Location(wanted.snapshot, place)
        )
    if (first := found[0].first_in(wanted.place.node)) is not None:
        return _Aim(0, found[0].offset_of(first), int(found[0].number[first]), wanted)
    return _start_of(wanted)


def _start_of(wanted: Location) -> _Aim:
    block, node = wanted.block, wanted.place.node
    element = node if node < block.elements else block.parent[node]
    return _Aim(0, int(block.opening[element]), None, wanted)
