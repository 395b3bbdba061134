"""Draws queries from the XML itself, with a seed. It shares no code with any of the engines."""

import random
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path, PureWindowsPath

from lxml import etree

FORMS = ("word", "phrase", "and", "or", "prefix")
_WORD = re.compile(r"\w+")
_TAGS = 8
_SAMPLED_BYTES = 150 << 20


@dataclass(frozen=True)
class Query:
    form: str
    words: tuple[str, ...]
    tag: str  # empty for none
    # Every element with the tag has text and no child, so all engines mean the same by a hit.
    is_comparable: bool

    @property
    def typed(self) -> str:
        """In xmlsearch's language. Words are quoted because the peers do not stem."""
        quoted = [f'"{word}"' for word in self.words]
        special = {"phrase": f'"{" ".join(self.words)}"', "prefix": f"{self.words[0]}*"}
        return special.get(self.form) or (" OR " if self.form == "or" else " ").join(quoted)


def xml_files(folder: Path) -> list[Path]:
    def is_xml(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(64).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<")

    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return [path for path in paths if path.suffix not in (".dtd", ".ent") and is_xml(path)]


class _Beside(etree.Resolver):
    """A DTD comes from the file's own folder, or is empty."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def resolve(self, url: str, public_id: str | None, context: object) -> object:
        beside = self._folder / PureWindowsPath(url).name
        return self.resolve_string(beside.read_bytes() if beside.is_file() else b" ", context)


def text_elements(path: Path) -> Iterator[tuple[str, str, bool]]:
    """The path and own text of each element, and whether it is a leaf. Nothing, if broken."""
    parser = etree.XMLParser(
        load_dtd=True, resolve_entities=True, no_network=True, remove_comments=True, remove_pis=True
    )
    parser.resolvers.add(_Beside(path.parent))
    try:
        stack = [("", etree.fromstring(path.read_bytes(), parser))]
    except etree.XMLSyntaxError:
        return
    while stack:
        above, element = stack.pop()
        here = f"{above}/{str(element.tag).rpartition('}')[2]}"
        text = element.text or ""
        for child in element:
            stack.append((here, child))
            text += " " + (child.tail or "")
        yield here, text.strip(), not len(element)


def draw(folder: Path, seed: int, per_form: int = 20) -> list[Query]:
    """For each form, half with a tag and half without, evenly from the rarest to the commonest."""
    rng = random.Random(seed)
    files = xml_files(folder)
    rng.shuffle(files)
    words, pairs = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    irregular, size = set[str](), 0
    for file in files:
        if (size := size + file.stat().st_size) > _SAMPLED_BYTES and words:
            break
        for path, text, is_leaf in text_elements(file):
            tag = path.rpartition("/")[2]
            if not (is_leaf and text):
                irregular.add(tag.lower())
            found = _WORD.findall(text.lower())
            words[tag].update(found)
            if rng.random() < 0.1:
                pairs[tag].update(map(" ".join, pairwise(found)))
    # BaseX tells tags apart by case, and the others do not.
    irregular |= {tag for tag, count in Counter(map(str.lower, words)).items() if count > 1}
    tags = sorted(words, key=lambda tag: (-words[tag].total(), tag))
    tags = [tag for tag in tags[: 20 * _TAGS] if len(_usable(pairs[tag])) > 50]
    # The wordiest tags, and as many again of those on which totals can be compared.
    tags = tags[:_TAGS] + [tag for tag in tags[_TAGS:] if tag.lower() not in irregular][:_TAGS]
    for counts in words, pairs:
        everywhere = Counter[str]()
        for each in counts.values():
            everywhere.update(each)
        counts[""] = everywhere
    usable = {tag: (_usable(words[tag]), _usable(pairs[tag])) for tag in ["", *tags]}

    def pick(counts: list[tuple[int, str]], commonness: float) -> str:
        """An entry whose count is this far, on a log scale, from 1 to the greatest."""
        wanted = counts[-1][0] ** commonness
        nearest = counts[min(bisect_left(counts, (wanted, "")), len(counts) - 1)][0]
        alike = range(bisect_left(counts, (nearest, "")), bisect_left(counts, (nearest + 1, "")))
        return counts[rng.choice(alike)][1]

    queries = []
    for form in FORMS:
        for number in range(per_form):
            tag = rng.choice(tags) if number % 2 else ""
            commonness = number // 2 / (per_form // 2 - 1)
            single, double = usable[tag]
            chosen = {
                "word": [pick(single, commonness)],
                "prefix": [pick([e for e in single if len(e[1]) > 4], commonness)[:4]],
                "or": [pick(single, commonness), pick(single, rng.random() * commonness)],
            }.get(form) or pick(double, commonness).split()
            queries.append(
                Query(form, tuple(chosen), tag, bool(tag) and tag.lower() not in irregular)
            )
    return queries


def _usable(counts: Counter[str]) -> list[tuple[int, str]]:
    plain = re.compile("[a-z]{2,20}( [a-z]{2,20})?")
    return sorted((count, text) for text, count in counts.items() if plain.fullmatch(text))
