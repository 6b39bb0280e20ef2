"""What the report on further metrics supports saying."""

from collections import defaultdict
from collections.abc import Sequence

from annotation.common.phrasing import listed
from scoring.reports.figures_in_words import with_interval, written
from scoring.reports.leaders import MOST_NAMED, one_against_another
from scoring.reports.more_metrics.combination import LABEL, LearnedCombination
from scoring.reports.more_metrics.report import BASELINE, FurtherMetrics, LearnedWeights
from scoring.reports.questions import ERROR_CLASSES, METRIC_LABELS, STATISTICS
from scoring.reports.references.conclusions import (
    DIGITS,
    as_a_finding,
    by_agreement,
    on_ceiling,
    scoring_name,
)
from scoring.reports.references.correlations import ScoringPair
from scoring.reports.references.human import HumanSide
from scoring.stats.comparison import Verdict
from scoring.stats.levels import FEWEST_DOCUMENTS


def _against_baseline(metric: str, pairs: Sequence[ScoringPair]) -> list[str]:
    """A sentence for each verdict that the metric gets, with the references under which it gets it."""
    by_verdict = defaultdict(list)
    for pair in pairs:
        by_verdict[pair.comparison.verdict].append(pair)
    sentences = []
    for _, alike in sorted(by_verdict.items(), key=lambda entry: list(Verdict).index(entry[0])):
        references = listed([pair.second.reference_names for pair in alike], MOST_NAMED)
        widest = max(
            (pair.comparison for pair in alike), key=lambda comparison: comparison.largest_possible or 0
        )
        baseline = METRIC_LABELS[BASELINE]
        if alike[0].first.references:
            sentences.append(f"Under {references}, {one_against_another(metric, baseline, widest, DIGITS)}")
        else:
            sentences.append(one_against_another(metric, f"{baseline} against {references}", widest, DIGITS))
    return sentences


def _on_references(pairs: Sequence[ScoringPair]) -> list[str]:
    tested = dict.fromkeys(pair.first.label for pair in pairs if pair.comparison.p is not None)
    if not tested:
        return []
    moved = dict.fromkeys(pair.first.label for pair in pairs if pair.comparison.is_decided)
    if not moved:
        return [f"For {listed(tested)}, no reference is shown to be better than another."]
    return [f"The choice of reference makes a difference to {listed(moved)}."]


def on_further_metrics(results: FurtherMetrics, human: HumanSide) -> str:
    if not results.correlations:
        return "None of these metrics has a result yet."
    baseline = METRIC_LABELS[BASELINE]
    if not results.baseline_pairs:
        return f"There is no reference, so these metrics cannot be compared with {baseline}."
    tested = defaultdict(list)
    for pair in results.baseline_pairs:
        if pair.comparison.p is not None:
            tested[pair.first_label].append(pair)
    sentences = [by_agreement(human)] if tested else []
    for metric, pairs in tested.items():
        sentences += _against_baseline(metric, pairs)
    untested = dict.fromkeys(
        pair.first_label for pair in results.baseline_pairs if pair.first_label not in tested
    )
    if untested:
        sentences.append(
            f"There is too little data to compare {listed(untested)} with {baseline}. "
            f"It takes {FEWEST_DOCUMENTS} documents with scores that differ."
        )
    sentences += _on_references(results.reference_pairs)
    pairs = [*results.baseline_pairs, *results.reference_pairs]
    return as_a_finding(sentences, human, [pair.comparison for pair in pairs])


def feature_label(feature: str) -> str:
    name, _, tag = feature.partition(" ")
    analyser, _, error_class = name.partition("_")
    if error_class not in ERROR_CLASSES:
        return METRIC_LABELS.get(name, name.replace("_", " ").replace("bleu", "BLEU"))
    details = ", ".join(filter(None, [tag, analyser.title()]))
    return f"{ERROR_CLASSES[error_class].lower()} ({details})"


def on_weights(weights: LearnedWeights) -> str:
    """It describes the model, and claims nothing of the errors themselves."""
    model = weights.models[0]
    costliest = [feature_label(feature) for feature, influence in model.influences() if influence < 0][:2]
    return (
        f"Trained on {model.comparisons:,} comparisons from {listed(model.trained_on)}, "
        f"against {weights.reference.name}, it counts {listed(costliest) or 'no class'} most "
        "against a translation."
    )


def on_combination(combination: LearnedCombination, human: HumanSide) -> str:
    """It names the single reference that is hardest to beat, so that no weak one flatters the combination."""
    *singles, strong = combination.pairs
    hardest = min(singles, key=lambda pair: (pair.comparison.p is None, pair.comparison.difference or 0))
    sentences = [
        f"On documents that it was not trained on, the combination has {STATISTICS[human.headline]} "
        f"{with_interval(combination.held_out(human.headline))} with {human.label}."
    ]
    for pair in (hardest, strong):
        sentences.append(one_against_another(LABEL, scoring_name(pair.second), pair.comparison, DIGITS))
    return as_a_finding(sentences, human, [hardest.comparison, strong.comparison])


def on_limits(combination: LearnedCombination) -> str:
    within = combination.held_out("kendall_b_by_segment")
    return (
        f"On its own training data the combination has τ {written(combination.where_trained)}, so more "
        "judgements would hardly take it past that. Part of its agreement may come from knowing which "
        "segments people score highly: among the translations of one segment, its τ is "
        f"{written(within.value)}. "
        f"{on_ceiling(combination.ceiling)}"
    )
