"""Agreement on spans, over the texts that several raters marked in the same wording."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from annotation.rating.judgements import JudgedText
from scoring.arrays import Integers
from scoring.stats.resampling import Clusters
from scoring.stats.span_agreement import agreement_terms, span_agreement
from scoring.stats.uncertainty import Estimate

NOTHING_MARKED = "No one marked a character of those texts."


@dataclass(frozen=True)
class AgreementFigures:
    f1: Estimate
    alpha: Estimate


@dataclass(frozen=True)
class SpanAgreements:
    texts: int
    # On whether a character is marked, and on that together with its worst severity.
    on_place: AgreementFigures
    on_severity: AgreementFigures


def _labels(judged: JudgedText, severities: Mapping[str, int]) -> Integers:
    """For each character of the translation, the number of its worst severity, or 0."""
    labels = np.zeros(len(judged.text), np.int64)
    for span in judged.spans or ():
        if span.side == "translation" and span.start is not None:
            marked = labels[span.start : span.end]
            np.maximum(marked, severities[span.severity], out=marked)
    return labels


def _figures(label_tables: list[Integers], label_count: int, units: Integers) -> AgreementFigures:
    clusters = Clusters.by(units)
    terms = np.array([agreement_terms(labels, label_count) for labels in label_tables])
    samples = span_agreement(clusters.weights @ clusters.sums(list(terms.T)))
    return AgreementFigures(
        f1=clusters.measure(samples.f1, len(units)).estimate(NOTHING_MARKED, lowest=0, highest=1),
        alpha=clusters.measure(samples.alpha, len(units)).estimate(NOTHING_MARKED, highest=1),
    )


def agreements(
    judged_texts: Sequence[JudgedText], units: Integers, mildest_first: Sequence[str]
) -> SpanAgreements | None:
    """None if no text has two raters."""
    rows_by_text: dict[tuple[int, int, str], dict[object, int]] = defaultdict(dict)
    for row, judged in enumerate(judged_texts):
        # A rater who saw a text twice is no second opinion. Unnamed ones are taken to differ.
        rows_by_text[judged.segment_id, judged.translation_id, judged.text].setdefault(
            judged.rater or row, row
        )
    shared = [list(rows.values()) for rows in rows_by_text.values() if len(rows) > 1]
    if not shared:
        return None
    severities = {severity: number for number, severity in enumerate(mildest_first, 1)}
    tables = [np.stack([_labels(judged_texts[row], severities) for row in rows]) for rows in shared]
    shared_units = units[[rows[0] for rows in shared]]
    return SpanAgreements(
        texts=len(shared),
        on_place=_figures([np.minimum(labels, 1) for labels in tables], 2, shared_units),
        on_severity=_figures(tables, len(severities) + 1, shared_units),
    )
