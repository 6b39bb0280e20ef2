"""How raters use the scale and the categories, and how segments add up to documents."""

import numpy as np
import pandas as pd

from scoring.arrays import Floats
from scoring.reports.findings import Findings, Section, dot, number, percent, written
from scoring.reports.ratings.quality import LEVELS
from scoring.reports.study import Ratings, Study
from scoring.stats.correlation import moments, pearson
from scoring.stats.resampling import Clusters, Estimate

AGGREGATES = {"min": "Minimum", "mean": "Mean", "median": "Median", "max": "Maximum"}
MOST_BINS = 12


def correlation(x: Floats, y: Floats, clusters: Clusters) -> Estimate:
    sums = clusters.sums(moments(x, y))
    why = "Fewer than three ratings." if sums[:, 0].sum() < 3 else "The scores on one side are all the same."
    return clusters.estimate(
        pearson(clusters.weights @ sums), int(sums[:, 0].sum()), why, np.count_nonzero(sums[:, 0])
    )


def distributions(findings: Findings, study: Study, section: Section) -> None:
    rubric = study.project.rubric
    step = -(-(rubric.highest - rubric.lowest) // MOST_BINS)
    bins = list(range(rubric.lowest, rubric.highest + 1, step))
    bars, rows, said = [], [], []
    for ratings in study.levels:
        for category, scores in [
            *zip(study.categories, ratings.scores.T, strict=True),
            (None, ratings.scores.ravel()),
        ]:
            given = scores[np.isfinite(scores)]
            for score, count in zip(*np.unique(given, return_counts=True), strict=True) if category else ():
                findings.add(
                    "distributions",
                    level=ratings.level,
                    category=category,
                    score=float(score),
                    count=int(count),
                    share=count / len(given),
                )
            whole = float((given % 1 == 0).mean()) if len(given) else None
            findings.add("whole-numbers", level=ratings.level, category=category, share=whole, n=len(given))
        shares = np.bincount(
            np.floor((given - rubric.lowest) / step + 0.5).astype(int).clip(max=len(bins) - 1),
            minlength=len(bins),
        ) / len(given)
        bars.append({"label": LEVELS[ratings.level], "values": (100 * shares).tolist()})
        rows.append(
            [
                LEVELS[ratings.level],
                *map(percent, shares),
                number(given.mean(), 2),
                percent(whole),
                number(len(given), 0),
            ]
        )
        said.append(
            f"{ratings.level} scores average {written(given.mean(), 2)}, "
            f"and {whole:.0%} of them are whole numbers"
        )
    section.sentence = "; ".join(said).capitalize() + "."
    section.note = (
        "All categories together, each score rounded to the nearest step. The download has the exact scores."
    )
    section.figure(
        "bars",
        "Distribution of scores at both levels",
        [{"title": "", "labels": list(map(str, bins)), "bars": bars}],
        axis="Share of scores, %",
        across="Score",
    )
    section.display("Share of scores", ["Level", *map(str, bins), "Mean", "Whole numbers", "Scores"], rows)


def _weights(ratings: Ratings, complete: Floats, overall: int) -> list[Estimate]:
    """Least squares for the other categories, and last the intercept."""
    is_complete, clusters = np.isfinite(complete[:, 0]), ratings.clusters
    known = np.nan_to_num(
        np.column_stack([np.delete(complete, overall, axis=1), is_complete, complete[:, overall]])
    )
    size = known.shape[1]
    sums = clusters.sums([known[:, one] * known[:, other] for one in range(size) for other in range(size)])
    products = (clusters.weights @ sums).reshape(-1, size, size)
    solvable = np.linalg.matrix_rank(products[:, :-1, :-1], hermitian=True) == size - 1
    found = np.full((len(products), size - 1), np.nan)
    found[solvable] = np.linalg.solve(products[solvable, :-1, :-1], products[solvable, :-1, -1:])[:, :, 0]
    why = "Some categories never vary, or always vary together, so their weights cannot be told apart."
    return [
        clusters.estimate(each, int(is_complete.sum()), why, np.count_nonzero(sums.any(axis=1)))
        for each in found.T
    ]


def categories(findings: Findings, study: Study, section: Section) -> None:
    rubric, keys = study.project.rubric, study.categories
    if len(keys) < 2:
        section.sentence = "The rubric has just one category."
        return
    labels, others = (
        [each.label for each in rubric.categories],
        [at for at in range(len(keys)) if at != study.overall],
    )
    maps, panels, weights, folded = [], [], [], []
    for ratings in study.levels:
        complete = np.where(np.isfinite(ratings.scores).all(axis=1, keepdims=True), ratings.scores, np.nan)
        matrix = [[correlation(one, other, ratings.clusters) for other in complete.T] for one in complete.T]
        about = {"level": ratings.level, "resampled": ratings.clusters.unit}
        for key, row in zip(keys, matrix, strict=True):
            for other, each in zip(keys, row, strict=True):
                findings.add("category-correlations", each, **about, category=key, other=other)
        weights.append(_weights(ratings, complete, study.overall))
        for key, each in zip([*(keys[at] for at in others), "intercept"], weights[-1], strict=True):
            findings.add("category-weights", each, **about, category=key, weight=each.value)
        maps.append(
            {
                "title": LEVELS[ratings.level],
                "labels": labels,
                "values": [[each.value for each in row] for row in matrix],
            }
        )
        panels.append(
            {
                "title": LEVELS[ratings.level],
                "dots": [dot(labels[at], each) for at, each in zip(others, weights[-1], strict=False)],
            }
        )
        folded.append(
            (
                f"Correlations in {ratings.level}s",
                [
                    [label, *(number(each, 2) for each in row)]
                    for label, row in zip(labels, matrix, strict=True)
                ],
            )
        )
        closest = sorted(
            (value, labels[at]) for at in others if (value := matrix[study.overall][at].value) is not None
        )
        if closest and not section.sentence:
            section.sentence = (
                f"{rubric.overall.label} goes most with {closest[-1][1]} (r = {written(closest[-1][0], 2)})"
            )
            section.sentence += (
                f", and least with {closest[0][1]} ({written(closest[0][0], 2)})."
                if len(closest) > 1
                else "."
            )
    section.note = (
        "On the ratings that have every category. "
        f"The weights predict {rubric.overall.label} by least squares."
    )
    if section.sentence:
        section.figure("heat", "Correlations between the categories", maps)
        section.figure(
            "dots", f"Weights that predict {rubric.overall.label}", panels, axis="Weight", zero=True
        )
    section.sentence = section.sentence or "The scores are too few or too alike to correlate."
    rows = [
        [LEVELS[ratings.level], *map(number, own)] for ratings, own in zip(study.levels, weights, strict=True)
    ]
    section.display("Weights", ["Level", *(labels[at] for at in others), "Intercept"], rows)
    for caption, rows in folded:
        section.display(caption, ["Category", *labels], rows, folded=True)


def segments_to_documents(findings: Findings, study: Study, section: Section) -> None:
    segments, documents, rubric = study.ratings, study.documents, study.project.rubric
    if len(study.levels) < 2:
        section.sentence = "This needs scores for both segments and documents."
        return
    grouped = pd.DataFrame(segments.scores).groupby([segments.of["assignment"], segments.of["translation"]])
    index, found = pd.MultiIndex.from_frame(documents.of[["assignment", "translation"]]), {}
    for name in AGGREGATES:
        aggregated = grouped.agg(name).reindex(index).to_numpy()
        found[name] = [
            correlation(*pair, documents.clusters)
            for pair in zip(aggregated.T, documents.scores.T, strict=True)
        ]
        for category, each in zip(study.categories, found[name], strict=True):
            findings.add(
                "segments-to-documents",
                each,
                aggregate=name,
                category=category,
                resampled=documents.clusters.unit,
            )
    ranked = sorted(
        (value, AGGREGATES[name].lower())
        for name, own in found.items()
        if (value := own[study.overall].value) is not None
    )
    labels = [each.label for each in rubric.categories]
    section.sentence = (
        found["mean"][study.overall].note
        if not ranked
        else (
            f"A rater’s {rubric.overall.label} score for a document follows the {ranked[-1][1]} of their "
            "segment scores best "
            f"(r = {written(ranked[-1][0], 2)}), and the {ranked[0][1]} worst ({written(ranked[0][0], 2)})."
        )
    )
    panels = [{"title": AGGREGATES[name], "dots": list(map(dot, labels, own))} for name, own in found.items()]
    section.figure(
        "dots",
        "How well each summary of segment scores predicts the document score",
        panels,
        axis="Pearson r",
    )
    rows = [[AGGREGATES[name], *map(number, own)] for name, own in found.items()]
    section.display(
        "Pearson r with the document score",
        ["Of the segments", *labels],
        rows,
        best=range(1, len(labels) + 1),
    )
