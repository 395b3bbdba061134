"""What became of each file."""

from dataclasses import dataclass, field
from typing import Any

from xmlsearch.limits import Refusal

# A stored report names this many files of each kind. Its counts are always complete.
FILES_NAMED = 1_000


@dataclass
class Report:
    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    reindexed: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # with the cause
    refused: dict[str, Refusal] = field(default_factory=dict)

    def counts(self) -> dict[str, int]:
        return {kind: len(files) for kind, files in vars(self).items()}

    def summary(self) -> str:
        counts = [f"{count:,} {kind}" for kind, count in self.counts().items() if count]
        return ", ".join(counts) or "no files"

    def as_json(self) -> dict[str, Any]:
        files = {
            kind: [self._describe(name) for name in sorted(names)[:FILES_NAMED]]
            for kind, names in vars(self).items()
        }
        return {"summary": self.summary(), "counts": self.counts(), "files": files}

    def _describe(self, name: str) -> dict[str, Any]:
        if refusal := self.refused.get(name):
            return {"name": name, "line": refusal.line, "cause": refusal.cause}
        if name in self.skipped:
            return {"name": name, "cause": self.skipped[name]}
        return {"name": name}
