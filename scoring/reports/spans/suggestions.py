"""What suggestions do to raters. Assignments went without them at random, so the two compare."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotation.rating.grid.suggestions import suggestions_in
from annotation.rating.judgements import JudgedText
from annotation.rating.models import Assignment, Campaign
from annotation.rating.protocols.spans import Span, is_found
from scoring.arrays import Floats, Integers
from scoring.reports.spans.rates import word_counts
from scoring.stats.comparison import Comparison, compare
from scoring.stats.resampling import Clusters
from scoring.stats.uncertainty import Estimate, Measured


@dataclass(frozen=True)
class Effect:
    with_suggestions: Estimate
    without: Estimate
    # The first minus the second. “Better” means only that it is higher.
    comparison: Comparison


@dataclass(frozen=True)
class SuggestionEffects:
    assignments_with: int
    assignments_without: int
    # The percentage of the suggested errors that raters marked.
    suggested_marked: Effect
    # Other errors that they marked, in 1,000 source words.
    other_errors: Effect
    seconds_per_100_words: Effect


class _Ratio(NamedTuple):
    """A value for each judged text."""

    numerators: Floats
    denominators: Floats


class _Contrast(NamedTuple):
    with_suggestions: Estimate
    without: Estimate
    difference: Measured


def _contrast(ratio: _Ratio, is_suggested: Floats, clusters: Clusters) -> _Contrast:
    samples = []
    estimates = []
    sizes = []
    for group in (is_suggested, 1 - is_suggested):
        sums = clusters.sums([ratio.numerators * group, ratio.denominators * group])
        numerators, denominators = (clusters.weights @ sums).T
        samples.append(numerators / denominators)
        sizes.append(sums[:, 1])
        estimates.append(
            clusters.measure(samples[-1], int(group.sum()), sums[:, 1]).estimate("No such work.", lowest=0)
        )
    # The side with fewer documents limits what can be told.
    scarcer = min(sizes, key=np.count_nonzero)
    difference = clusters.measure(samples[0] - samples[1], len(is_suggested), scarcer)
    return _Contrast(estimates[0], estimates[1], difference)


def _suggested(
    campaign: Campaign, judged_texts: Sequence[JudgedText], documents: Sequence[int]
) -> list[list[Span]]:
    """For each judged text, what was suggested, or would have been."""
    wordings: dict[int, dict[tuple[int, int], str]] = defaultdict(dict)
    for judged, document in zip(judged_texts, documents, strict=True):
        if len(judged.run) == 1:
            wordings[document][judged.translation_id, judged.position] = judged.text
    by_document = {
        document: suggestions_in(campaign, document, texts) for document, texts in wordings.items()
    }
    # Nothing is suggested for a run.
    return [
        by_document[document].get((judged.translation_id, judged.position), [])
        if len(judged.run) == 1
        else []
        for judged, document in zip(judged_texts, documents, strict=True)
    ]


def _time(assignments: Sequence[Assignment], words: Integers) -> _Ratio:
    """An assignment's time is spread over its words. Measured time comes before what a rater states."""
    _, numbers = np.unique([assignment.pk for assignment in assignments], return_inverse=True)
    seconds = np.array([work.active_seconds or 60 * (work.minutes or 0) for work in assignments], float)
    shares = words / np.maximum(np.bincount(numbers, words)[numbers], 1)
    return _Ratio(100 * seconds * shares, np.where(seconds > 0, words, 0.0))


def suggestion_effects(
    campaign: Campaign, judged_texts: Sequence[JudgedText], units: Integers
) -> SuggestionEffects:
    by_id = campaign.assignments.in_bulk()
    assignments = [by_id[judged.assignment_id] for judged in judged_texts]
    suggested = _suggested(campaign, judged_texts, [assignment.document_id for assignment in assignments])
    offered = np.array([len(spans) for spans in suggested], float)
    followed = np.zeros(len(judged_texts))
    others = np.zeros(len(judged_texts))
    for row, (judged, suggestions) in enumerate(zip(judged_texts, suggested, strict=True)):
        marked = judged.spans or []
        followed[row] = sum(is_found(span, marked) for span in suggestions)
        others[row] = sum(not is_found(span, suggestions) for span in marked)
    words = word_counts(judged_texts)
    ratios = [
        _Ratio(100 * followed, offered),
        _Ratio(1000 * others, words.astype(float)),
        _time(assignments, words),
    ]
    is_suggested = np.array([assignment.shows_suggestions for assignment in assignments], float)
    contrasts = [_contrast(ratio, is_suggested, Clusters.by(units)) for ratio in ratios]
    comparisons = compare([contrast.difference for contrast in contrasts])
    effects = [
        Effect(contrast.with_suggestions, contrast.without, comparison)
        for contrast, comparison in zip(contrasts, comparisons, strict=True)
    ]
    count_with = sum(assignment.shows_suggestions for assignment in set(assignments))
    return SuggestionEffects(count_with, len(set(assignments)) - count_with, *effects)
