"""How good each translation is, and who tells them apart."""

from itertools import combinations

import numpy as np

from annotation.common.phrasing import listed
from scoring.arrays import Floats
from scoring.reports.findings import Findings, Section, dot, is_significant, number, verdict, written
from scoring.reports.study import Ratings, Study
from scoring.stats.resampling import Estimate, holm

LEVELS = {"segment": "Segments", "document": "Documents"}
PLURALS = {
    "professional": "Professionals",
    "student": "Students",
    "layman": "Laymen",
    "": "Expertise not stated",
}
MOST_RATERS_DRAWN = 40


def _only(ratings: Ratings, column: int, **wanted: object) -> Floats:
    """A category's scores, with NaN in the rows that are not wanted."""
    chosen = np.all([ratings.of[name].to_numpy() == value for name, value in wanted.items()], axis=0)
    return np.where(chosen, ratings.scores[:, column], np.nan)


def ranked_translations(study: Study) -> list[int]:
    """Best first, by the overall score of segments."""
    ratings = study.levels[0]
    means = ratings.of.assign(score=ratings.scores[:, study.overall]).groupby("translation")["score"].mean()
    return [int(key) for key in means.sort_values(ascending=False, kind="stable").index]


def _pairs(
    findings: Findings, study: Study, ratings: Ratings, order: list[int]
) -> dict[tuple[int, int], tuple[Estimate, float | None]]:
    """Each on the scores that one rater gave both side by side. Returns those of the overall category."""
    sheets, rows = ratings.sheets, {key: np.flatnonzero(ratings.of["translation"] == key) for key in order}
    pairs, overall = list(combinations(order, 2)), {}
    for column, category in enumerate(study.categories):
        found = []
        for first, second in pairs:
            beside = np.full(sheets.max() + 1, np.nan)
            beside[sheets[rows[second]]] = ratings.scores[rows[second], column]
            differences = _only(ratings, column, translation=first) - beside[sheets]
            found.append((ratings.clusters.mean(differences), ratings.clusters.sign_flip(differences)))
        for (first, second), (lead, p), corrected in zip(
            pairs, found, holm([p for _, p in found]), strict=True
        ):
            about = {
                "level": ratings.level,
                "category": category,
                "first": study.names[first],
                "second": study.names[second],
            }
            findings.add(
                "quality-pairs",
                lead,
                **about,
                difference=lead.value,
                p=p,
                p_holm=corrected,
                resampled=ratings.clusters.unit,
            )
            if column == study.overall:
                overall[first, second] = lead, corrected
    return overall


def quality(findings: Findings, study: Study, section: Section) -> None:
    order, rubric, names = ranked_translations(study), study.project.rubric, study.names
    labels, compared = [each.label for each in rubric.categories], []
    for ratings in study.levels:
        means = {
            key: [
                ratings.clusters.mean(_only(ratings, column, translation=key))
                for column in range(len(labels))
            ]
            for key in sorted(order)
        }
        for key, own in means.items():
            for category, mean in zip(study.categories, own, strict=True):
                findings.add(
                    "quality",
                    mean,
                    level=ratings.level,
                    translation=names[key],
                    category=category,
                    mean=mean.value,
                    resampled=ratings.clusters.unit,
                )
        rows = [
            [names[key], *map(number, means[key]), number(means[key][study.overall].n, 0)] for key in order
        ]
        section.display(
            f"{LEVELS[ratings.level]}, resampling {ratings.clusters.unit}",
            ["Translation", *labels, "Ratings"],
            rows,
            best=range(1, len(labels) + 1),
        )
        pairs = _pairs(findings, study, ratings, order)
        compared += [
            [
                f"{names[one]} and {names[other]}",
                LEVELS[ratings.level],
                number(lead),
                number(p),
                verdict(names[one], names[other], lead.value, p),
            ]
            for (one, other), (lead, p) in pairs.items()
        ]
        if ratings is study.levels[0]:
            clear = [
                names[other]
                for (one, other), (lead, p) in pairs.items()
                if one == order[0] and is_significant(p) and (lead.value or 0) > 0
            ]
            unclear = [names[key] for key in order[1:] if names[key] not in clear]
            leads = [f"is significant over {listed(clear)}"] * bool(clear) + [
                f"is not significant over {listed(unclear)}"
            ] * bool(unclear)
            top = (
                f"{written(means[order[0]][study.overall].value, 2)} of {rubric.highest} in "
                f"{rubric.overall.label} per {ratings.level}"
            )
            section.sentence = (
                f"{names[order[0]]} is rated highest, with {top}. Its lead {', and '.join(leads)}."
                if leads
                else f"{names[order[0]]} has {top}."
            )
            panels = [
                {
                    "title": label,
                    "dots": [dot(names[key], means[key][column], study.colour(key)) for key in order],
                }
                for column, label in enumerate(labels)
            ]
            section.figure(
                "dots",
                "Mean score of each translation by category",
                panels,
                axis=f"Mean {ratings.level} score",
            )
    section.note = (
        f"Scores go from {rubric.lowest} (worst) to {rubric.highest} (best). "
        "Small figures are 95% intervals, and the highest mean is bold."
    )
    section.display(
        f"Translations in pairs, in {rubric.overall.label}",
        ["Compared", "Level", "Difference", "p (Holm)", "Verdict"],
        compared,
        folded=True,
    )


def _gap(ratings: Ratings, best: Floats, worst: Floats) -> Estimate:
    terms = [
        term for each in (best, worst) for term in (np.nan_to_num(each), np.isfinite(each).astype(float))
    ]
    sums = ratings.clusters.sums(terms)
    high, high_count, low, low_count = (ratings.clusters.weights @ sums).T
    size, spread = int(high_count[0] + low_count[0]), np.count_nonzero(sums[:, 1] + sums[:, 3])
    return ratings.clusters.estimate(
        high / high_count - low / low_count, size, "They have not rated both the best and the worst.", spread
    )


def discernment(findings: Findings, study: Study, section: Section) -> None:
    order, names, panels = ranked_translations(study), study.names, []
    for ratings in study.levels:
        for by in ("expertise", "rater"):
            present = set(ratings.of[by])
            rows, gaps = [], []
            for group in (
                [each for each in PLURALS if each in present] if by == "expertise" else sorted(present)
            ):
                scores = [_only(ratings, study.overall, translation=key, **{by: group}) for key in order]
                means, about = (
                    [ratings.clusters.mean(each) for each in scores],
                    {"level": ratings.level, "by": by, "group": group, "resampled": ratings.clusters.unit},
                )
                for key, mean in zip(order, means, strict=True):
                    findings.add(
                        "quality-by-group",
                        mean,
                        **about,
                        translation=names[key],
                        category=study.categories[study.overall],
                        mean=mean.value,
                    )
                label = PLURALS[group] if by == "expertise" else group
                rows.append([label, *map(number, means)])
                if len(order) > 1:
                    gaps.append((label, gap := _gap(ratings, scores[0], scores[-1])))
                    findings.add(
                        "gaps", gap, **about, best=names[order[0]], worst=names[order[-1]], gap=gap.value
                    )
                    rows[-1].append(number(gap, 2))
            is_main = ratings is study.levels[0]
            header = [by.capitalize(), *(names[key] for key in order), *["Gap"] * bool(gaps)]
            section.display(
                f"{LEVELS[ratings.level]}, by {by}", header, rows, folded=not (is_main and by == "expertise")
            )
            known = sorted(
                ((label, gap) for label, gap in gaps if gap.value is not None),
                key=lambda each: -(each[1].value or 0),
            )
            if is_main and known and len(known) <= MOST_RATERS_DRAWN:
                panels.append({"title": f"By {by}", "dots": [dot(*each) for each in known]})
            if is_main and known and by == "expertise":
                (first, widest), (last, narrowest) = known[0], known[-1]
                who = "Raters" if first == PLURALS[""] else first
                section.sentence = (
                    f"{who} put {names[order[0]]} {written(widest.value, 2)} points above {names[order[-1]]}"
                )
                section.sentence += (
                    f", and {'the others' if last == PLURALS[''] else last.lower()} "
                    f"{written(narrowest.value, 2)}."
                    if len(known) > 1
                    else "."
                )
    section.sentence = section.sentence or "It takes two translations to tell apart."
    section.note = (
        f"Mean {study.project.rubric.overall.label} score. "
        "The gap is between the translations that all raters together rank best and worst."
    )
    section.figure(
        "dots",
        "Gap between the best and the worst translation",
        panels,
        axis="Gap in points",
        zero=True,
        own_labels=True,
    )
