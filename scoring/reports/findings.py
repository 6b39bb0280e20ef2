"""What a report is made of. Workers build these; pages, LaTeX and the HTML file only show them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from scoring.reports.figures_in_words import finite, written
from scoring.stats.uncertainty import LEVEL, Estimate

Row = dict[str, Any]


def number(value: Estimate | float | None, digits: int = 3) -> dict[str, Any]:
    if not isinstance(value, Estimate):
        return {"text": written(value, digits), "value": finite(value)}
    interval = (
        ""
        if value.low is None
        else f"{written(value.low, min(2, digits))} to {written(value.high, min(2, digits))}"
    )
    return {"text": written(value.value, digits), "value": value.value, "range": interval, "why": value.note}


def percent(share: float | None) -> dict[str, Any]:
    return {"text": "–" if finite(share) is None else f"{share:.0%}", "value": finite(share)}


def is_significant(p: float | None) -> bool:
    return p is not None and p < LEVEL


def verdict(first: str, second: str, difference: float | None, p: float | None) -> str:
    if difference is None or p is None:
        return "Too little data"
    return f"{first if difference > 0 else second} leads" if is_significant(p) else "Not significant"


def dot(label: str, estimate: Estimate | None, colour: int | None = None) -> Row:
    estimate = estimate or Estimate(None, None, None, 0)
    return {
        "label": label,
        "value": estimate.value,
        "low": estimate.low,
        "high": estimate.high,
        "colour": colour,
    }


@dataclass
class Section:
    key: str
    title: str
    # The finding, made from the numbers.
    sentence: str = ""
    # How to read it.
    note: str = ""
    # Which judgement it is about, where a report has several.
    tab: str = ""
    downloads: list[str] = field(default_factory=list)
    figures: list[Row] = field(default_factory=list)
    displays: list[Row] = field(default_factory=list)
    examples: list[Row] = field(default_factory=list)
    # What could not be computed, and why.
    lacks: list[str] = field(default_factory=list)
    # Names in the settings' `files`, which are offered as JSON.
    files: list[str] = field(default_factory=list)

    def figure(self, kind: str, description: str, panels: Sequence[Row], **options: Any) -> None:
        if panels:
            key = f"{self.key}-{len(self.figures) + 1}"
            self.figures.append(
                {"key": key, "kind": kind, "description": description, "panels": list(panels), **options}
            )

    def display(
        self,
        caption: str,
        header: Sequence[str],
        rows: Iterable[Sequence[Any]],
        *,
        best: Iterable[int] = (),
        folded: bool = False,
    ) -> None:
        """A cell is a label or a `number`. `best` names the columns whose highest number is marked."""
        body = [list(row) for row in rows]
        for column in best:
            cells = [
                cell for row in body if isinstance(cell := row[column], dict) and cell["value"] is not None
            ]
            values = {cell["value"] for cell in cells}
            for cell in cells:
                cell["best"] = len(values) > 1 and cell["value"] == max(values)
        if body:
            reasons = dict.fromkeys(cell.get("why") for row in body for cell in row if isinstance(cell, dict))
            self.displays.append(
                {
                    "key": f"{self.key}-{len(self.displays) + 1}",
                    "caption": caption,
                    "folded": folded,
                    "rows": body,
                    "header": [
                        {"text": text, "is_number": isinstance(cell, dict)}
                        for text, cell in zip(header, body[0], strict=True)
                    ],
                    "remarks": list(filter(None, reasons)),
                }
            )


@dataclass
class Findings:
    sections: list[Section] = field(default_factory=list)
    tables: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    settings: Row = field(default_factory=dict)

    def section(self, key: str, title: str, *downloads: str, tab: str = "") -> Section:
        self.sections.append(Section(key, title, tab=tab, downloads=list(downloads)))
        return self.sections[-1]

    def add(self, table: str, estimate: Estimate | None = None, /, **row: Any) -> None:
        self.tables[table].append({"resampled": "documents", **(vars(estimate) if estimate else {}), **row})
