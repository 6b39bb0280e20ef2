"""The sections on the scale, the categories, and segments against documents."""

from annotation.projects.rubric import Rubric
from scoring.rendering.ratings.labels import LEVELS, category_labels
from scoring.rendering.sections import Findings, dot, number, percent
from scoring.reports.ratings import conclusions
from scoring.reports.ratings.scale import AGGREGATES, CategoryLinks, ScaleUse
from scoring.stats.uncertainty import Estimate


def _add_distribution_rows(findings: Findings, use: ScaleUse) -> None:
    for category, distribution in use.by_category.items():
        for score, count in distribution.counts.items():
            share = count / distribution.n
            findings.add(
                "distributions", level=use.level, category=category, score=score, count=count, share=share
            )
    for key, distribution in [*use.by_category.items(), (None, use.together)]:
        findings.add(
            "whole-numbers", level=use.level, category=key, share=distribution.whole_share, n=distribution.n
        )


def show_scale_use(findings: Findings, by_level: list[ScaleUse]) -> None:
    section = findings.section("distributions", "Distributions", "distributions", "whole-numbers")
    section.sentence = conclusions.on_scale_use(by_level)
    section.note = (
        "All categories together, each score rounded to the nearest step. The download has the exact scores."
    )
    bars = []
    rows = []
    for use in by_level:
        _add_distribution_rows(findings, use)
        shares = use.together.shares(use.bins)
        bars.append({"label": LEVELS[use.level], "values": [100 * share for share in shares]})
        totals = [number(use.together.mean, 2), percent(use.together.whole_share), number(use.together.n, 0)]
        rows.append([LEVELS[use.level], *map(percent, shares), *totals])
    steps = [str(score) for score in by_level[0].bins]
    panel = {"title": "", "labels": steps, "bars": bars}
    section.figure("bars", "Distribution of scores", [panel], axis="Share of scores, %", across="Score")
    section.display("Share of scores", ["Level", *steps, "Mean", "Whole numbers", "Scores"], rows)


def show_categories(findings: Findings, by_level: list[CategoryLinks], rubric: Rubric) -> None:
    section = findings.section("categories", "Categories", "category-correlations", "category-weights")
    section.sentence = conclusions.on_categories(by_level, rubric)
    if not by_level:
        return
    section.note = (
        "On the ratings that have every category. "
        f"The weights predict {rubric.overall.label} by least squares."
    )
    labels = category_labels(rubric)
    predictors = [key for key in labels if key != rubric.overall.key]
    rows = [[LEVELS[links.level], *map(number, links.weights.values())] for links in by_level]
    section.display("Weights", ["Level", *(labels[key] for key in predictors), "Intercept"], rows)

    maps = []
    panels = []
    for links in by_level:
        for key, row in links.correlations.items():
            for other, r in row.items():
                findings.add("category-correlations", r, level=links.level, category=key, other=other)
        for key, weight in links.weights.items():
            findings.add("category-weights", weight, level=links.level, category=key, weight=weight.value)
        rows = [
            [labels[key], *(number(r, 2) for r in row.values())] for key, row in links.correlations.items()
        ]
        section.display(f"Correlations in {links.level}s", ["Category", *labels.values()], rows, folded=True)
        values = [[r.value for r in row.values()] for row in links.correlations.values()]
        maps.append({"title": LEVELS[links.level], "labels": list(labels.values()), "values": values})
        panels.append(
            {
                "title": LEVELS[links.level],
                "dots": [dot(labels[key], links.weights[key]) for key in predictors],
            }
        )
    if any(
        links.correlations[rubric.overall.key][key].value is not None
        for links in by_level
        for key in predictors
    ):
        section.figure("heat", "Correlations between the categories", maps)
        section.figure(
            "dots", f"Weights that predict {rubric.overall.label}", panels, axis="Weight", zero=True
        )


def show_segments_to_documents(
    findings: Findings, correlations: dict[str, dict[str, Estimate]], rubric: Rubric
) -> None:
    section = findings.section("documents", "From segments to documents", "segments-to-documents")
    section.sentence = conclusions.on_segments_to_documents(correlations, rubric)
    section.note = "Each row summarises a rater’s scores for the segments of one document."
    labels = category_labels(rubric)
    panels = []
    rows = []
    for aggregate, by_category in correlations.items():
        for key, r in by_category.items():
            findings.add("segments-to-documents", r, aggregate=aggregate, category=key)
        panels.append(
            {"title": AGGREGATES[aggregate], "dots": [dot(labels[key], r) for key, r in by_category.items()]}
        )
        rows.append([AGGREGATES[aggregate], *(number(r, 2) for r in by_category.values())])
    description = "How well each summary of segment scores predicts the document score"
    section.figure("dots", description, panels, axis="Pearson r")
    section.display("Pearson r with the document score", ["Of the segments", *labels.values()], rows)
