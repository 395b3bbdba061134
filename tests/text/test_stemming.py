from xmlsearch.text.folding import fold, fold_each
from xmlsearch.text.stemming import stems

WORDS = ["Größe", "\u0301", "Йод", "\u0306и", "ΟΔΌΣ", "Łódź", "أب", "\u0654ب", "ﬁn", "ꝛ"]


def test_words_folded_together_do_not_affect_each_other():
    assert fold_each(WORDS) == list(map(fold, WORDS))
    assert fold_each([]) == []


def test_an_accented_word_has_each_of_its_stems_once():
    found, of = stems("fr", ["aimées", "maisons", "été2", "hôtels"])
    assert sorted(zip(of, found, strict=True)) == [
        (0, "aim"),
        (0, "aime"),
        (1, "maison"),
        (3, "hotel"),
    ]
