"""What an import has added, in words."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypedDict

from annotation.common.phrasing import counted, listed


def in_words(counts: Iterable[Mapping[str, int]]) -> list[str]:
    """In an order of their own, since PostgreSQL does not keep that of stored JSON."""
    total = sum(map(Counter, counts), Counter[str]())
    texts = ["document", "segment", "translation", "translated segment", "empty output"]
    nouns = dict.fromkeys([*texts, "rater", "segment rating", "document rating", "score", *sorted(total)])
    return [counted(total[noun], noun) for noun in nouns if total[noun]]


class SummaryData(TypedDict):
    file: str
    holds: str
    added: dict[str, int]
    remarks: list[str]


@dataclass
class ImportSummary:
    file_name: str
    holds: str
    # Counts by what was counted, in the singular.
    added: Counter[str]
    remarks: list[str]

    @property
    def changes(self) -> list[str]:
        return in_words([self.added])

    def lines(self) -> list[str]:
        outcome = f"New: {listed(self.changes, most=20)}." if self.changes else "Nothing is new."
        return [f"{self.file_name}: {self.holds}", *(f"  {line}" for line in [*self.remarks, outcome])]

    def as_data(self) -> SummaryData:
        added = {noun: count for noun, count in self.added.items() if count > 0}
        return {"file": self.file_name, "holds": self.holds, "added": added, "remarks": self.remarks}
