"""How well a way of scoring agrees with people, and verdicts on two such ways."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.arrays import Booleans
from scoring.reports.references.library import Reference, rows_of
from scoring.reports.references.trial import Scoring, Trial
from scoring.stats.comparison import Comparison, Verdict, compare
from scoring.stats.multiple_tests import holm
from scoring.stats.uncertainty import Estimate, Measured


@dataclass(frozen=True)
class Correlation:
    judgement: str
    scoring: Scoring
    statistic: str
    estimate: Estimate
    # The translations that were scored.
    scored: tuple[str, ...]
    signature: str | None


@dataclass(frozen=True)
class ScoringPair:
    """Two ways of scoring, on the cells that both can score."""

    judgement: str
    statistic: str
    first: Scoring
    second: Scoring
    first_estimate: Estimate
    second_estimate: Estimate
    comparison: Comparison
    p_holm: float | None
    scored: tuple[str, ...]
    caveat: str

    @property
    def first_label(self) -> str:
        """A judge may be run with a reference and without, and meet the same rival both times."""
        goes_without = self.second.references and not self.first.references
        return f"{self.first.label} with no reference" if goes_without else self.first.label

    def reversed(self) -> "ScoringPair":
        return replace(
            self,
            first=self.second,
            second=self.first,
            first_estimate=self.second_estimate,
            second_estimate=self.first_estimate,
            comparison=self.comparison.reversed(),
        )


def _caveat(trial: Trial, references: Sequence[Reference], scored: Sequence[str]) -> str:
    origins = {origin for reference in references for origin in reference.origins}
    names = trial.study.names
    return " ".join(
        f"{translation.name} is a post-edit of {names[translation.edited_from_id]}, which is "
        "scored against it."
        for translation in trial.study.translations
        if translation.edited_from_id
        and translation.pk in origins
        and names[translation.edited_from_id] in scored
    )


def _signature(trial: Trial, scoring: Scoring, mask: Booleans) -> str:
    if scoring in trial.given:
        return trial.given[scoring].signature
    reference_count: int | None = 1
    if scoring.combine == "native":
        counts = np.unique((trial.against[:, rows_of(scoring.references)][mask] >= 0).sum(axis=1))
        reference_count = int(counts[0]) if len(counts) == 1 else None
    return trial.metrics[scoring.metric].metric.signature(reference_count, is_sentence=True)


def correlate(trial: Trial, scoring: Scoring, statistics: Sequence[str]) -> list[Correlation]:
    """One for each statistic, on all the cells that the scoring can score."""
    judgement = trial.human.side.name
    mask = trial.shared_cells(scoring)
    scored = trial.translations_in(mask)
    if scoring.metric in trial.library.unavailable:
        missing = Estimate(None, None, None, 0, trial.library.unavailable[scoring.metric])
        return [Correlation(judgement, scoring, statistic, missing, scored, None) for statistic in statistics]
    caveat = _caveat(trial, scoring.references, scored)
    signature = _signature(trial, scoring, mask)
    correlations = []
    for statistic in statistics:
        estimate = trial.sampled(scoring, statistic, mask).estimate
        estimate = replace(estimate, note=f"{estimate.note} {caveat}".strip())
        correlations.append(Correlation(judgement, scoring, statistic, estimate, scored, signature))
    return correlations


def changes_without_severity(trial: Trial, pairs: Sequence[ScoringPair]) -> bool:
    """Whether a lead among these pairs, which were compared together, is only the raters' severity."""
    if not any(pair.comparison.is_decided for pair in pairs) or trial.adjusted is None:
        return False
    rivals = [(pair.first, pair.second) for pair in pairs]
    repeated = compare_scorings(trial.adjusted, rivals, pairs[0].statistic)
    return any(
        raw.comparison.is_decided and raw.comparison.verdict != adjusted.comparison.verdict
        for raw, adjusted in zip(pairs, repeated, strict=True)
    )


def compare_gains(gains: Sequence[Measured]) -> list[Comparison]:
    """Sides that share texts are linked, even if the statistic is undefined on those: more may mend that."""
    return [
        replace(comparison, verdict=Verdict.UNDECIDED)
        if comparison.n and comparison.difference is None
        else comparison
        for comparison in compare(gains)
    ]


def compare_scorings(
    trial: Trial, pairs: Sequence[tuple[Scoring, Scoring]], statistic: str
) -> list[ScoringPair]:
    """Give all pairs that are shown together, since each verdict is adjusted for the others."""
    masks = [trial.shared_cells(first, second) for first, second in pairs]
    differences = []
    for (first, second), mask in zip(pairs, masks, strict=True):
        sides = trial.sampled(first, statistic, mask), trial.sampled(second, statistic, mask)
        differences.append(trial.judged(mask).difference(*sides))
    comparisons = compare_gains(differences)
    stricter = holm([comparison.p for comparison in comparisons])

    compared = []
    for (first, second), mask, comparison, p_holm in zip(pairs, masks, comparisons, stricter, strict=True):
        scored = trial.translations_in(mask)
        compared.append(
            ScoringPair(
                judgement=trial.human.side.name,
                statistic=statistic,
                first=first,
                second=second,
                first_estimate=trial.sampled(first, statistic, mask).estimate,
                second_estimate=trial.sampled(second, statistic, mask).estimate,
                comparison=comparison,
                p_holm=p_holm,
                scored=scored,
                caveat=_caveat(trial, [*first.references, *second.references], scored),
            )
        )
    return compared
