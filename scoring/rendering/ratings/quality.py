"""The sections on quality, and on who tells translations apart."""

from annotation.projects.rubric import Rubric
from scoring.rendering.ratings.labels import LEVELS
from scoring.rendering.sections import Findings, Section, dot, number
from scoring.rendering.verdicts import difference_of, p_value, verdict_in_words
from scoring.reports.ranking.conclusions import DIGITS
from scoring.reports.ratings import conclusions
from scoring.reports.ratings.groups import EXPERTISE_PLURALS, Grouping
from scoring.reports.ratings.quality import LevelQuality
from scoring.stats.multiple_tests import holm
from scoring.stats.uncertainty import Estimate

MOST_RATERS_DRAWN = 40


def _add_quality_rows(findings: Findings, quality: LevelQuality) -> None:
    for key, category in quality.categories.items():
        estimates = category.ranking.estimates
        for name, mean in category.plain_means.items():
            row = {"translation": name, "category": key, "mean": mean.value, "estimate": estimates.get(name)}
            findings.add("quality", mean, level=quality.level, **row)
        pairs = category.ranking.standings.pairs()
        by_holm = holm([comparison.p for _, _, comparison in pairs])
        for (first, second, comparison), p_holm in zip(pairs, by_holm, strict=True):
            findings.add(
                "quality-pairs",
                difference_of(comparison),
                level=quality.level,
                category=key,
                first=first,
                second=second,
                difference=comparison.difference,
                p=comparison.p,
                p_holm=p_holm,
                p_adjusted=comparison.p_adjusted,
                verdict=comparison.verdict,
            )


def _estimates(quality: LevelQuality) -> dict[str, dict[str, Estimate]]:
    """By the category's label, then by translation."""
    return {
        category.ranking.kind.label: {
            ranked.name: ranked.estimate for ranked in category.ranking.translations
        }
        for category in quality.categories.values()
    }


def _show_estimates(section: Section, quality: LevelQuality) -> None:
    estimates = _estimates(quality)
    rows = [
        [
            ranked.name,
            *(number(column.get(ranked.name), DIGITS) for column in estimates.values()),
            number(ranked.estimate.n, 0),
        ]
        for ranked in quality.main.ranking.translations
    ]
    section.display(f"{LEVELS[quality.level]}: estimates", ["Translation", *estimates, "Ratings"], rows)


def _show_plain_means(section: Section, quality: LevelQuality) -> None:
    categories = quality.categories.values()
    rows = [
        [name, *(number(category.plain_means[name].value) for category in categories)]
        for name in quality.main.ranking.standings.names
    ]
    header = ["Translation", *(category.ranking.kind.label for category in categories)]
    section.display(f"{LEVELS[quality.level]}: plain means", header, rows, folded=True)


def show_quality(
    findings: Findings, by_level: list[LevelQuality], rubric: Rubric, colours: dict[str, int]
) -> None:
    section = findings.section("quality", "Quality", "quality", "quality-pairs")
    section.sentence = conclusions.on_quality(by_level[0], rubric)
    section.note = (
        f"Scores go from {rubric.lowest} (worst) to {rubric.highest} (best). An estimate is the mean score, "
        "allowing for which segments and raters the translation had. Small figures are 95% intervals."
    )
    order = by_level[0].main.ranking.standings.names
    panels = [
        {"title": label, "dots": [dot(name, column.get(name), colours[name]) for name in order]}
        for label, column in _estimates(by_level[0]).items()
    ]
    section.figure(
        "dots",
        "Each translation’s estimate by category",
        panels,
        axis=f"{by_level[0].level.capitalize()} score",
    )
    pair_rows = []
    for quality in by_level:
        _add_quality_rows(findings, quality)
        _show_estimates(section, quality)
        pair_rows += [
            [
                f"{first} and {second}",
                LEVELS[quality.level],
                number(difference_of(comparison), DIGITS),
                p_value(comparison.p_adjusted),
                verdict_in_words(first, second, comparison, DIGITS),
            ]
            for first, second, comparison in quality.main.ranking.standings.pairs()
        ]
    for quality in by_level:
        _show_plain_means(section, quality)
    caption = f"Translations in pairs, in {by_level[0].main.ranking.kind.label}"
    section.display(
        caption, ["Compared", "Level", "Difference", "p (adjusted)", "Verdict"], pair_rows, folded=True
    )


def _label(grouping: Grouping, name: str) -> str:
    return EXPERTISE_PLURALS[name] if grouping.by == "expertise" else name


def _show_grouping(
    findings: Findings, section: Section, grouping: Grouping, category: str, *, is_main: bool
) -> None:
    has_gaps = len(grouping.translations) > 1
    rows = []
    for group in grouping.groups:
        about = {"level": grouping.level, "by": grouping.by, "group": group.name}
        for name, mean in group.plain_means.items():
            findings.add(
                "quality-by-group", mean, **about, translation=name, category=category, mean=mean.value
            )
        row = [_label(grouping, group.name), *(number(mean, DIGITS) for mean in group.plain_means.values())]
        if has_gaps:
            gap = (
                difference_of(group.gap)
                if group.gap
                else Estimate(None, None, None, 0, "They have not rated both.")
            )
            best, *_, worst = grouping.translations
            findings.add("gaps", gap, **about, best=best, worst=worst, gap=gap.value)
            row.append(number(gap, DIGITS))
        rows.append(row)
    header = [grouping.by.capitalize(), *grouping.translations]
    if has_gaps:
        header.append("Gap")
    section.display(f"{LEVELS[grouping.level]}, by {grouping.by}", header, rows, folded=not is_main)


def show_groups(findings: Findings, groupings: list[Grouping], rubric: Rubric) -> None:
    section = findings.section("discernment", "Who tells translations apart", "quality-by-group", "gaps")
    section.sentence = conclusions.on_expertise(groupings[0])
    section.note = (
        f"Plain means of the {rubric.overall.label} score. The gap is between the first and the last "
        "translation of all raters’ ranking, on the segments that the group rated in both."
    )
    panels = []
    for grouping in groupings:
        _show_grouping(findings, section, grouping, rubric.overall.key, is_main=grouping is groupings[0])
        dots = [
            dot(_label(grouping, group.name), difference_of(group.gap))
            for group in grouping.groups
            if group.gap and group.gap.difference is not None
        ]
        if grouping.level == groupings[0].level and 0 < len(dots) <= MOST_RATERS_DRAWN:
            panels.append(
                {"title": f"By {grouping.by}", "dots": sorted(dots, key=lambda shown: -shown["value"])}
            )
    description = "Gap between the first and the last translation"
    section.figure("dots", description, panels, axis="Gap in points", zero=True)
