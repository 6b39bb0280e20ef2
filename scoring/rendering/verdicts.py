"""Comparisons as the cells of a table."""

from scoring.reports.figures_in_words import written
from scoring.reports.findings import Row, number
from scoring.stats.comparison import Comparison, Verdict
from scoring.stats.uncertainty import FEWEST_DOCUMENTS, Estimate

SMALLEST_P_SHOWN = 0.001


def difference_of(comparison: Comparison) -> Estimate:
    note = ""
    if comparison.verdict == Verdict.UNLINKED:
        note = "The design does not link the two."
    elif comparison.has_too_few_documents:
        note = f"A comparison needs at least {FEWEST_DOCUMENTS} documents."
    return Estimate(comparison.difference, comparison.low, comparison.high, comparison.n, note)


def p_value(p: float | None) -> Row:
    if p is not None and p < SMALLEST_P_SHOWN:
        return {"text": f"< {SMALLEST_P_SHOWN}", "value": p}
    return number(p)


def verdict_in_words(first: str, second: str, comparison: Comparison, digits: int) -> str:
    if comparison.verdict == Verdict.BETTER:
        return f"{first} is better"
    if comparison.verdict == Verdict.WORSE:
        return f"{second} is better"
    if comparison.verdict == Verdict.UNLINKED:
        return "Unlinked"
    if comparison.has_too_few_documents:
        return "Too few documents"
    return f"Undecided, within {written(comparison.largest_possible, digits)}"
