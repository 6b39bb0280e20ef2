"""How far raters agree, and where they do not."""

from dataclasses import replace

import numpy as np

from annotation.common.phrasing import counted
from annotation.rating.models import Comment
from scoring.arrays import Floats
from scoring.reports.findings import Findings, Section, dot, number, written
from scoring.reports.ratings.quality import LEVELS, PLURALS
from scoring.reports.study import Ratings, Study
from scoring.stats.agreement import RatedUnits, mean_of_defined, of_the_mean, order_agreement
from scoring.stats.correlation import dense_ranks
from scoring.stats.resampling import Estimate

STATISTICS = {
    "alpha_interval": "α, interval",
    "alpha_ordinal": "α, ordinal",
    "icc_single": "ICC, one rater",
    "icc_mean": "ICC, the mean",
    "pairwise_pearson": "Pairwise r, within translations",
    "pairwise_pearson_pooled": "Pairwise r, pooled",
    "order_agreement": "Same order",
}
# Standardising a rater's scores changes neither their correlations nor their order.
CHANGED_BY_STANDARDISING = tuple(STATISTICS)[:4]
RATER_COUNTS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30)
NO_OVERLAP = "No text has been scored by two raters."
TOO_ALIKE = "The scores are too few or too alike."
SHOWN, LISTED = 5, 100


class _Agreement:
    def __init__(self, ratings: Ratings, scores: Floats) -> None:
        self.ratings, self.scores = ratings, scores
        self.panel = RatedUnits.of(ratings.units, ratings.raters, scores, ratings.clusters)
        self.by_translation: dict[int, Estimate] = {}

    def estimate(self, samples: Floats, n: int | None = None) -> Estimate:
        spread = len(np.unique(self.panel.clusters.of))
        return self.ratings.clusters.estimate(
            samples, len(self.panel.sizes) if n is None else n, TOO_ALIKE, spread
        )

    def _pairwise(self, values: Floats) -> Estimate:
        found = self.estimate(mean_of_defined(values), int(np.isfinite(values[0]).sum()))
        return (
            replace(found, note="Too many pairs of raters for an interval.")
            if len(values) == 1 and found.value is not None
            else found
        )

    def all(self, *, is_standardised: bool) -> dict[str, Estimate]:
        panel, ratings = self.panel, self.ratings
        if not len(panel.rows):
            return dict.fromkeys(
                CHANGED_BY_STANDARDISING if is_standardised else STATISTICS,
                Estimate(None, None, None, 0, NO_OVERLAP),
            )
        samples = [panel.alpha_interval(), panel.alpha_ordinal(), panel.icc[0], of_the_mean(*panel.icc)]
        found = dict(zip(CHANGED_BY_STANDARDISING, map(self.estimate, samples), strict=True))
        if len(panel.rows) < len(panel.sizes) * (panel.rater.max() + 1):
            found |= {
                key: replace(
                    found[key],
                    note=found[key].note or "The design is uneven, so ICC is by Henderson’s method I.",
                )
                for key in ("icc_single", "icc_mean")
            }
        if is_standardised:
            return found
        translations = ratings.of["translation"].to_numpy()
        keys, groups = np.unique(translations[panel.rows], return_inverse=True)
        within, pair_groups = panel.pairwise_pearson(groups)
        self.by_translation = {
            int(key): self._pairwise(within[:, pair_groups == at]) for at, key in enumerate(keys)
        }
        items = ratings.of[ratings.level].to_numpy(np.int64)
        return found | {
            "pairwise_pearson": self._pairwise(within),
            "pairwise_pearson_pooled": self._pairwise(panel.pairwise_pearson(groups * 0)[0]),
            "order_agreement": self.estimate(
                *order_agreement(
                    items, ratings.sheets, dense_ranks(translations), self.scores, ratings.clusters
                )
            ),
        }


def _measure(
    findings: Findings, study: Study, ratings: Ratings
) -> dict[tuple[str | None, bool, int], dict[str, Estimate]]:
    """By expertise (None for all raters), whether standardised, and category."""
    expertise, found = ratings.of["expertise"].to_numpy(), {}
    for group in [None, *(each for each in PLURALS if each in set(expertise) and len(set(expertise)) > 1)]:
        for is_standardised, table in ((False, ratings.scores), (True, ratings.standardised)):
            for column, category in enumerate(study.categories):
                agreement = _Agreement(
                    ratings,
                    table[:, column]
                    if group is None
                    else np.where(expertise == group, table[:, column], np.nan),
                )
                found[group, is_standardised, column] = own = agreement.all(is_standardised=is_standardised)
                about = {"level": ratings.level, "category": category, "resampled": ratings.clusters.unit}
                details = {
                    "expertise": "all" if group is None else group or "not stated",
                    "scores": "standardised" if is_standardised else "raw",
                }
                for statistic, each in own.items():
                    findings.add("agreement-details", each, **about, **details, statistic=statistic)
                    if group is None and not is_standardised:
                        findings.add("agreement", each, **about, statistic=statistic)
                for key, each in agreement.by_translation.items():
                    findings.add(
                        "agreement-details",
                        each,
                        **about,
                        **details,
                        statistic="pairwise_pearson",
                        translation=study.names[key],
                    )
    return found


def _reliability(findings: Findings, study: Study, section: Section) -> None:
    lines = []
    for ratings in study.levels:
        agreement = _Agreement(ratings, ratings.scores[:, study.overall])
        if len(agreement.panel.rows) and agreement.panel.icc[0][0] > 0:
            found = [agreement.estimate(of_the_mean(agreement.panel.icc[0], count)) for count in RATER_COUNTS]
            for count, each in zip(RATER_COUNTS, found, strict=True):
                findings.add(
                    "reliability",
                    each,
                    level=ratings.level,
                    category=study.categories[study.overall],
                    raters=count,
                    resampled=ratings.clusters.unit,
                )
            lines.append(
                {
                    "label": LEVELS[ratings.level],
                    "x": list(RATER_COUNTS),
                    "dots": [dot("", each) for each in found],
                }
            )
            single = agreement.panel.icc[0][0]
            if len(lines) == 1:
                section.sentence += (
                    f" It takes {counted(max(1, int(np.ceil(4 * (1 - single) / single))), 'rater')} "
                    "for a mean score with a reliability of 0.8."
                )
    section.figure(
        "lines",
        "Reliability of the mean score by the number of raters",
        [{"title": "", "lines": lines}] * bool(lines),
        axis="ICC of the mean",
        across="Raters",
    )


def _disputed(findings: Findings, study: Study, section: Section) -> None:
    scored = study.ratings.of.assign(score=study.ratings.scores[:, study.overall]).dropna(subset="score")
    by_text = scored.groupby(["segment", "translation"])
    widest = by_text["score"].std().dropna().sort_values(ascending=False, kind="stable")[:LISTED]
    comments = Comment.objects.filter(assignment__document__project=study.project).values_list(
        "assignment", "position", "text"
    )
    said = {row[:2]: row[2] for row in comments.iterator() if row[2]}
    for segment, translation, spread in widest[widest > 0].reset_index().itertuples(index=False):
        own, (document, position) = (
            by_text.get_group((segment, translation)).sort_values("score"),
            study.place(segment),
        )
        remarks = [
            f"{rater}: {said[key, position]}"
            for rater, key in zip(own["rater"], own["assignment"], strict=True)
            if (key, position) in said
        ]
        text, source, name = (
            study.texts[translation][segment],
            study.sources[segment],
            study.names[translation],
        )
        figures = {"sd": spread, "lowest": own["score"].min(), "highest": own["score"].max(), "n": len(own)}
        findings.add(
            "disputed-segments",
            document=document,
            segment=position,
            translation=name,
            **figures,
            source=source,
            text=text,
            comments="\n".join(remarks),
        )
        if len(section.examples) < SHOWN:
            scores = "Scores: " + ", ".join(f"{each:g}" for each in own["score"])
            lines = [{"label": name, "figure": f"SD {written(spread, 2)}", "runs": [(text, False)]}]
            section.examples.append(
                {
                    "title": f"{document}, segment {position}",
                    "source": source,
                    "lines": lines,
                    "remarks": [scores, *remarks],
                    "place": [document, position],
                }
            )


def agreement(findings: Findings, study: Study, section: Section) -> None:
    rubric, panels = study.project.rubric, []
    labels = [each.label for each in rubric.categories]
    for ratings in study.levels:
        found, is_main = _measure(findings, study, ratings), ratings is study.levels[0]
        raw, standardised = (found[None, scale, study.overall]["alpha_interval"] for scale in (False, True))
        if is_main:
            section.sentence = (
                raw.note
                if raw.value is None
                else (
                    f"On {ratings.level}s, raters agree in {rubric.overall.label} with α = "
                    f"{written(raw.value, 2)}, "
                    f"or {written(standardised.value, 2)} once each rater’s scores are standardised."
                )
            )
        if raw.n:
            panels.append(
                {
                    "title": LEVELS[ratings.level],
                    "dots": [
                        dot(label, found[None, False, at]["alpha_interval"])
                        for at, label in enumerate(labels)
                    ],
                }
            )
            rows = [
                [label, *(number(each, 2) for each in found[None, False, at].values())]
                for at, label in enumerate(labels)
            ]
            section.display(
                f"{LEVELS[ratings.level]}, by category",
                ["Category", *STATISTICS.values()],
                rows,
                folded=not is_main,
            )
            rows = [
                [
                    f"{'All raters' if group is None else PLURALS[group]}{', standardised' * scale}",
                    *(number(each, 2) for each in (found[group, False, at] | own).values()),
                ]
                for (group, scale, at), own in found.items()
                if at == study.overall
            ]
            section.display(
                f"{LEVELS[ratings.level]} in {rubric.overall.label}, by expertise",
                ["Raters", *STATISTICS.values()],
                rows,
                folded=True,
            )
    section.note = (
        "“Same order” is how often two raters who both prefer one of two translations prefer the same one; "
        "chance gives 0.5. The examples are the most disputed texts."
    )
    section.figure("dots", "Krippendorff’s α by category", panels, axis="α, interval", zero=True)
    _reliability(findings, study, section)
    _disputed(findings, study, section)
