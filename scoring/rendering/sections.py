"""A rendered report: sections to show, and tables to download. Pages and files only show these."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from scoring.reports.figures_in_words import finite, written
from scoring.stats.uncertainty import Estimate

# Plain data, stored as JSON: a table's row by column, a cell with a number, or part of a figure.
Row = dict[str, Any]


def number(value: Estimate | float | None, digits: int = 3) -> Row:
    """A table's cell, with its interval if it has one."""
    if not isinstance(value, Estimate):
        return {"text": written(value, digits), "value": finite(value)}
    interval = ""
    if value.low is not None:
        interval_digits = min(2, digits)
        interval = f"{written(value.low, interval_digits)} to {written(value.high, interval_digits)}"
    return {"text": written(value.value, digits), "value": value.value, "range": interval, "why": value.note}


def percent(share: float | None) -> Row:
    return {"text": "–" if finite(share) is None else f"{share:.0%}", "value": finite(share)}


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
    # Single texts to read, each with its place, source and a remark.
    quotations: list[Row] = field(default_factory=list)
    # What could not be computed, and why.
    lacks: list[str] = field(default_factory=list)
    # Names in the settings' `files`, which are offered as JSON.
    files: list[str] = field(default_factory=list)
    # The command that takes them.
    files_command: str = ""

    def figure(self, kind: str, description: str, panels: Sequence[Row], **options: Any) -> None:
        if panels:
            key = f"{self.key}-{len(self.figures) + 1}"
            self.figures.append(
                {"key": key, "kind": kind, "description": description, "panels": list(panels), **options}
            )

    def display(
        self, caption: str, header: Sequence[str], rows: Iterable[Sequence[Any]], *, folded: bool = False
    ) -> None:
        """A table to show. A cell is a label or a `number`."""
        body = [list(row) for row in rows]
        if not body:
            return
        numbers = (cell for row in body for cell in row if isinstance(cell, dict))
        reasons = dict.fromkeys(cell["why"] for cell in numbers if cell.get("why"))
        columns = [
            {"text": title, "is_number": isinstance(cell, dict)}
            for title, cell in zip(header, body[0], strict=True)
        ]
        self.displays.append(
            {
                "key": f"{self.key}-{len(self.displays) + 1}",
                "caption": caption,
                "folded": folded,
                "rows": body,
                "header": columns,
                "remarks": list(reasons),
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
