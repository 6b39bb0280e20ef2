"""One combination of a project's metrics and references, learned from a judgement."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from annotation.projects.models import Kind
from scoring.arrays import Booleans, Floats
from scoring.metrics.combination import NAME, Combination, Measures, features_of
from scoring.metrics.scorers import Scorer
from scoring.reports.more_metrics.outside_scores import stored_scores, triples_of
from scoring.reports.questions import STATISTICS
from scoring.reports.references.correlations import Correlation, ScoringPair, compare_scorings, correlate
from scoring.reports.references.human import CELL, HumanScores
from scoring.reports.references.library import Reference, rows_of
from scoring.reports.references.single_scores import noise_ceiling
from scoring.reports.references.trial import GivenScores, Scoring, Trial
from scoring.stats import ridge
from scoring.stats.levels import FEWEST_DOCUMENTS
from scoring.stats.resampling import Clusters
from scoring.stats.uncertainty import Estimate

LABEL = "The combination"
MOST_REFERENCES = 8
# What it must beat to be worth more than a counted metric.
STRONG_BASELINE = "chrf"


@dataclass(frozen=True)
class SystemScore:
    name: str
    is_judged: bool
    mean: Estimate


@dataclass(frozen=True)
class LearnedCombination:
    # Trained on all the data.
    model: Combination
    # By feature, what one standard deviation of it adds to a score.
    influences: dict[str, float]
    # Held out, by each statistic.
    correlations: list[Correlation]
    # The saved model's headline statistic on the data that it was trained on.
    where_trained: float | None
    # The combination against the lead metric under each reference, and last against the strong baseline.
    pairs: list[ScoringPair]
    ceiling: Estimate
    # Best first, on the segments that every one of them has.
    systems: list[SystemScore]

    def held_out(self, statistic: str) -> Estimate:
        return next(
            correlation.estimate for correlation in self.correlations if correlation.statistic == statistic
        )


def _has_a_reference(trial: Trial, references: Sequence[Reference]) -> Booleans:
    return np.asarray(np.any([trial.usable([reference]) for reference in references], axis=0))


def _scorer_table(trial: Trial, scorer: Scorer, references: Sequence[Reference]) -> Floats:
    triples = [triples_of(trial, reference) for reference in references]
    known = stored_scores(trial.study.project, scorer, [triple for column in triples for triple in column])
    table = np.full((len(trial.segment), len(references)), np.nan)
    for column, reference in enumerate(references):
        table[trial.usable([reference]), column] = [known[triple] for triple in triples[column]]
    return table


def _measures(
    trial: Trial, references: Sequence[Reference], scorers: Sequence[Scorer], mask: Booleans
) -> Measures:
    rows = rows_of(references)
    singles = {name: scores.singles(rows, mask) for name, scores in trial.metrics.items()}
    singles |= {scorer.name: _scorer_table(trial, scorer, references)[mask] for scorer in scorers}
    # The missing reference -1 finds the NaN at the end.
    lengths = np.array([*map(len, trial.library.lexicon.texts), np.nan])
    return Measures(
        singles=singles,
        together={name: scores.combined(rows, mask) for name, scores in trial.metrics.items()},
        lengths=lengths[trial.hypotheses[mask]],
        reference_lengths=lengths[trial.against[:, rows][mask]],
    )


def _all_systems(trial: Trial) -> Trial | None:
    """Every system's text of the judged segments, whether people have scored it or not."""
    study = trial.study
    documents = dict(zip(trial.segment.tolist(), trial.document.tolist(), strict=True))
    cells = [
        (document, segment, system.pk)
        for segment, document in documents.items()
        for system in study.translations
        if system.kind == Kind.MACHINE and segment in study.texts[system.pk]
    ]
    if not cells:
        return None
    return Trial(
        trial.library, HumanScores(trial.human.side, pd.DataFrame(cells, columns=CELL).assign(score=0.0))
    )


def _system_scores(
    trial: Trial, model: Combination, references: Sequence[Reference], scorers: Sequence[Scorer]
) -> list[SystemScore]:
    systems = _all_systems(trial)
    if systems is None:
        return []
    mask = _has_a_reference(systems, references)
    system_count = len(np.unique(systems.translation[mask]))
    mask &= np.bincount(systems.segment, mask)[systems.segment] == system_count
    if not mask.any():
        return []
    scores = model.scores(_measures(systems, references, scorers, mask))
    results = []
    for system in np.unique(systems.translation[mask]).tolist():
        is_own = systems.translation[mask] == system
        mean = Clusters.by(systems.unit[mask][is_own]).mean(scores[is_own])
        results.append(SystemScore(trial.study.names[system], system in trial.translation, mean))
    return sorted(results, key=lambda result: -(result.mean.value or 0))


def _rivals(trial: Trial, references: Sequence[Reference]) -> list[Scoring]:
    """With a project's own ratings no text can be scored against all references, so the fullest stands in."""
    together = tuple(references) if trial.usable(references).any() else (trial.fullest_first[0],)
    singles = [Scoring(trial.lead_metric, (reference,)) for reference in references]
    return [*singles, Scoring(STRONG_BASELINE, together)]


def why_not_learnable(trial: Trial) -> str:
    """Empty if a combination can be learned."""
    references = trial.fullest_first[:MOST_REFERENCES]
    if not references or trial.documents_in(_has_a_reference(trial, references)) < FEWEST_DOCUMENTS:
        return f"A learned combination needs {FEWEST_DOCUMENTS} judged documents that have a reference."
    if np.ptp(trial.judged(_has_a_reference(trial, references)).human) == 0:
        return "No combination can be learned, since the human scores are all the same."
    return ""


def learn_combination(trial: Trial, scorers: Sequence[Scorer]) -> LearnedCombination:
    """`scorers` are the further metrics to use. Raises Failed if one of them does."""
    references = sorted(trial.fullest_first[:MOST_REFERENCES], key=lambda reference: reference.name)
    names = [reference.name for reference in references]
    mask = _has_a_reference(trial, references)
    measures = _measures(trial, references, scorers, mask)
    features = features_of(measures, names)
    table = np.column_stack(list(features.values()))
    judged = trial.judged(mask)
    fitted = ridge.fit(table, judged.human, trial.unit[mask])
    signatures = {name: trial.library.signatures[name] for name in trial.metrics}
    model = Combination(
        format="ortolan-combination-1",
        target_language=trial.study.project.target_language,
        references=names,
        metrics=signatures | {scorer.name: scorer.signature() for scorer in scorers},
        intercept=fitted.intercept,
        weights=dict(zip(features, fitted.weights.tolist(), strict=True)),
        trained_on=f"{trial.human.side.name} of {trial.study.project.name}",
    )

    held_out = np.full(len(mask), np.nan)
    held_out[mask] = ridge.held_out_scores(table, judged.human, trial.unit[mask])
    # It needs no reference in particular, so it names them only in the tables.
    scoring = Scoring(NAME, (), "learned", LABEL)
    trial.given[scoring] = GivenScores(held_out, model.signature)
    named = replace(scoring, references=tuple(references))
    pairs = compare_scorings(
        trial, [(scoring, rival) for rival in _rivals(trial, references)], trial.headline
    )
    return LearnedCombination(
        model=model,
        influences=dict(zip(features, (fitted.weights * table.std(axis=0)).tolist(), strict=True)),
        correlations=[
            replace(correlation, scoring=named) for correlation in correlate(trial, scoring, list(STATISTICS))
        ],
        where_trained=judged.estimate(trial.headline, model.scores(measures).round(9)).value,
        pairs=pairs,
        ceiling=noise_ceiling(trial.human, mask),
        systems=_system_scores(trial, model, references, scorers),
    )
