"""What the reference report and an answer support saying."""

from collections.abc import Iterable, Sequence

import numpy as np

from annotation.common.phrasing import counted, listed
from scoring.reports.figures_in_words import with_interval, written
from scoring.reports.leaders import MOST_NAMED, one_against_another, who_leads
from scoring.reports.questions import METRIC_LABELS, STATISTICS
from scoring.reports.ranking import conclusions as ranking_conclusions
from scoring.reports.references.alone import SingleReferences
from scoring.reports.references.answers import Answer
from scoring.reports.references.counts import ReferenceCounts
from scoring.reports.references.human import HumanSide
from scoring.reports.references.mixes import Mixes
from scoring.reports.references.peoples_ranking import PeoplesRanking
from scoring.reports.references.post_edits import PostEditGain
from scoring.reports.references.sensitivity import Sensitivity
from scoring.reports.references.system_scores import SystemScores
from scoring.reports.references.trial import Scoring
from scoring.reports.unshared import lead_among_comparable
from scoring.stats.comparison import Comparison, Verdict
from scoring.stats.levels import FEWEST_DOCUMENTS
from scoring.stats.uncertainty import Estimate

DIGITS = 3
SCORE_DIGITS = 2
NO_REFERENCE = (
    "There is no reference to score against. "
    "One is needed that is neither machine output nor the judged text itself."
)
ONE_REFERENCE = "No judged text has two references."
NO_TEXT_FOR_BOTH = (
    "no third translation was judged on segments that both cover, and none is scored against itself"
)
SEVERITY_MATTERS = (
    "Different raters scored different texts, and allowing for their severity changes the verdicts."
)
ON_RAW_SCORES = f"{SEVERITY_MATTERS} The figures here rest on raw scores, so no lead is claimed."


def _one_rater(human: HumanSide) -> list[str]:
    return [f"This is the finding of one rater, {human.only_rater}."] if human.only_rater else []


def _pooling(human: HumanSide) -> list[str]:
    if not human.has_unlinked_groups:
        return []
    return [
        "The correlations pool groups of translations that the ranking cannot compare, so they may reflect "
        "the groups’ raters or documents."
    ]


def _agreement(scoring: str, statistic: str, estimate: Estimate, human: HumanSide) -> str:
    figure = f"{STATISTICS[statistic]} {written(estimate.value)}"
    return f"{scoring} has {figure} with {human.label}, on {counted(estimate.n, 'text')}."


def by_agreement(human: HumanSide) -> str:
    """Opens sentences in which “better” means closer to people."""
    return f"By {STATISTICS[human.headline]} with {human.label}:"


def as_a_finding(sentences: Sequence[str], human: HumanSide, comparisons: Iterable[Comparison]) -> str:
    """Joins the sentences and, if they rest on one rater, says so. Skewed scores get no finding."""
    if all(comparison.p is None for comparison in comparisons):
        return " ".join(sentences)
    if human.is_skewed_by_raters:
        return ON_RAW_SCORES
    return " ".join([*sentences, *_pooling(human), *_one_rater(human)])


def mix_name(mix: Scoring) -> str:
    return f"{' + '.join(reference.name for reference in mix.references)} ({mix.combine})"


def scoring_name(scoring: Scoring) -> str:
    return f"{scoring.label} against {scoring.reference_names}"


def _on_leading_reference(singles: SingleReferences, human: HumanSide, figures: dict[str, str]) -> str:
    names = singles.order.standings.names
    if len(singles.order.standings.linked_groups()) == len(names) > 1:
        return f"{listed(sorted(names), MOST_NAMED)} cannot be compared, since {NO_TEXT_FOR_BOTH}."
    return lead_among_comparable(
        singles.order.standings,
        NO_TEXT_FOR_BOTH,
        lambda standings: who_leads(standings, figures, DIGITS, human.only_rater),
    )


def on_single_references(singles: SingleReferences, human: HumanSide) -> str:
    references = singles.order.references
    names = singles.order.standings.names
    estimates = {
        reference.name: singles.estimate(reference, singles.metric, human.headline)
        for reference in references
    }
    metric = METRIC_LABELS[singles.metric]
    opening = f"As the reference for {metric}, by {STATISTICS[human.headline]} with {human.label}"
    if singles.adjusted and names:
        sentences = [
            f"{opening}, less each rater’s severity:",
            _on_leading_reference(singles, human, {}),
            SEVERITY_MATTERS,
            "Only the first chart and table allow for it. The others and the downloads rest on raw scores.",
        ]
        return " ".join([*sentences, *_pooling(human)])
    if not names:
        return f"{metric} has no correlation with {human.label}. {estimates[references[0].name].note}"
    undefined = [name for name, estimate in estimates.items() if estimate.value is None]
    on_undefined = [f"There is no correlation under {listed(undefined, MOST_NAMED)}."] if undefined else []
    if len(names) == 1:
        [name] = names
        agreement = _agreement(f"{metric} against {name}", human.headline, estimates[name], human)
        on_others = on_undefined or ["There is no other reference to compare it with."]
        return " ".join([agreement, *on_others, *_pooling(human), *_one_rater(human)])
    # On different texts, a reference's own figure is not the one that was compared.
    figures = {}
    if singles.on_same_texts:
        figures = {name: written(estimate.value) for name, estimate in estimates.items()}
    sentences = [f"{opening}:", _on_leading_reference(singles, human, figures)]
    return " ".join([*sentences, *on_undefined, *_pooling(human)])


def on_mixes(mixes: Mixes, human: HumanSide) -> str:
    if not mixes.best:
        return "A mix needs two references that share enough documents, and another text to try them on."
    best = mixes.best[0]
    if best.single_on_all.value is None:
        return f"No mix can be judged. {best.single_on_all.note}"
    if best.gain.p is None:
        return (
            "There is too little data to judge a mix. "
            f"It takes {FEWEST_DOCUMENTS} documents that its references share to choose one, and "
            f"{FEWEST_DOCUMENTS} others to judge it."
        )
    verdict = one_against_another(
        f"a mix chosen this way ({written(best.held_out.value)})",
        f"the best single reference ({written(best.held_out_single.value)})",
        best.gain,
        DIGITS,
    )
    sentences = [
        by_agreement(human),
        f"For {best.on_all.mix.label}, the mix chosen on all documents is {mix_name(best.on_all.mix)}.",
        f"On documents that played no part in the choice, {verdict}",
    ]
    return as_a_finding(sentences, human, [best.gain])


def on_post_edits(gains: Sequence[PostEditGain], human: HumanSide) -> str:
    if not gains:
        return "No rater has post-edited any of these references where they can be tried."
    comparisons = [gain.pair.comparison for gain in gains]
    tested = [comparison for comparison in comparisons if comparison.p is not None]
    as_delivered = [gain.pair.second_estimate for gain in gains]
    if all(estimate.value is None for estimate in as_delivered):
        return f"The post-edits cannot be judged. {as_delivered[0].note}"
    if not tested:
        return f"There are too few documents to judge the post-edits. It takes {FEWEST_DOCUMENTS}."
    verdicts = [comparison.verdict for comparison in tested]
    wins = verdicts.count(Verdict.BETTER) or "none"
    losses = verdicts.count(Verdict.WORSE) or "none"
    sentences = [
        f"Of {counted(len(tested), 'comparison')} with the reference as delivered, the post-edited one is "
        f"shown to be better in {wins} and worse in {losses}."
    ]
    margins = [comparison.largest_possible or 0 for comparison in tested if not comparison.is_decided]
    if margins:
        sentences.append(
            f"Where it is undecided, a difference of up to {written(max(margins))} is still possible."
        )
    if len(tested) < len(comparisons):
        sentences.append(f"There are too few documents for {len(comparisons) - len(tested):,} more.")
    return as_a_finding(sentences, human, comparisons)


def _why_no_counts(counts: ReferenceCounts) -> str:
    if not counts.texts_with_two:
        return ONE_REFERENCE
    if counts.counted_in == 1:
        cause = (
            f"with {listed(counts.left_out, MOST_NAMED)} that would be less than half of the texts "
            "that the fullest reference covers"
        )
    else:
        cause = "some have only one reference that is not the text itself, a copy or an edition of it"
    return (
        f"{counted(counts.texts_with_two, 'judged text has', 'judged texts have')} two references or more. "
        f"But every number of references is tried on the same texts, and {cause}."
    )


def on_counts(counts: ReferenceCounts, human: HumanSide) -> str:
    if not counts.curves:
        return _why_no_counts(counts)
    curve = counts.curves[0]
    one, *_, most = curve.points
    metric = METRIC_LABELS[curve.metric]
    if curve.gain.difference is None:
        return f"{metric} has no correlation with {human.label}. {one.estimate.note or most.estimate.note}"
    verdict = one_against_another(
        f"{metric} against {most.count} references ({written(most.estimate.value)})",
        f"{metric} against an average one ({written(one.estimate.value)})",
        curve.gain,
        DIGITS,
    )
    return as_a_finding([by_agreement(human), verdict], human, [curve.gain])


def on_systems(people: PeoplesRanking, systems: SystemScores) -> str:
    by_metric = systems.rankings[0]
    by_people = "By people, among the systems:" if people.references_left_out else "By people:"
    sentences = [by_people, ranking_conclusions.headline(people.ranking)]
    if len(by_metric.scores) > 1:
        figures = {name: written(score.value, SCORE_DIGITS) for name, score in by_metric.scores.items()}
        among = ""
        if set(figures) != set(people.ranking.standings.names):
            among = f", among the {len(figures)} that it scores"
        if systems.documents < people.ranking.documents:
            among += f", on only {systems.documents:,} of the {people.ranking.documents:,} judged documents"
        sentences.append(f"By {METRIC_LABELS[by_metric.metric]} against {systems.reference.name}{among}:")
        sentences.append(who_leads(by_metric.standings, figures, SCORE_DIGITS))
    return " ".join(sentences)


def on_sensitivity(sensitivity: Sensitivity) -> str:
    if not sensitivity.texts:
        return ONE_REFERENCE
    median = written(float(np.median(sensitivity.spreads)), 1)
    widest = written(sensitivity.spreads.max(), 1)
    return (
        f"The choice of reference moves a text’s chrF by {median} points at the median, and by "
        f"up to {widest}."
    )


def on_answer(answer: Answer) -> str:
    human = answer.human
    pair = answer.pair
    statistic = answer.correlation.statistic
    first = scoring_name(answer.correlation.scoring)
    estimate = pair.first_estimate if pair else answer.correlation.estimate
    if estimate.value is None:
        return f"{first} has no {STATISTICS[statistic]} with {human.label}. {estimate.note}"
    sentences = [_agreement(first, statistic, estimate, human)]
    if pair:
        second = scoring_name(pair.second)
        if pair.second_estimate.value is None:
            sentences.append(f"On the same texts, {second} has none. {pair.second_estimate.note}")
        else:
            sentences.append(f"On the same texts, {second} has {written(pair.second_estimate.value)}.")
            verdict = one_against_another(first, second, pair.comparison, DIGITS)
            sentences.append(ON_RAW_SCORES if human.is_skewed_by_raters else verdict)
    return " ".join([*sentences, *_one_rater(human)])


def on_ceiling(ceiling: Estimate) -> str:
    if ceiling.value is None:
        return f"The raters’ noise cannot be measured here. {ceiling.note}"
    return (
        f"The raters’ own noise sets a ceiling of about {with_interval(ceiling, 2)}: "
        "a metric that knew each text’s true quality would get no more."
    )
