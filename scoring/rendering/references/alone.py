"""The sections on single references: as delivered, and as post-edited."""

from collections.abc import Sequence

from scoring.rendering.references.correlations import add_correlations, add_pairs, pair_difference, show_pairs
from scoring.rendering.sections import Findings, Section, dot, number
from scoring.reports.questions import METRIC_LABELS, STATISTICS
from scoring.reports.references import conclusions
from scoring.reports.references.alone import ReferenceOrder, SingleReferences
from scoring.reports.references.correlations import ScoringPair
from scoring.reports.references.human import HumanSide
from scoring.reports.references.post_edits import PostEditGain


def _leader_pairs(order: ReferenceOrder, metric: str) -> list[ScoringPair]:
    """The first reference against each of the others, in their order."""
    leader, *rivals = order.references
    pairs = {}
    for pair in order.pairs:
        if pair.first.metric == metric:
            for turned in (pair, pair.reversed()):
                pairs[turned.first.references + turned.second.references] = turned
    return [pairs[leader, rival] for rival in rivals]


def _show_own_correlations(section: Section, singles: SingleReferences, statistic: str, caption: str) -> None:
    rows = []
    for reference in singles.order.references:
        estimates = [singles.estimate(reference, metric, statistic) for metric in METRIC_LABELS]
        texts = singles.estimate(reference, singles.metric, statistic).n
        rows.append([reference.name, *map(number, estimates), number(texts, 0)])
    section.display(
        caption, ["Reference", *METRIC_LABELS.values(), "Texts"], rows, folded=not singles.on_same_texts
    )


def _show_on_same_texts(section: Section, singles: SingleReferences, statistic: str) -> None:
    panels = []
    for metric, label in METRIC_LABELS.items():
        dots = [
            dot(reference.name, singles.estimate(reference, metric, statistic), reference.colour)
            for reference in singles.order.references
        ]
        panels.append({"title": label, "dots": dots})
    description = "Correlation with people under each reference, by metric"
    section.figure("dots", description, panels, axis=STATISTICS[statistic])
    _show_own_correlations(section, singles, statistic, STATISTICS[statistic])
    section.note = "Every reference is tried on the same texts."


def _show_leads(section: Section, order: ReferenceOrder, metric: str, statistic: str, basis: str) -> None:
    leader = order.references[0].name
    panels = []
    for drawn in dict.fromkeys(pair.first.metric for pair in order.pairs):
        dots = [
            dot(pair.second.reference_names, pair_difference(pair), pair.second.references[0].colour)
            for pair in _leader_pairs(order, drawn)
        ]
        panels.append({"title": METRIC_LABELS[drawn], "dots": dots})
    description = f"{leader} minus each of the others, {basis}"
    axis = f"Lead of {leader} in {STATISTICS[statistic]}"
    section.figure("dots", description, panels, axis=axis, zero=True)
    caption = f"{leader} against each of the others, {basis}"
    show_pairs(section, caption, _leader_pairs(order, metric), folded=False)


def _show_on_different_texts(section: Section, singles: SingleReferences, statistic: str) -> None:
    _show_leads(section, singles.raw, singles.metric, statistic, "on the texts that both can be used for")
    caption = (
        f"{STATISTICS[statistic]} of each reference on its own texts, which cannot be compared between rows"
    )
    _show_own_correlations(section, singles, statistic, caption)
    section.note = (
        "The references cannot all be tried on the same texts, since one may lack segments "
        "and none is scored "
        "against itself. So they are compared in pairs, and ordered by their mean lead in those."
    )


def show_single_references(
    findings: Findings, section: Section, singles: SingleReferences, human: HumanSide
) -> None:
    add_correlations(findings, singles.correlations.values())
    add_pairs(findings, [*singles.raw.pairs, *singles.metric_pairs])
    section.sentence = conclusions.on_single_references(singles, human)
    if singles.adjusted:
        _show_leads(section, singles.adjusted, singles.metric, human.headline, "less each rater’s severity")
    if singles.on_same_texts:
        _show_on_same_texts(section, singles, human.headline)
    else:
        _show_on_different_texts(section, singles, human.headline)
    section.note += " TER is turned round, so that higher is better."

    metrics = list(METRIC_LABELS)
    by_metric = sorted(singles.raw.pairs, key=lambda pair: metrics.index(pair.first.metric))
    show_pairs(section, "References in pairs, on the texts that both can be used for", by_metric)
    leader = singles.raw.references[0]
    rows = [
        [label, *(number(singles.estimate(leader, metric, statistic)) for metric in METRIC_LABELS)]
        for statistic, label in STATISTICS.items()
    ]
    caption = f"Every statistic, with {leader.name} as the reference"
    section.display(caption, ["Statistic", *METRIC_LABELS.values()], rows, folded=True)
    show_pairs(section, "Metrics in pairs", singles.metric_pairs)


def show_post_edits(
    findings: Findings, section: Section, gains: Sequence[PostEditGain], human: HumanSide
) -> None:
    pairs = [gain.pair for gain in gains]
    add_pairs(findings, pairs)
    section.sentence = conclusions.on_post_edits(gains, human)
    panels = []
    for label in dict.fromkeys(pair.first.label for pair in pairs):
        dots = [
            dot(
                f"{gain.version.delivered.name}, {gain.version.expertise or 'other'}",
                pair_difference(gain.pair),
                gain.version.delivered.colour,
            )
            for gain in gains
            if gain.pair.first.label == label
        ]
        panels.append({"title": label, "dots": dots})
    description = "Gain from post-editing each reference, by the editors’ expertise"
    section.figure("dots", description, panels, axis=f"Gain in {STATISTICS[human.headline]}", zero=True)
    show_pairs(section, "Post-edited against delivered", pairs)
    section.note = (
        "There is a comparison for each metric, reference and expertise. One reference is compared with one: "
        "each segment takes one editor’s version, the editors in turn."
    )
