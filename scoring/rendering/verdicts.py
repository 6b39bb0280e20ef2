"""Comparisons as the cells of a table."""

from scoring.rendering.sections import Findings, Row, Section, number
from scoring.reports.figures_in_words import written
from scoring.stats.comparison import Comparison, Verdict
from scoring.stats.levels import FEWEST_DOCUMENTS
from scoring.stats.standings import Standings
from scoring.stats.uncertainty import Estimate

SMALLEST_P_SHOWN = 0.001
MOST_PAIRS_SHOWN = 200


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


def verdict_in_words(
    first: str, second: str, comparison: Comparison, digits: int, ahead: str = "is better"
) -> str:
    if comparison.verdict == Verdict.BETTER:
        return f"{first} {ahead}"
    if comparison.verdict == Verdict.WORSE:
        return f"{second} {ahead}"
    if comparison.verdict == Verdict.UNLINKED:
        return "Unlinked"
    if comparison.has_too_few_documents:
        return "Too few documents"
    return f"Undecided, within {written(comparison.largest_possible, digits)}"


def show_pairs(
    findings: Findings,
    section: Section,
    table: str,
    standings: Standings,
    *,
    digits: int,
    ahead: str,
    lower_is_ahead: bool = False,
    **columns: str,
) -> None:
    """Adds every pair to `table`, and to the section as a folded display."""
    rows = []
    for first, second, comparison in standings.pairs():
        # Standings negate what is better when low, and the reader sees it as it was measured.
        difference = difference_of(comparison.reversed() if lower_is_ahead else comparison)
        findings.add(
            table,
            difference,
            first=first,
            second=second,
            difference=difference.value,
            p=comparison.p,
            p_adjusted=comparison.p_adjusted,
            verdict=comparison.verdict.value,
            **columns,
        )
        verdict = verdict_in_words(first, second, comparison, digits, ahead)
        figures = [number(difference, digits), number(comparison.n, 0), p_value(comparison.p_adjusted)]
        rows.append([first, second, *figures, verdict])
    header = ["First", "Second", "First minus second", "Shared texts", "Adjusted p", "Verdict"]
    section.display("Each pair, on the texts that both have", header, rows[:MOST_PAIRS_SHOWN], folded=True)
    if len(rows) > MOST_PAIRS_SHOWN:
        section.lacks.append(
            f"The first {MOST_PAIRS_SHOWN} of {len(rows):,} pairs are shown. {table} has all."
        )
