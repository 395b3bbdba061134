"""What the site's Jinja templates can call."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import starmap
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.urls import get_script_prefix, reverse
from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup, escape

from xmlsearch.search.result import Suggestion

Parameter = str | int | Sequence[str] | None


def query_string(**parameters: Parameter) -> str:
    """With its "?". Empty parameters are left out, and a list repeats its name."""
    return _joined(starmap(_assignment, parameters.items()))


def _assignment(name: str, value: Parameter) -> str:
    if not value:
        return ""
    if isinstance(value, (str, int)):
        return f"{_quoted(name)}={_quoted(str(value))}"
    return "&".join([f"{_quoted(name)}={_quoted(str(one))}" for one in value])


def _joined(assignments: Iterable[str]) -> str:
    joined = "&".join(filter(None, assignments))
    return joined and "?" + joined


@lru_cache(maxsize=64)  # a page repeats the query in most of its links
def _quoted(value: str) -> str:
    return quote(value, safe="/@:,", errors="replace")


def search_url(**parameters: Parameter) -> str:
    return get_script_prefix() + query_string(**parameters)


def search_links(state: Mapping[str, Parameter]) -> Callable[..., str]:
    """Gives the address of this search with some of its parameters changed."""
    root = get_script_prefix()
    written = {name: _assignment(name, value) for name, value in state.items()}

    def link(**changes: Parameter) -> str:
        changed = written.copy()
        for name, value in changes.items():
            changed[name] = _assignment(name, value)
        return root + _joined(changed.values())

    return link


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


def last_steps(path: str) -> str:
    above, *steps = f"/{path}".rsplit("/", 4)
    return " › ".join(["…", *steps] if above else steps)


def bar(count: float, total: float) -> Markup:
    """A share as a bar. It is SVG because the content security policy forbids inline styles."""
    width = max(100 * count / total, 1) if count else 0
    rect = f'<rect height="100%" width="{width:.1f}%"/>'
    return Markup(f'<svg class="bar" aria-hidden="true">{rect}</svg>')


def by_region(suggestions: list[Suggestion]) -> list[tuple[str, list[Suggestion]]]:
    """A heading over one suggestion would say little, so the lone ones come last, under none."""
    sizes = Counter(each.region for each in suggestions)
    regions = defaultdict(list)
    for each in suggestions:
        regions[each.region if sizes[each.region] > 1 else ""].append(each)
    return sorted(regions.items(), key=lambda region: not region[0])


class _Page(Template):
    def render(self, *arguments: Any, **names: Any) -> str:
        context = self.new_context(dict(*arguments, **names))
        try:
            return "".join(self.root_render_func(context))
        except Exception:
            self.environment.handle_exception()
        finally:
            # A page's own macros refer back to its context, which may hold megabytes, and would
            # keep it until the next garbage collection.
            context.vars.clear()


def environment(**options: Any) -> Environment:
    options |= {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    made = Environment(**options)
    made.template_class = _Page
    made.globals.update(url=url, search_url=search_url, static=static, site_root=get_script_prefix)
    made.globals.update(by_region=by_region)
    made.filters.update(bar=bar, last_steps=last_steps)
    made.filters.update(
        number="{:,}".format, counted=counted, share=share, marked=marked, breakable=breakable
    )
    return made
