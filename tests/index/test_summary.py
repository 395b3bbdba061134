import random
from collections import Counter, defaultdict

from lxml import etree

from conceptemy import MAX_VALUES
from tests.shelf import Shelf
from xmlsearch.index.summary import summary
from xmlsearch.index.tallies import COUNTS


def random_xml(rng, depth=0):
    tag = rng.choice("ab")
    attribute = rng.choice(["", ' k="x"', ' k="y z"'])
    children = [random_xml(rng, depth + 1) for _ in range(rng.randint(0, 3) * (depth < 3))]
    text = rng.choice(["", " one two "]) if children else " leaf "
    return f"<{tag}{attribute}>{text}{''.join(children)}</{tag}>"


def counted_plainly(files):
    counts, values = defaultdict(Counter), defaultdict(Counter)
    for root in map(etree.fromstring, files):
        for element in root.iter():
            path = tuple(step.tag for step in [element, *element.iterancestors()])[::-1]
            earlier = list(element.itersiblings(element.tag, preceding=True))
            parent = element.getparent()
            counts[path].update(
                count=1,
                with_text=int(bool(element.text)),
                inline=int(parent is not None and bool(parent.text)),
                parents=int(not earlier),
                words=len(" ".join(element.itertext()).split()),
                leading=int(parent is not None and parent[0] is element),
            )
            if value := element.get("k"):
                unlike = int(all(other.get("k") != value for other in earlier))
                counts[*path, "@k"].update(
                    count=1, parents=1, words=len(value.split()), unlike=unlike
                )
                values[*path, "@k"][value] += 1
    return {p: ([c[name] for name in COUNTS], dict(values[p])) for p, c in counts.items()}


def counted_by(shelf):
    return {
        path: ([getattr(stats, name) for name in COUNTS], dict(stats.values or {}))
        for path, stats in summary(shelf.snapshot).items()
    }


def test_counts_do_not_depend_on_blocks_masks_or_merges(tmp_path):
    rng = random.Random(5)
    files = {f"{n}.xml": random_xml(rng) for n in range(30)}
    shelf = Shelf(tmp_path).add(files, pieces_per_block=7)
    assert counted_by(shelf) == counted_plainly(files.values())
    for name in rng.sample(sorted(files), 20):
        shelf.delete(name)
        del files[name]
    assert counted_by(shelf) == counted_plainly(files.values())
    shelf.merge()
    assert counted_by(shelf) == counted_plainly(files.values())


def test_internal_elements_leave_no_trace(tmp_path):
    xml = '<a><b k="open">x</b><b audience="internal" k="secret"><c>y</c></b></a>'
    found = counted_by(Shelf(tmp_path).add(xml))
    assert set(found) == {("a",), ("a", "b"), ("a", "b", "@k")}
    assert found["a", "b", "@k"][1] == {"open": 1}


def test_too_many_values_are_not_listed_even_if_each_block_has_few(tmp_path):
    def rows(prefix):
        return "<a>" + "".join(f'<b k="{prefix}{n}"/>' for n in range(MAX_VALUES)) + "</a>"

    shelf = Shelf(tmp_path).add({"x.xml": rows("x")})
    assert len(summary(shelf.snapshot)["a", "b", "@k"].values) == MAX_VALUES
    assert not summary(shelf.add({"y.xml": rows("y")}).snapshot)["a", "b", "@k"].values


def test_a_deleted_document_takes_all_its_words_with_it_however_many(tmp_path):
    files = {"long.xml": f"<a><b>{'word ' * 70_000}</b></a>", "short.xml": "<a><b>word</b></a>"}
    shelf = Shelf(tmp_path).add(files)
    shelf.delete("long.xml")
    assert counted_by(shelf) == counted_plainly([files["short.xml"]])
