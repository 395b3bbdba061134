"""What the site's Jinja templates can call."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.urls import get_script_prefix, reverse
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from xmlsearch.search.result import Suggestion

Parameter = str | int | Sequence[str] | None


def query_string(**parameters: Parameter) -> str:
    """With its "?". Empty parameters are left out, and a list repeats its name."""
    pairs = [
        f"{_quoted(name)}={_quoted(str(one))}"
        for name, value in parameters.items()
        if value
        for one in ([value] if isinstance(value, str | int) else value)
    ]
    return "?" + "&".join(pairs) if pairs else ""


@lru_cache(maxsize=4096)  # a page repeats the query in most of its links
def _quoted(value: str) -> str:
    return quote(value, safe="/@:,", errors="replace")


def search_url(**parameters: Parameter) -> str:
    return get_script_prefix() + query_string(**parameters)


def url(name: str, /, *arguments: str | int, **parameters: Parameter) -> str:
    return _reversed(get_script_prefix(), name, arguments) + query_string(**parameters)


@lru_cache(maxsize=256)
def _reversed(_prefix: str, name: str, arguments: tuple[str | int, ...]) -> str:
    return reverse(name, args=arguments)


def static(path: str) -> str:
    return f"{settings.STATIC_URL}{path}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def share(count: float, total: float) -> str:
    """Only all is 100%, and only none is 0%."""
    percent = round(100 * count / total) if total else 0
    if 0 < count < total and percent in (0, 100):
        return ">99%" if percent else "<1%"
    return f"{percent}%"


def marked(text: str, marks: Iterable[tuple[int, int]]) -> Markup:
    pieces, at = [], 0
    for start, end in marks:
        pieces += [escape(text[at:start]), "<mark>", escape(text[start:end]), "</mark>"]
        at = end
    return Markup("".join([*pieces, escape(text[at:])]))


def breakable(path: str) -> Markup:
    """A path whose lines may break before its slashes."""
    return Markup(str(escape(path)).replace("/", "<wbr>/"))


def by_region(suggestions: list[Suggestion]) -> list[tuple[str, list[Suggestion]]]:
    """A heading over one suggestion would say little, so the lone ones come last, under none."""
    sizes = Counter(each.region for each in suggestions)
    regions = defaultdict(list)
    for each in suggestions:
        regions[each.region if sizes[each.region] > 1 else ""].append(each)
    return sorted(regions.items(), key=lambda region: not region[0])


def environment(**options: Any) -> Environment:
    options |= {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    made = Environment(**options)
    made.globals.update(url=url, search_url=search_url, static=static, site_root=get_script_prefix)
    made.globals.update(by_region=by_region)
    made.filters.update(
        number="{:,}".format, counted=counted, share=share, marked=marked, breakable=breakable
    )
    return made
