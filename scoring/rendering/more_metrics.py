"""The report on further metrics, as sections and tables."""

from scoring.errors.terrorcat import VARIANTS
from scoring.rendering.references.correlations import add_correlations, add_pairs, show_pairs
from scoring.rendering.sections import Findings, Section, dot, number
from scoring.reports.more_metrics import conclusions
from scoring.reports.more_metrics.combination import LearnedCombination
from scoring.reports.more_metrics.conclusions import feature_label
from scoring.reports.more_metrics.report import BASELINE, FurtherMetrics, LearnedWeights
from scoring.reports.questions import METRIC_LABELS, STATISTICS
from scoring.reports.references.human import HumanSide
from scoring.stats.uncertainty import Estimate

MOST_PANELS = 8
WEIGHTS_DRAWN = 12
WEIGHTS_LISTED = 40


def _show_correlations(section: Section, results: FurtherMetrics, headline: str) -> None:
    estimates = {}
    for correlation in (*results.counted, *results.correlations):
        scoring = correlation.scoring
        estimates[scoring.label, scoring.reference_names or "No reference", correlation.statistic] = (
            correlation.estimate
        )
    metrics = list(dict.fromkeys(metric for metric, _, _ in estimates))
    references = list(dict.fromkeys(reference for _, reference, _ in estimates))
    panels = []
    for reference in references[:MOST_PANELS]:
        dots = [dot(metric, estimates.get((metric, reference, headline))) for metric in metrics]
        panels.append({"title": reference, "dots": dots})
    description = "Correlation with people by metric, under each reference"
    section.figure("dots", description, panels, axis=STATISTICS[headline])
    for statistic in results.shown_statistics:
        rows = [
            [reference, *(number(estimates.get((metric, reference, statistic))) for metric in metrics)]
            for reference in references
        ]
        section.display(f"{STATISTICS[statistic]}, by reference", ["Reference", *metrics], rows)


def _signatures(results: FurtherMetrics) -> dict[str, str | None]:
    """A judge that was run with a reference and without has a signature for each."""
    with_reference = {each.scoring.metric for each in results.correlations if each.scoring.references}
    signatures = {}
    for correlation in results.correlations:
        name = correlation.scoring.metric
        if name in with_reference and not correlation.scoring.references:
            name = f"{name} with no reference"
        signatures[name] = correlation.signature
    return signatures


def _show_metrics(findings: Findings, section: Section, results: FurtherMetrics, human: HumanSide) -> None:
    add_correlations(findings, results.correlations)
    add_pairs(findings, [*results.baseline_pairs, *results.reference_pairs])
    section.sentence = conclusions.on_further_metrics(results, human)
    section.lacks = results.lacks
    caption = f"Each against {METRIC_LABELS[BASELINE]}, by {STATISTICS[human.headline]} on the same texts"
    show_pairs(section, caption, results.baseline_pairs, folded=False)
    _show_correlations(section, results, human.headline)
    show_pairs(section, "Does a better reference help? References in pairs", results.reference_pairs)
    section.note = (
        "Both sides of a pair are measured on the same texts. Every other figure is on all the texts that "
        "its metric and reference can score. "
        "TerrorCat scores a text against the others of its segment, which WMT12 τ measures best."
    )
    findings.settings.setdefault("signatures", {}).update(_signatures(results))


def _show_weights(findings: Findings, section: Section, weights: LearnedWeights, human: HumanSide) -> None:
    section.sentence = conclusions.on_weights(weights)
    section.files_command = "ortolan terrorcat score"
    panels = []
    for model in weights.models:
        file_name = f"{section.key}-{model.variant.replace('+', '-plus')}"
        section.files.append(file_name)
        findings.settings.setdefault("files", {})[file_name] = model.to_json()
        about = {"judgement": human.name, "metric": model.variant, "references": weights.reference.name}
        dots = []
        rows = []
        for feature, influence in model.influences():
            weight = model.weights[feature]
            findings.add("terrorcat-weights", **about, feature=feature, weight=weight, influence=influence)
            dots.append(dot(feature_label(feature), Estimate(influence, None, None, 0)))
            rows.append([feature_label(feature), number(weight), number(influence)])
        label = VARIANTS[model.variant]
        panels.append({"title": label, "dots": dots[:WEIGHTS_DRAWN]})
        header = ["Feature", "Weight", "Influence"]
        section.display(f"The weights of {label}", header, rows[:WEIGHTS_LISTED], folded=True)
    description = "What each feature adds to a text’s lead"
    section.figure("dots", description, panels, axis="Influence", zero=True, own_scales=True)
    section.note = (
        "Influence is a weight times the feature’s usual difference between two texts. These "
        "models are trained "
        f"on all the data; the correlations come from others, with {weights.held_out} held out in turn. "
        f"{weights.tagging}"
    )


def _show_system_scores(
    findings: Findings, section: Section, combination: LearnedCombination, human: HumanSide
) -> None:
    rows = []
    for system in combination.systems:
        findings.add(
            "combination-systems",
            system.mean,
            judgement=human.name,
            translation=system.name,
            trained_on=system.is_judged,
        )
        rows.append(
            [
                system.name,
                number(system.mean, 1),
                number(system.mean.n, 0),
                "Yes" if system.is_judged else "No",
            ]
        )
    header = ["System", "Mean score", "Texts", "Trained on"]
    is_all_known = all(system.is_judged for system in combination.systems)
    section.display(
        "Every system by the saved combination, on the segments that all have",
        header,
        rows,
        folded=is_all_known,
    )


def _show_combination(
    findings: Findings, section: Section, combination: LearnedCombination, human: HumanSide
) -> None:
    section.sentence = conclusions.on_combination(combination, human)
    section.note = conclusions.on_limits(combination)
    add_correlations(findings, combination.correlations)
    add_pairs(findings, combination.pairs)
    caption = f"Against counted metrics, by {STATISTICS[human.headline]} on the same texts"
    show_pairs(section, caption, combination.pairs, folded=False)
    _show_system_scores(findings, section, combination, human)
    model = combination.model
    rows = []
    for feature, influence in sorted(combination.influences.items(), key=lambda entry: -abs(entry[1])):
        weight = model.weights[feature]
        findings.add(
            "combination-weights", judgement=human.name, feature=feature, weight=weight, influence=influence
        )
        rows.append([feature, number(weight), number(influence)])
    section.display(
        "The weights", ["Feature", "Weight", "Percentiles per standard deviation"], rows, folded=True
    )
    section.files.append(section.key)
    section.files_command = "ortolan score -m combination"
    findings.settings.setdefault("files", {})[section.key] = model.model_dump()


def render_metrics(by_judgement: dict[HumanSide, FurtherMetrics]) -> Findings:
    findings = Findings()
    for place, (human, results) in enumerate(by_judgement.items(), 1):
        section = findings.section(
            f"more-{place}", "More metrics", "metric-correlations", "reference-pairs", tab=human.tab
        )
        _show_metrics(findings, section, results, human)
        if results.combination:
            downloads = "metric-correlations", "combination-systems", "combination-weights"
            section = findings.section(
                f"combination-{place}", "A learned combination", *downloads, tab=human.tab
            )
            _show_combination(findings, section, results.combination, human)
        if results.weights:
            section = findings.section(
                f"weights-{place}", "What TerrorCat has learned", "terrorcat-weights", tab=human.tab
            )
            _show_weights(findings, section, results.weights, human)
    return findings
