"""What the rating report's results support saying.

A figure with no interval rests on too few documents, and is left to the tables.
"""

import math

from annotation.common.phrasing import counted
from annotation.projects.rubric import Rubric
from scoring.reports.figures_in_words import with_interval, written
from scoring.reports.ranking.conclusions import DIGITS, headline, shown_figures
from scoring.reports.ratings.agreement import Agreement, Reliability
from scoring.reports.ratings.groups import EXPERTISE_PLURALS, Grouping
from scoring.reports.ratings.post_editing import PostEditing
from scoring.reports.ratings.quality import LevelQuality
from scoring.reports.ratings.scale import AGGREGATES, CategoryLinks, ScaleUse
from scoring.reports.ratings.time_spent import TimeSpent
from scoring.stats.levels import FEWEST_DOCUMENTS
from scoring.stats.uncertainty import Estimate

WANTED_RELIABILITY = 0.8
TOO_FEW = f"There are too few documents to say. It takes {FEWEST_DOCUMENTS}."


def on_quality(quality: LevelQuality, rubric: Rubric) -> str:
    ranking = quality.main.ranking
    scale = f"{ranking.kind.label} per {quality.level}, from {rubric.lowest} to {rubric.highest}"
    if len(ranking.translations) == 1:
        [(name, figure)] = shown_figures(ranking).items()
        return f"{scale}: {name} has {figure}."
    return f"{scale}: {headline(ranking)}"


def on_scale_use(by_level: list[ScaleUse]) -> str:
    return " ".join(
        f"{use.level.capitalize()} scores average {written(use.together.mean, DIGITS)}, "
        f"and {use.together.whole_share:.0%} of them are whole numbers."
        for use in by_level
    )


def _range_in_words(correlations: dict[str, Estimate]) -> str | None:
    """The ends of some correlations by their labels, with no claim that they differ."""
    known = sorted(
        (r.value, label) for label, r in correlations.items() if r.value is not None and r.low is not None
    )
    if not known:
        return None
    lowest, lowest_label = known[0]
    highest, highest_label = known[-1]
    if written(lowest, DIGITS) == written(highest, DIGITS):
        return f"r = {written(highest, DIGITS)}"
    return f"r = {written(lowest, DIGITS)} ({lowest_label}) to {written(highest, DIGITS)} ({highest_label})"


def _why_none(correlations: dict[str, Estimate]) -> str:
    if all(r.value is None for r in correlations.values()):
        return "The scores are too few or too alike to correlate."
    return TOO_FEW


def on_categories(by_level: list[CategoryLinks], rubric: Rubric) -> str:
    if not by_level:
        return "The rubric has just one category."
    overall = rubric.overall
    with_overall = by_level[0].correlations[overall.key]
    others = {other.label: with_overall[other.key] for other in rubric.categories if other != overall}
    ends = _range_in_words(others)
    return f"{overall.label} correlates with the other categories at {ends}." if ends else _why_none(others)


def on_segments_to_documents(correlations: dict[str, dict[str, Estimate]], rubric: Rubric) -> str:
    if not correlations:
        return "This needs scores for both segments and documents."
    overall = {AGGREGATES[name].lower(): row[rubric.overall.key] for name, row in correlations.items()}
    ends = _range_in_words(overall)
    if not ends:
        return _why_none(overall)
    return f"A rater’s {rubric.overall.label} score for a document follows their segment scores at {ends}."


def on_expertise(grouping: Grouping) -> str:
    if len(grouping.translations) < 2:
        return "It takes two translations to tell apart."
    first, *_, last = grouping.translations
    gaps = {
        group.name: group.gap for group in grouping.groups if group.gap and group.gap.difference is not None
    }
    if not gaps:
        return f"No group of raters has compared {first} with {last}."
    sentences = []
    for expertise, gap in gaps.items():
        if gap.difference is None or gap.has_too_few_documents:
            continue
        who = EXPERTISE_PLURALS[expertise] if expertise else "Raters of no stated expertise"
        if len(grouping.groups) == 1:
            who = "The raters"
        side = "above" if gap.difference >= 0 else "below"
        size = round(abs(gap.difference), DIGITS)
        where = f"{written(size, DIGITS)} points {side}" if size else "level with"
        sentences.append(f"{who} put {first} {where} {last}.")
    if not sentences:
        return TOO_FEW
    # The two are picked for being furthest apart, so a test of this gap alone would claim too much.
    return " ".join([*sentences, "Quality, above, says whether these two differ."])


def raters_needed(reliability: Reliability) -> int | None:
    """For a mean with WANTED_RELIABILITY. None unless the raters are shown to agree at all."""
    one = reliability.by_rater_count[1]
    if one.value is None or one.low is None or one.low <= 0:
        return None
    odds = WANTED_RELIABILITY / (1 - WANTED_RELIABILITY)
    return max(1, math.ceil(round(odds * (1 - one.value) / one.value, 9)))


def on_agreement(
    raw: Agreement, standardised: Agreement, reliability: Reliability | None, rubric: Rubric
) -> str:
    alpha = raw.statistics["alpha_interval"]
    if alpha.value is None:
        return alpha.note
    if alpha.low is None:
        return TOO_FEW
    sentence = (
        f"On {raw.level}s, raters’ agreement in {rubric.overall.label} is α = {with_interval(alpha, DIGITS)}"
    )
    standardised_alpha = standardised.statistics["alpha_interval"].value
    if standardised_alpha is not None:
        sentence += f", or {written(standardised_alpha, DIGITS)} once each rater’s scores are standardised"
    needed = raters_needed(reliability) if reliability else None
    if needed is None:
        return f"{sentence}."
    return (
        f"{sentence}. It takes about {counted(needed, 'rater')} for a mean of raw scores "
        f"with a reliability of {WANTED_RELIABILITY}."
    )


def on_post_editing(editing: PostEditing | None, rubric: Rubric) -> str:
    if editing is None:
        return "No segment has been rated."
    if not editing.edited:
        return "No text has been post-edited."
    share = editing.edited / editing.texts
    sentence = f"Raters edited {editing.edited:,} of {counted(editing.texts, 'text')} ({share:.0%})."
    link = editing.correlations["chrf"][rubric.overall.key]
    if link.low is None:
        return sentence
    return (
        f"{sentence} A text’s chrF against its post-edit correlates with its {rubric.overall.label} score at "
        f"r = {with_interval(link, DIGITS)}."
    )


def on_time(time: TimeSpent) -> str:
    if not time.timed:
        return "No time has been stated or measured."
    total = f"{written(time.total_minutes / 60, 1)} hours"
    if time.total_minutes < 60:
        total = f"{written(time.total_minutes, 1)} minutes"
    sentence = (
        f"The work took {total}, and a document {written(time.median_minutes, 1)} minutes at the median."
    )
    untimed = len(time.assignments) - time.timed
    if untimed:
        sentence += f" That leaves out {counted(untimed, 'document')} with no time."
    return sentence
