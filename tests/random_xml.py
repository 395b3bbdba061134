"""Random XML with everything that is awkward to give back: namespaces, escapes and mixed text."""

from xml.sax.saxutils import escape

from lxml import etree

WORDS = ["oak", "elm", "Gärten", "源氏", "a<b", "R&D", '"q"', "]]>", "100%", "%s", "𝔘", "\r", "\t"]
NAMES = ["p", "hi", "sec", "head", "n:p", "row", "cell", "tbody", "lb", "name", "é"]


def _text(rng, most=4):
    text = " ".join(rng.choices(WORDS, k=rng.randint(1, most)))
    return escape(text, {'"': "&quot;", "\r": "&#13;", "\t": "&#9;"})


def random_element(rng, depth, name=None):
    name = name or rng.choice(NAMES)
    start = name + "".join(
        f' {attribute}="{_text(rng, 2)}"' for attribute in ("k", "n:v") if rng.random() < 0.25
    )
    declarations = ['xmlns="urn:d"', 'xmlns=""', 'xmlns:n="urn:other?a&amp;b"', 'xml:lang="de"']
    start += f" {rng.choice(declarations)}" if rng.random() < 0.15 else ""
    mixed, content = rng.random() < 0.5, []
    for _ in range(rng.randint(0, 3) if depth else 0):
        between = ["", "\n ", "<!-- c -->", "<?pi x?>"]
        content.append(rng.choice([f"{_text(rng)} ", "<![CDATA[<&>]]>"] if mixed else between))
        content.append(random_element(rng, depth - 1))
    content.append(f" {_text(rng)}" if mixed or (not content and rng.random() < 0.7) else "")
    return f"<{start}>{''.join(content)}</{name}>"


def random_file(rng):
    """One record, a list of them, or a list of lists. Its record tag is `rec`."""

    def records():
        return "\n".join(random_element(rng, 2, "rec") for _ in range(rng.randint(2, 12)))

    name, content = rng.choice(
        [
            lambda: ("rec", "".join(random_element(rng, 3) for _ in range(3))),
            lambda: ("list", records()),
            lambda: ("list", "".join(f'<part k="{n}">{records()}\n</part>' for n in range(3))),
        ]
    )()
    return f'<{name} xmlns:n="urn:n" k="root">{content}</{name}>'


def parse(xml):
    parser = etree.XMLParser(remove_comments=True, remove_pis=True)
    return etree.fromstring(xml.encode() if isinstance(xml, str) else xml, parser)


def shape(element):
    """All that an element says, whatever its prefixes are declared on."""
    inner = [(shape(child), child.tail or "") for child in element]
    return element.tag, element.prefix, element.items(), element.text or "", inner


def at_xpath(root, xpath):
    """The element or attribute value that one of the product's XPaths names."""
    steps = [step.partition("[") for step in xpath.split("/")[1:]]
    [found] = root.xpath(
        "".join(
            f"/{'@' * name.startswith('@')}*[local-name()='{name.lstrip('@')}']{bracket}{rest}"
            for name, bracket, rest in steps
        )
    )
    return found
