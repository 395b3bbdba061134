"""Small collections with planted subjects."""

import random

SUBJECTS = {
    "river": ["bank", "otter", "reed bed", "flood plain", "kingfisher", "willow", "silt"],
    "money": ["bank", "loan", "savings account", "mortgage", "cashier", "vault", "overdraft"],
    "baking": ["oven", "sourdough", "rye flour", "yeast", "crust", "baker", "dough"],
    "sailing": ["mast", "harbour", "spring tide", "rudder", "keel", "skipper", "anchor"],
}
SURNAMES = {"river": "Okafor", "money": "Lindqvist", "baking": "Moreau", "sailing": "Tanaka"}
LINKS = [" and the ", ", with a ", " by the ", "; then the ", " or some ", " under a ", ". The "]


def sentence(concepts, chance):
    return "".join(chance.choice(LINKS) + concept for concept in concepts).lstrip(" ,;.") + "."


def notes(subjects=tuple(SUBJECTS), each=30, seed=1, extra=""):
    """A list of records, each with an author and four concepts of one subject."""
    chance = random.Random(seed)
    records = [
        f"<note><surname>{SURNAMES[subject]}</surname>"
        f"<p>{sentence(chance.sample(SUBJECTS[subject], 4), chance)}</p>{extra}</note>"
        for _ in range(each)
        for subject in subjects
    ]
    return f"<notes>{''.join(records)}</notes>"


def paragraphs(*texts, attributes=""):
    records = "".join(f"<note><p>{text}</p></note>" for text in texts)
    return f"<notes{attributes}>{records}</notes>"
