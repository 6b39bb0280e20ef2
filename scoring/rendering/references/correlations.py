"""Correlations and their pairs, as rows to download and as tables to read."""

from collections.abc import Iterable, Sequence

from scoring.rendering.sections import Findings, Section, number
from scoring.rendering.verdicts import difference_of, p_value, verdict_in_words
from scoring.reports.references.conclusions import DIGITS
from scoring.reports.references.correlations import Correlation, ScoringPair
from scoring.reports.references.library import rows_of
from scoring.reports.references.trial import Scoring
from scoring.stats.uncertainty import Estimate

# A longer table of pairs would make the page slow. The download has them all.
MOST_PAIRS_SHOWN = 300


def _combine(scoring: Scoring) -> str:
    return {0: "none", 1: "single"}.get(len(rows_of(scoring.references)), scoring.combine)


def add_correlations(findings: Findings, correlations: Iterable[Correlation]) -> None:
    for correlation in correlations:
        findings.add(
            "metric-correlations",
            correlation.estimate,
            judgement=correlation.judgement,
            metric=correlation.scoring.metric,
            references=correlation.scoring.reference_names,
            combine=_combine(correlation.scoring),
            statistic=correlation.statistic,
            scored="+".join(correlation.scored),
            signature=correlation.signature,
        )


def pair_difference(pair: ScoringPair) -> Estimate:
    difference = difference_of(pair.comparison)
    note = difference.note
    if difference.value is None and difference.n:
        # An undefined difference is explained by the side that is undefined.
        undefined = pair.first_estimate if pair.first_estimate.value is None else pair.second_estimate
        note = undefined.note
    return Estimate(
        difference.value, difference.low, difference.high, difference.n, f"{note} {pair.caveat}".strip()
    )


def add_pairs(findings: Findings, pairs: Iterable[ScoringPair]) -> None:
    for pair in pairs:
        findings.add(
            "reference-pairs",
            pair_difference(pair),
            judgement=pair.judgement,
            metric=pair.first.metric,
            first=pair.first.reference_names,
            second_metric=pair.second.metric,
            second=pair.second.reference_names,
            statistic=pair.statistic,
            first_value=pair.first_estimate.value,
            second_value=pair.second_estimate.value,
            difference=pair.comparison.difference,
            p=pair.comparison.p,
            p_holm=pair.p_holm,
            p_adjusted=pair.comparison.p_adjusted,
            verdict=pair.comparison.verdict,
            scored="+".join(pair.scored),
        )


def _names(pair: ScoringPair) -> tuple[str, str, str]:
    """The two things that are compared, and what they have in common."""
    if pair.first.metric == pair.second.metric:
        return pair.first.reference_names, pair.second.reference_names, pair.first.label
    return pair.first_label, pair.second.label, pair.second.reference_names


def show_pairs(section: Section, caption: str, pairs: Sequence[ScoringPair], *, folded: bool = True) -> None:
    rows = []
    for pair in pairs[:MOST_PAIRS_SHOWN]:
        first, second, common = _names(pair)
        rows.append(
            [
                f"{first} and {second}",
                common,
                number(pair.first_estimate.value),
                number(pair.second_estimate.value),
                number(pair_difference(pair)),
                p_value(pair.comparison.p_adjusted),
                verdict_in_words(first, second, pair.comparison, DIGITS),
                number(pair.comparison.n, 0),
            ]
        )
    if len(pairs) > MOST_PAIRS_SHOWN:
        caption += f" (the first {MOST_PAIRS_SHOWN} of {len(pairs):,}; the CSV has all)"
    header = ["Compared", "With", "First", "Second", "Difference", "p (adjusted)", "Verdict", "Texts"]
    section.display(caption, header, rows, folded=folded)
