"""Stored results, arranged as the results page shows them."""

from collections.abc import Iterable
from typing import Any

from annotation.projects.rubric import Rubric
from scoring.models import Results

Row = dict[str, Any]

METRIC_NAMES = {"bleu": "BLEU", "chrf": "chrF"}
STATISTIC_NAMES = {"kendall_b": "Kendall τ", "pearson": "Pearson r", "spearman": "Spearman ρ"}


def _grouped(rows: Iterable[Row], *keys: str) -> list[list[Row]]:
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in keys), []).append(row)
    return list(groups.values())


def _mark_best(table: list[list[Row]], value: str) -> None:
    for column in zip(*table, strict=True):
        values = [cell[value] for cell in column if cell[value] is not None]
        for cell in column:
            cell["is_best"] = len(set(values)) > 1 and cell[value] == max(values)


def quality_tables(results: Results, rubric: Rubric) -> list[Row]:
    """A table for each level, with the best translation on top."""
    labels = {category.key: category.label for category in rubric.categories}

    def overall(cells: list[Row]) -> Row:
        return next((cell for cell in cells if cell["category"] == rubric.overall.key), cells[-1])

    tables = []
    for rows in _grouped(results.tables["quality"], "level"):
        table = sorted(_grouped(rows, "translation"), key=lambda cells: -(overall(cells)["mean"] or 0))
        _mark_best(table, "mean")
        tables.append(
            {
                "level": rows[0]["level"],
                "resampled": rows[0]["resampled"],
                "categories": [labels.get(cell["category"], cell["category"]) for cell in table[0]],
                "rows": [{"cells": cells, "overall": overall(cells)} for cells in table],
            }
        )
    return tables[::-1]


def _lead(pair: Row) -> str:
    if pair["low"] is None:
        return "Too little data"
    if pair["low"] <= 0 <= pair["high"]:
        return "No clear lead"
    return f"{pair['first' if pair['low'] > 0 else 'second']} leads"


def correlation_tables(results: Results) -> list[Row]:
    tables = []
    for judgement in results.settings["judgements"]:
        rows, pairs = (
            [row for row in results.tables[name] if row["judgement"] == judgement["name"]]
            for name in ("metric-correlations", "reference-pairs")
        )
        table = _grouped(rows, "references")
        same_cells = all(row["same_cells"] for row in rows)
        if same_cells:
            _mark_best(table, "value")
        tables.append(
            {
                **judgement,
                "rows": table,
                "same_cells": same_cells,
                "resampled": " or ".join(sorted({row["resampled"] for row in rows})),
                "notes": list(
                    dict.fromkeys(row[key] for row in rows for key in ("flag", "undefined") if row[key])
                ),
                "pairs": [
                    {**pair, "metric": METRIC_NAMES[pair["metric"]], "lead": _lead(pair)} for pair in pairs
                ],
            }
        )
    return tables
