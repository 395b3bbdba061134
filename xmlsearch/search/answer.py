"""Puts together the usual result: totals, groups with their best hits, and ways on."""

from itertools import islice

from xmlsearch.index import Snapshot
from xmlsearch.limits import Refusal
from xmlsearch.search.advice import advise
from xmlsearch.search.evaluation import Search
from xmlsearch.search.request import Request
from xmlsearch.search.result import Result
from xmlsearch.search.suggestions import suggest, widen


def search(snapshot: Snapshot, request: Request) -> Result:
    """Never raises for any text in the request: one past a limit gives a result with an error."""
    try:
        return answer(Search(snapshot, request))
    except Refusal as refusal:
        return Result(request, error=str(refusal))


def outline(evaluated: Search) -> Result:
    """The result without its groups and hits."""
    request = evaluated.request
    result = Result(request, evaluated.total, notices=evaluated.notices)
    if request.suggest and evaluated.chosen is None:
        result.suggestions = suggest(evaluated.hits, request.q, evaluated.parsed)
        result.related = widen(evaluated.hits, request.q, evaluated.parsed)
    if result.total:
        result.records = evaluated.count_records()
    else:
        result.advice = advise(evaluated)
    return result


def answer(evaluated: Search) -> Result:
    request, result = evaluated.request, outline(evaluated)
    if not result.total:
        return result
    result.groups, best = evaluated.grouping.describe(request.per_group, evaluated.chosen)
    page = evaluated.page(request.offset, request.limit) if request.limit else []
    shown = iter(evaluated.show([number for numbers in [*best, page] for number in numbers]))
    for group, numbers in zip(result.groups, best, strict=True):
        group.hits = list(islice(shown, len(numbers)))
    result.hits = list(shown)
    return result
