"""The texts whose score depends most on the choice of reference."""

from dataclasses import dataclass

import numpy as np

from scoring.arrays import Floats
from scoring.reports.references.library import rows_of
from scoring.reports.references.trial import Trial

METRIC = "chrf"
LISTED_SEGMENTS = 100


@dataclass(frozen=True)
class ScoreAgainst:
    reference: str
    text: str
    score: float


@dataclass(frozen=True)
class SensitiveText:
    document: str
    position: int
    source: str
    translation: str
    text: str
    # Highest first.
    scores: list[ScoreAgainst]


@dataclass(frozen=True)
class Sensitivity:
    # For each text that has two references or more, its highest score minus its lowest.
    spreads: Floats
    # The widest first, and one for each segment.
    texts: list[SensitiveText]


def _sensitive_text(trial: Trial, cell: int, scores: Floats) -> SensitiveText:
    study = trial.study
    texts = trial.library.lexicon.texts
    against = [
        ScoreAgainst(reference.name, texts[trial.against[cell, reference.rows[0]]], score)
        for reference, score in zip(trial.references, scores.tolist(), strict=True)
        if np.isfinite(score)
    ]
    document, position = study.place(trial.segment[cell])
    return SensitiveText(
        document=document,
        position=position,
        source=study.sources[trial.segment[cell]],
        translation=study.names[trial.translation[cell]],
        text=texts[trial.hypotheses[cell]],
        scores=sorted(against, key=lambda scored: -scored.score),
    )


def sensitivity(trial: Trial) -> Sensitivity:
    rows = rows_of(trial.references)
    has_several = (trial.against[:, rows] >= 0).sum(axis=1) > 1
    cells = np.flatnonzero(has_several)
    scores = trial.metrics[METRIC].singles(rows, has_several)
    spreads = np.fmax.reduce(scores, axis=1) - np.fmin.reduce(scores, axis=1)
    widest = np.argsort(-spreads, kind="stable")
    _, first_of_segment = np.unique(trial.segment[cells[widest]], return_index=True)
    listed = widest[np.sort(first_of_segment)][:LISTED_SEGMENTS]
    return Sensitivity(spreads, [_sensitive_text(trial, cells[place], scores[place]) for place in listed])
