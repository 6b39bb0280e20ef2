"""What an import has added, in words."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from annotation.common.phrasing import counted, listed
from annotation.corrections.effects import CorrectionSummary, summary_lines
from annotation.projects.models import Member


def in_words(counts: Iterable[Mapping[str, int]]) -> list[str]:
    """In an order of their own, since PostgreSQL does not keep that of stored JSON."""
    total = sum(map(Counter, counts), Counter[str]())
    texts = ["document", "segment", "translation", "translated segment", "empty output"]
    nouns = dict.fromkeys([*texts, "rater", "segment rating", "document rating", "score", *sorted(total)])
    return [counted(total[noun], noun) for noun in nouns if total[noun]]


def is_replacement(noun: str) -> bool:
    """Whether what is counted under this noun takes the place of something that the project had."""
    return noun.startswith(("replaced ", "cleared "))


class SummaryData(TypedDict):
    file: str
    holds: str
    added: dict[str, int]
    remarks: list[str]
    warnings: list[str]
    corrections: NotRequired[CorrectionSummary]


@dataclass
class ImportSummary:
    file_name: str
    holds: str
    # Counts by what was counted, in the singular.
    added: Counter[str]
    remarks: list[str]
    # Those of the remarks that need attention.
    warnings: list[str] = field(default_factory=list)
    corrections: CorrectionSummary | None = None
    # Whose workbook it is.
    rater: Member | None = None

    @property
    def changes(self) -> list[str]:
        return in_words([self.added])

    def lines(self) -> list[str]:
        replaced = {noun: count for noun, count in self.added.items() if is_replacement(noun)}
        new = in_words([self.added - Counter(replaced)])
        outcome = [f"New: {listed(new, most=20)}." if new else "Nothing is new."]
        if replacements := in_words([replaced]):
            outcome.append(f"Changed: {listed(replacements)}.")
        if self.corrections:
            outcome += summary_lines(self.corrections)
        return [f"{self.file_name}: {self.holds}", *(f"  {line}" for line in [*self.remarks, *outcome])]

    def as_data(self) -> SummaryData:
        added = {noun: count for noun, count in self.added.items() if count > 0}
        data: SummaryData = {
            "file": self.file_name,
            "holds": self.holds,
            "added": added,
            "remarks": self.remarks,
            "warnings": self.warnings,
        }
        if self.corrections:
            data["corrections"] = self.corrections
        return data
