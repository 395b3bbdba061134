"""Tag paths: the small part of XPath that names elements and attributes."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from xmlsearch.documents.names import Element, earlier_children, local_name
from xmlsearch.limits import NESTING, Refusal
from xmlsearch.text.markers import without_markers

_NAME = r"""[^\s/\[\]@=~<>"'()*,|!?&#$%^+;{}\\]+"""
_STEP = re.compile(rf"\s*(//|/|)\s*(@?)((?:\*:)?{_NAME}|\*)")
_PREDICATE = re.compile(
    rf"""\s*\[\s*(?:(?P<position>[0-9]{{1,9}})|@?(?P<name>{_NAME})\s*(?:(?P<operator>~?=)\s*"""
    r"""(?:'(?P<single>(?:[^']|'')*)'|["“](?P<double>[^"”]*)["”]|[‘’](?P<curly>[^’]*)’"""
    r"""|(?P<bare>[^\]\s'"]+)))?)\s*\]"""
)
_START_TAG = re.compile(rf"""<\s*/?({_NAME})((?:\s+{_NAME}=(?:"[^"]*"|'[^']*'))*)\s*/?>""")
_ATTRIBUTE = re.compile(rf"""{_NAME}=(?:"[^"]*"|'[^']*')""")
ANY = "*"


class Predicate(NamedTuple):
    """`[@name]`, `[@name='value']` or `[@name~='one of a list']`."""

    attribute: str
    operator: str = ""
    value: str = ""


class Step(NamedTuple):
    """`name` is a local name in folded case, or ANY; an attribute's has an "@" before it."""

    name: str
    anywhere_below: bool
    predicates: tuple[Predicate, ...] = ()
    position: int | None = None

    def accepts(self, folded_name: str) -> bool:
        wildcard = "@" + ANY if folded_name.startswith("@") else ANY
        return self.name in (folded_name, wildcard)


type TagPath = tuple[Step, ...]


@lru_cache(maxsize=1024)
def parse_tag_path(typed: str) -> TagPath:
    """Reads `author/name`, `book//title`, `<name>`, `datafield[@tag='650']`, `@role` and so on."""
    path, rest = read_tag_path(typed)
    if rest or not path:
        raise Refusal(
            f"“{typed}” is not a tag path. Write a tag (name), a path (author/name), "
            "an attribute (@role) or a condition (note[@type='draft'])"
        )
    return path


def read_tag_path(typed: str) -> tuple[TagPath, str]:
    """As much of the text as is a tag path, and the rest."""
    text = without_markers(typed).strip()
    if text.startswith("<") and (tag := _START_TAG.fullmatch(text)):
        text = tag[1] + "".join(f"[@{pair}]" for pair in _ATTRIBUTE.findall(tag[2]))
    text = text.strip("<>").removeprefix("./").rstrip("/")
    steps: list[Step] = []
    at = 0
    while at < len(text) and len(steps) <= NESTING and (found := _STEP.match(text, at)):
        axis, sign, name = found.groups()
        if steps and (not (axis or sign) or steps[-1].name.startswith("@")):
            break
        step = Step(sign + local_name(name).casefold(), axis == "//" or not (axis or steps))
        at = found.end()
        while at < len(text) and (test := _PREDICATE.match(text, at)):
            step, at = _with_predicate(step, test), test.end()
        steps.append(step)
    return tuple(steps), text[at:].strip()


def _with_predicate(step: Step, test: re.Match[str]) -> Step:
    if test["position"]:
        return step._replace(position=int(test["position"]))
    value = (test["single"] or "").replace("''", "'") or test["double"] or test["curly"]
    name = "@" + local_name(test["name"]).casefold()
    predicate = Predicate(name, test["operator"] or "", value or test["bare"] or "")
    return step._replace(predicates=(*step.predicates, predicate))


def quoted(value: str) -> str:
    """A value as a predicate spells it."""
    return "'" + value.replace("'", "''") + "'"


def as_xpath(path: TagPath) -> etree.XPath:
    """The same selection for an lxml tree. Its values travel as functions, never as XPath text."""
    strings: list[str] = []

    def string(value: str) -> str:
        strings.append(value)
        return f"given({len(strings) - 1})"

    def named(name: str) -> str:
        bare = name.removeprefix("@")
        test = "" if bare == ANY else f"[folded(local-name())={string(bare)}]"
        return ("@*" if name.startswith("@") else "*") + test

    def condition(predicate: Predicate) -> str:
        tests = {
            "": "",
            "=": f"[.={string(predicate.value)}]",
            "~=": f"[contains(concat(' ',normalize-space(),' '),{string(f' {predicate.value} ')})]",
        }
        return f"[{named(predicate.attribute)}{tests[predicate.operator]}]"

    expression = "".join(
        ("//" if step.anywhere_below else "/")
        + named(step.name)
        + (
            ""
            if step.position is None or step.name[0] == "@"
            else f"[position() + earlier() = {step.position}]"
        )
        + "".join(map(condition, step.predicates))
        for step in path
    )
    functions: dict[tuple[str | None, str], Callable[..., object]] = {
        (None, "given"): lambda _, number: strings[int(number)],
        (None, "folded"): lambda _, name: name.casefold(),
        (None, "earlier"): lambda at: _earlier_siblings(at.context_node),
    }
    return etree.XPath(expression, extensions=functions)


def _earlier_siblings(element: Element) -> int:
    return earlier_children(element.getparent())[local_name(element.tag)]
