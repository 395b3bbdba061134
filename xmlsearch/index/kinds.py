"""A block's kinds as arrays. A large block has thousands, and a search needs no object for each."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from xmlsearch.arrays import Ints, Numbering
from xmlsearch.documents.names import Path, folded_name, step_name
from xmlsearch.documents.table import Kind


class KindColumns:
    def __init__(self, rows: Sequence[Sequence[Any]]) -> None:
        parents, names, languages, hidden = zip(*rows, strict=True)
        spelt, spoken = Numbering[str](), Numbering[str]()
        self.parent, self.hidden = np.array(parents, np.int64), np.array(hidden, np.bool_)
        self._name, self.language = spelt(names), spoken(languages)
        self._names, self.codes = spelt.items, spoken.items

    def rows(self) -> list[Kind]:
        names = map(self._names.__getitem__, self._name.tolist())
        languages = map(self.codes.__getitem__, self.language.tolist())
        return list(
            map(Kind, self.parent.tolist(), names, languages, self.hidden.tolist(), strict=True)
        )

    def paths(self) -> list[Path]:
        steps = [(step_name(name),) for name in self._names]
        paths: list[Path] = []
        for parent, name in zip(self.parent.tolist(), self._name.tolist(), strict=True):
            paths.append(paths[parent] + steps[name] if parent >= 0 else steps[name])
        return paths

    def folded_names(self) -> tuple[list[str], Ints]:
        folded = Numbering[str]()
        numbers = folded(list(map(folded_name, self._names)))
        return folded.items, numbers[self._name]
