"""A streaming parser that reads nothing but the file and the DTDs it is handed."""

import codecs
import re
from collections.abc import Callable
from functools import cache
from html.entities import html5
from typing import Any

from lxml import etree

from xmlsearch.documents.chunking import ENCODING_ADVICE
from xmlsearch.documents.names import Element
from xmlsearch.limits import NESTING, Refusal

type Companion = Callable[[str], bytes | None]

_PREDEFINED = {"amp", "lt", "gt", "quot", "apos"}
_PROLOG = re.compile(
    rb"(<\?xml\s[^>]*>)?((?:\s|<!--.*?-->|<\?.*?\?>)*+)(?:(<!DOCTYPE\s+[^\s\[>]+)(\s+[SP])?)?",
    re.DOTALL,
)
_NAMED_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)(\w+);")
_INTERNAL = re.compile(rb"""["']\s*internal\s*["']""", re.IGNORECASE)
_JARGON = re.compile(r"^(xml\w+|EntityRef|StartTag): |, (see xml\w+|use XML_\w+ option)")
_STANDARD_DTD = "xmlsearch-standard-entities"
# Faults that cannot affect the text. libxml2 stops reporting after 100, so fewer are tolerated.
_HARMLESS = re.compile("DTD_|WAR_NS_URI")
_MOST_HARMLESS = 99
_PARSER_OPTIONS: dict[str, Any] = {
    "no_network": True,
    "huge_tree": True,
    "collect_ids": False,
    "remove_comments": True,
    "remove_pis": True,
    "load_dtd": True,
    "resolve_entities": True,
    "recover": True,  # only to get past harmless faults: every other one in the log refuses
}
# By a part of the name of libxml2's error.
_ADVICE = {
    "UNSUPPORTED_ENCODING": "correct its name in the first line, or save the file as UTF-8",
    "ENCODING": ENCODING_ADVICE,
    "XMLDECL": "check the first line, and that the encoding it names is the file's real one",
    "UNDECLARED_ENTITY": "add the DTD or entity file that defines it, or write the character",
    "ERR_NAME_REQUIRED": "a bare & or < in text must be written &amp; or &lt;",
    "SEMICOL_MISSING": "a bare & in text must be written &amp;",
    "TAG_NAME_MISMATCH": "every tag must be closed, in the order it was opened",
    "NOT_FINISHED": "the file ends too early; it may have been cut short",
    "DOCUMENT_END": "a file must have one outermost element; wrap its entries in one",
    "DOCUMENT_EMPTY": "the file is empty or does not start with a tag",
    "INVALID_CHAR": "remove this control character, which XML does not allow",
    "UNDEFINED_NAMESPACE": "declare the prefix with an xmlns attribute",
    "RESOURCE_LIMIT": f"past the limit on entity growth, or on nesting ({NESTING} levels)",
}


@cache
def _standard_entity_texts() -> dict[bytes, bytes]:
    return {
        name[:-1].encode(): "".join(f"&#38;#{ord(letter)};" for letter in text).encode()
        for name, text in html5.items()
        if name.endswith(";") and name[:-1] not in _PREDEFINED
    }


def _standard_entities(used: set[bytes] | None) -> bytes:
    """A DTD of the standard named characters. Reading all 2,000 would slow a small file tenfold."""
    texts = _standard_entity_texts()
    # Never empty: where the missing file was meant as content, this must fail, not vanish.
    names = texts if used is None else (used | {b"nbsp"}) & texts.keys()
    return b"".join(b'<!ENTITY %b "%b">' % (name, texts[name]) for name in names)


def _entities_in(data: bytes) -> set[bytes]:
    return set(_NAMED_ENTITY.findall(data, data.find(b"&"), data.rfind(b"&") + 100))


def _with_external_dtd(head: bytes) -> bytes:
    """Makes a file that names no DTD ask for the standard entities. No line moves."""
    prolog = _PROLOG.match(head)
    assert prolog  # every part of the pattern is optional
    declaration, between, doctype, external = prolog.groups(b"")
    reference = b"" if external else b' SYSTEM "%b"' % _STANDARD_DTD.encode()
    doctype = doctype + external + reference if doctype else b"<!DOCTYPE any%b>" % reference
    declaration = re.sub(rb"""(standalone\s*=\s*["'])yes""", rb"\1no", declaration)
    return declaration + between + doctype + head[prolog.end() :]


class _Resolver(etree.Resolver):
    """Answers every request itself: declining one would make libxml2 read the local file."""

    def __init__(self, companion: Companion, used: set[bytes] | None) -> None:
        self._companion = companion
        self._used = used
        self.missing: list[str] = []
        self.may_default_to_internal = False

    def resolve(self, url: str | None, public_id: str | None, context: Any, /) -> Any:
        found = self._companion(url) if url and url != _STANDARD_DTD else None
        if found is None:
            self.missing.append(url or "")
            found = _standard_entities(self._used)
        else:
            if self._used is not None:
                self._used |= _entities_in(found)
            if str(url).lower().endswith(".dtd") and b"\0" not in found:
                found += b"\n" + _standard_entities(self._used)  # its own definitions come first
        self.may_default_to_internal |= bool(_INTERNAL.search(found))
        return self.resolve_string(found or b" ", context, base_url=url)


class Parser:
    """Builds a tree from chunks of a file. Raises Refusal rather than lose or garble any text."""

    def __init__(self, head: bytes, companion: Companion, *, is_whole: bool) -> None:
        byte_order_mark = codecs.BOM_UTF8 if head.startswith(codecs.BOM_UTF8) else b""
        body = head.removeprefix(byte_order_mark).lstrip()
        self._skipped_lines = head[: len(head) - len(body)].count(b"\n")
        used = _entities_in(body) if is_whole else None
        if used != set() and body.startswith(b"<") and b"\0" not in body[:4]:
            body = _with_external_dtd(body)
        body = byte_order_mark + body
        self._resolver = _Resolver(companion, used)
        self._resolver.may_default_to_internal = b"<!ATTLIST" in body and bool(
            _INTERNAL.search(body)
        )
        self._root: Element | None = None
        if is_whole:
            # A pull parser would refer to itself, and so wait for the garbage collector.
            self._parser = self._new_parser(etree.XMLParser)
            self._checked(self._parser.feed, body)
        else:
            # An event for the root alone gives hold of the tree while it grows.
            root_tag = self._root_tag(body)
            self._parser = self._new_parser(etree.XMLPullParser, events=("start",), tag=root_tag)
            self.feed(body)

    def tree(self) -> Element:
        """What has been parsed so far."""
        assert self._root is not None
        # Of a DTD's default attributes only this one is applied, since ignoring it would leak.
        for element in self._root.iter() if self._resolver.may_default_to_internal else ():
            if element.get("audience", "").strip().lower() == "internal":
                element.set("audience", "internal")
        return self._root

    def feed(self, chunk: bytes) -> None:
        """The next chunk of a file whose head was not all of it."""
        self._checked(self._parser.feed, chunk)
        for _, element in self._parser.read_events():
            self._root = element if self._root is None else self._root

    def close(self) -> None:
        self._root = self._checked(self._parser.close)

    def _new_parser(self, kind: Callable[..., Any], **watched: Any) -> Any:
        parser = kind(**watched, **_PARSER_OPTIONS)
        parser.resolvers.add(self._resolver)
        return parser

    def _root_tag(self, head: bytes) -> str:
        self._parser = self._new_parser(etree.XMLPullParser, events=("start",))
        for at in range(0, len(head), 4096):
            self._checked(self._parser.feed, head[at : at + 4096])
            for _, element in self._parser.read_events():
                return str(element.tag)
        raise Refusal("no element starts near the beginning of the file", 1)

    def _checked(self, step: Callable[..., Any], *arguments: bytes) -> Any:
        try:
            outcome = step(*arguments)
        except etree.XMLSyntaxError as error:
            self._refuse_logged_fault()
            raise Refusal(_ADVICE["DOCUMENT_EMPTY"], 1) from error
        self._refuse_logged_fault()
        return outcome

    def _refuse_logged_fault(self) -> None:
        for number, entry in enumerate(self._parser.feed_error_log):
            is_fault = entry.level >= etree.ErrorLevels.ERROR or "UNDECLARED" in entry.type_name
            if is_fault and (number >= _MOST_HARMLESS or not _HARMLESS.match(entry.type_name)):
                raise self._refusal(entry)

    def _refusal(self, entry: Any) -> Refusal:
        advice = [text for part, text in _ADVICE.items() if part in entry.type_name]
        cause = ": ".join([_JARGON.sub("", entry.message).strip().rstrip(".!"), *advice[:1]])
        if entry.filename in self._resolver.missing:
            cause = f"it includes {entry.filename}, which is not among the files given"
            return Refusal(cause)
        if entry.filename != "<string>":
            return Refusal(f"in {entry.filename}, line {entry.line}: {cause}")
        return Refusal(cause, entry.line + self._skipped_lines)
