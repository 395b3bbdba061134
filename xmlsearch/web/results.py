"""The home page and the pages of results. Everything that a reader chooses is in the address."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from math import ceil
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import get_script_prefix
from django.views.decorators.http import require_safe

from xmlsearch import limits
from xmlsearch.catalog import indexes_for
from xmlsearch.exploring.concordance import Concordance
from xmlsearch.exploring.exactness import with_exact_spelling
from xmlsearch.exploring.likely_facets import likely_facets
from xmlsearch.exploring.listing import hit_ranks, list_hits, list_records
from xmlsearch.exploring.overview import overviews
from xmlsearch.limits import Refusal
from xmlsearch.query import tree
from xmlsearch.search import Hit, Request, Search
from xmlsearch.search.answer import outline
from xmlsearch.search.facets import COLLECTION, FILE, facet, narrowed, tally
from xmlsearch.web.charts import timeline
from xmlsearch.web.counting import keyed_fields, meant_by, with_records
from xmlsearch.web.parameters import (
    read_choice,
    read_list,
    read_number,
    read_order,
    read_search,
    read_text,
)
from xmlsearch.web.templating import Parameter, search_links

type Context = dict[str, Any]

_SINGLE = ("q", "tag", "group", "path", "view", "by", "rows", "sort", "order", "spelling")
_REPEATED = ("collection", "where", "is")
_GROUPS, _ROWS, _LINES, _VALUES = 10, 20, 50, 50  # on a page


@require_safe
def search_page(request: HttpRequest) -> HttpResponse:
    snapshot, asked = read_search(request)
    state: dict[str, Parameter] = {name: read_text(request, name) for name in _SINGLE}
    state |= {name: read_list(request, name) for name in _REPEATED}
    site_root = get_script_prefix()

    def address(hit: Hit) -> str:
        return hit.url(asked, site_root)

    context: Context = {
        "asked": asked,
        "state": state,
        "link": search_links(state),
        "address": address,
        "searched": {collection.name: collection for collection in snapshot.collections},
        "offered": indexes_for(request.user) if state["collection"] else snapshot.collections,
        "error": "",
    }
    if not (asked.q.strip() or asked.tag.strip()):
        return render(request, "home.html", context | {"overviews": overviews(snapshot)})
    template = "search.html"
    try:
        found = Search(snapshot, asked)
        context["result"] = outline(found)
        if found.total:
            page = _Results(request, found)
            # A view that is refused leaves the rest of the page standing, to choose again from.
            context |= page.frame()
            template = f"results/{page.view}.html"
            context |= _VIEWS[page.view](page)
    except Refusal as refusal:
        context["error"] = str(refusal)
    return render(request, template, context, status=400 if context["error"] else 200)


class _Results:
    """What the views of a search with hits show."""

    def __init__(self, request: HttpRequest, found: Search) -> None:
        self._request, self._found, asked = request, found, found.request
        self._order = read_order(request)
        # The overview keeps every group in sight while one of them is chosen.
        is_narrowed = bool(asked.group or asked.path)
        among = narrowed(found.hits, None, asked.where) if is_narrowed else found.chosen
        self._groups, self._best = found.grouping.describe(Request.per_group, among)
        self.view = read_choice(request, "view", _VIEWS)
        if self.view == "concordance" and not found.hits.sought:
            self.view = "groups"
        if self.view == "groups" and (is_narrowed or len(self._groups) == 1):
            self.view = "list"

    def frame(self) -> Context:
        asked = self._found.request
        places = {asked.group, asked.path} - {""}
        current = (
            group
            for group in (self._groups if places else ())
            if any(path.place in places for path in group.paths)
        )
        frame = self._exactness() | {
            "view": self.view,
            "groups": self._groups,
            "group_total": sum(group.count for group in self._groups),
            "current": next(current, self._groups[0] if len(self._groups) == 1 else None),
            "has_words": bool(self._found.hits.sought),
            "order": self._order,
            "by": self._by(),
        }
        return frame | self._things_to_count() if self.view == "count" else frame

    def _exactness(self) -> Context:
        found = self._found
        parts = (part for text in found.hits.sought for part in tree.walk(text))
        exactness = {part.match == "exact" for part in parts if isinstance(part, tree.Word)}
        is_exact = exactness == {True}
        switched = with_exact_spelling(found.request.q, not is_exact) if exactness else ""
        return {"is_exact": is_exact, "switched": switched}

    def _things_to_count(self) -> Context:
        return {
            "likely": keyed_fields(self._groups) + likely_facets(self._found.hits),
            "meant_by": partial(meant_by, self._found.snapshot),
        }

    def _by(self) -> str:
        default = COLLECTION if len(self._found.snapshot.collections) > 1 else FILE
        return read_text(self._request, "by").strip() or default

    def _paged(self, total: int, size: int) -> tuple[int, Context]:
        """The first row of the page asked for; of the last page, if there are not so many."""
        pages = max(ceil(min(total, limits.PAGING_DEPTH) / size), 1)
        page = min(read_number(self._request, "page", 1, limits.PAGING_DEPTH, least=1), pages)
        offset = (page - 1) * size
        is_cut = page == pages and total > limits.PAGING_DEPTH
        return offset, {"page": page, "pages": pages, "offset": offset, "is_cut": is_cut}

    def groups(self) -> Context:
        offset, paging = self._paged(len(self._groups), _GROUPS)
        groups, best = self._groups[offset:][:_GROUPS], self._best[offset:][:_GROUPS]
        hits = iter(self._found.show([number for numbers in best for number in numbers]))
        shown = [list(islice(hits, len(numbers))) for numbers in best]
        return paging | {"shown": list(zip(groups, shown, strict=True))}

    def hits(self) -> Context:
        offset, paging = self._paged(self._found.total, _ROWS)
        return paging | {"rows": list_hits(self._found, self._order, offset, _ROWS)}

    def records(self) -> Context:
        offset, paging = self._paged(self._found.count_records(), _ROWS)
        return paging | {"rows": list_records(self._found, self._order, offset, _ROWS)}

    def concordance(self) -> Context:
        found = self._found
        matches = Concordance(found, self._request.GET.get("spelling", ""))
        offset, paging = self._paged(matches.total, _LINES)
        return paging | {
            "matches": matches,
            "lines": matches.lines(offset, _LINES, hit_ranks(found, self._order)),
        }

    def counts(self) -> Context:
        found = self._found
        by_value = read_choice(self._request, "rows", ("count", "value")) == "value"
        values = facet(found.hits, self._by(), found.chosen)
        counts = tally(values, by_value=by_value)
        offset, paging = self._paged(len(counts), _VALUES)
        return paging | {
            "counts": with_records(found, values, counts[offset : offset + _VALUES]),
            "values": sum(bool(each.value) for each in counts),
            "most": max(each.count for each in counts),
            "timeline": timeline(counts),
        }


_VIEWS: dict[str, Callable[[_Results], Context]] = {
    "groups": _Results.groups,
    "list": _Results.hits,
    "records": _Results.records,
    "concordance": _Results.concordance,
    "count": _Results.counts,
}
