"""Attributes that stand in for tag names split groups. No others do."""

from itertools import product

import pytest

from conceptemy.grouping import MAX_VALUE_GROUPS


def table(attributes, rows=6, columns=3, inner="salt"):
    def row(r):
        return "".join(f"<cell {attributes(r, c)}>{inner}</cell>" for c in range(columns))

    return ["<table>" + "".join(f"<row>{row(r)}</row>" for r in range(rows)) + "</table>"]


def test_a_field_name_splits_the_field(groups):
    files = table(lambda r, c: f'id="x{r}y{c}" of="{("town", "trade", "kin")[c]}" type="text"')
    expected = {f"cell in row (of={name})" for name in ("town", "trade", "kin")}
    assert set(groups(files, "cell")) == set(groups(files, q="salt")) == expected


def test_a_numeric_code_splits_the_children_too(groups):
    inner = '<sub code="a">salt</sub><sub code="b">salt</sub>'
    files = table(lambda r, c: f'n="{c + 1}" code="{(100, 245, 650)[c]}"', inner=inner)
    assert set(groups(files, "sub")) == {f"sub in cell (code={code})" for code in (100, 245, 650)}


def test_a_value_is_grouped_by_the_key_beside_it_and_the_key_is_not_split(groups):
    keys = ("lit", "paved", "surface")
    files = table(lambda r, c: f'a="{("yes", "yes", "sand")[c]}" z="{keys[c]}"', inner="")
    assert set(groups(files, "@a")) == {f"@a in cell (z={key})" for key in keys}
    assert list(groups(files, "@z")) == ["@z in cell"]


@pytest.mark.parametrize(
    "attribute",
    [
        lambda r, c: f'n="{c + 1}"',
        lambda r, c: f'n="{c:03}"',
        lambda r, c: f'n="{5 * c + 110}"',
        lambda r, c: f'n="{"abcd"[c]}"',
        lambda r, c: f'n="{("i", "ii", "iii", "iv")[c]}"',
        lambda r, c: f'ref="note{c + 1}"',
        lambda r, c: f'ref="r{r}c{c}"',
        lambda r, c: f'uid="{"qwerty"[r]}{"zxcv"[c]}k"',
        lambda r, c: f'width="{(8, 40, 120, 75)[c]}"',
        lambda r, c: f'at="{(0.5, 1.25, 3.0, 9.75)[c]}"',
        lambda r, c: f'when="{(1850, 1871, 1900, 1933)[c]}-05-01"',
        lambda r, c: f'xml:lang="{("en", "de", "fr", "nl")[c]}"',
        lambda r, c: f'state="{("draft", "final")[r % 2]}"',
    ],
)
def test_identifiers_counters_and_properties_never_split(groups, attribute):
    assert list(groups(table(attribute, columns=4), "cell")) == ["cell in row"]


def test_elements_without_the_key_keep_the_plain_label(groups):
    files = table(lambda r, c: "" if r == c == 0 else f'of="{("town", "trade", "kin")[c]}"')
    assert "cell in row" in groups(files, "cell")
    assert len(groups(files, "cell")) == 4


def test_past_the_limit_the_rarest_values_share_a_group(groups):
    def name(r, c):
        rare = "rare" if c >= MAX_VALUE_GROUPS and r < 3 else "name"
        c %= MAX_VALUE_GROUPS
        return f'of="{rare}{chr(97 + c // 26)}{chr(97 + c % 26)}"'

    found = groups(table(name, columns=MAX_VALUE_GROUPS + 10), "cell")
    assert len(found) == MAX_VALUE_GROUPS + 1
    assert "cell in row (other values)" in found
    assert not any("rare" in label for label in found)


@pytest.mark.parametrize(
    ("entry", "entries"),
    [
        ("<item id2='{}'><title>salt</title><year>1900</year></item>", 30),
        ("<item id2='{}'>salt</item>", 600),
    ],
)
def test_the_identifiers_of_a_list_do_not_split_its_editions(groups, entry, entries):
    names = ["".join(letters) for letters in product("bcdfghjklm", repeat=3)][:entries]
    edition = "<list>" + "".join(map(entry.format, names)) + "</list>"
    assert len(groups([edition] * 4, q="salt")) == 1
