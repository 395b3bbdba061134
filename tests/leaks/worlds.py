"""Two sites that are alike except for what is to be kept secret."""

import random

_TOPICS = (
    ["harbour", "lantern", "ferry", "anchor", "pilot"],
    ["orchard", "cider", "graft", "blossom", "ladder"],
    ["quarry", "slate", "chisel", "wagon", "powder"],
    ["chapel", "organ", "hymn", "steeple", "candle"],
)
_ASIDE_BYTES = 330


def _sentences(words, rng):
    return ". ".join(f"The {rng.choice(words)} and the {rng.choice(words)}" for _ in range(4))


def ledger(seed, aside=lambda number: ""):
    """Enough records, on distinct topics, to have suggestions and topics of its own."""
    rng = random.Random(seed)
    entries = []
    for number in range(48):
        words = _TOPICS[number % len(_TOPICS)]
        own = f"<title>{rng.choice(words)} {number}</title><p>{_sentences(words, rng)}</p>"
        entries.append(f"<entry>{own}{aside(number)}</entry>")
    return f"<ledger>{''.join(entries)}</ledger>"


def secret_ledger(audience="external"):
    rng = random.Random(1)

    def aside(number):
        words = ["qzxfinch", "qzxmeadow", "lantern", "qzxbribe"] if number % 4 == 0 else ["qzxowl"]
        text = f"qzxheading</head><qzxtag qzxkey='{number % 7}'>{_sentences(words, rng)}</qzxtag>"
        return _aside(f"<head>{text}", audience)

    return ledger("secret", aside)


def harmless_ledger(audience="external"):
    """The same but for what its asides hold: other tags, other words and other counts."""
    return ledger("secret", lambda _: _aside("<remark>nothing of note</remark>", audience))


def _aside(content, audience):
    # Readers are told a file's size, so that must not differ.
    assert len(content) <= _ASIDE_BYTES
    return f"<aside audience='{audience}'>{content:<{_ASIDE_BYTES}}</aside>"
