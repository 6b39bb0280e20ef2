"""The sections on post-editing and on time."""

from dataclasses import asdict

from scoring.rendering.ratings.labels import category_labels
from scoring.rendering.sections import Findings, Section, dot, number, percent
from scoring.reports.questions import METRIC_LABELS
from scoring.reports.ratings import conclusions
from scoring.reports.ratings.post_editing import DISTANCES, PostEditing
from scoring.reports.ratings.report import RatingResults
from scoring.reports.ratings.time_spent import TimeSpent, TimeTotal

MOST_TOTALS_SHOWN = 500


def _add_editing_rows(findings: Findings, editing: PostEditing) -> None:
    for name, means in editing.means.items():
        for measure, mean in means.items():
            findings.add("post-editing", mean, translation=name, measure=measure, mean=mean.value)
    for distance, by_category in editing.correlations.items():
        for key, r in by_category.items():
            findings.add("edit-distance-correlations", r, metric=distance, category=key)


def show_post_editing(findings: Findings, results: RatingResults) -> None:
    editing = results.post_editing
    section = findings.section("editing", "Post-editing", "post-editing", "edit-distance-correlations")
    section.sentence = conclusions.on_post_editing(editing, results.rubric)
    if editing is None:
        return
    _add_editing_rows(findings, editing)
    findings.settings["signatures"] = editing.signatures
    if not editing.edited:
        return
    section.note = (
        "Each original is scored against its post-edit, untouched ones too, and chrF and TER are the means "
        "of those segment scores. High chrF and low TER mean little change."
    )
    shares = [dot(name, means["edited"], results.colours[name]) for name, means in editing.means.items()]
    section.figure(
        "dots",
        "Share of texts that were edited",
        [{"title": "", "dots": shares}],
        axis="Share edited",
        zero=True,
    )
    rows = [
        [name, percent(means["edited"].value), *(number(means[distance], 1) for distance in DISTANCES)]
        for name, means in editing.means.items()
    ]
    section.display(
        "By translation",
        ["Translation", "Edited", *(f"Mean {METRIC_LABELS[name]}" for name in DISTANCES)],
        rows,
    )

    labels = category_labels(results.rubric)
    panels = []
    rows = []
    for distance, by_category in editing.correlations.items():
        panels.append(
            {
                "title": METRIC_LABELS[distance],
                "dots": [dot(labels[key], r) for key, r in by_category.items()],
            }
        )
        rows.append([METRIC_LABELS[distance], *(number(r, 2) for r in by_category.values())])
    if editing.correlations["chrf"][results.rubric.overall.key].value is not None:
        section.figure(
            "dots", "Edit distance against each category", panels, axis="Pearson r", own_scales=True
        )
    section.display("Pearson r with each category", ["Distance", *labels.values()], rows)


def _show_totals(section: Section, by: str, counted_as: str, totals: list[TimeTotal]) -> None:
    rows = [
        [
            total.name,
            number(total.assignments, 0),
            number(total.median_minutes, 0),
            number(total.total_minutes, 0),
        ]
        for total in totals[:MOST_TOTALS_SHOWN]
    ]
    caption = f"By {by}" if len(rows) == len(totals) else f"By {by}, the first {len(rows)} of {len(totals):,}"
    header = [by.capitalize(), counted_as, "Median minutes", "Total minutes"]
    section.display(caption, header, rows, folded=by == "document")


def show_time(findings: Findings, time: TimeSpent) -> None:
    section = findings.section("time", "Time", "time", "learning-curve")
    section.sentence = conclusions.on_time(time)
    section.note = (
        "Stated minutes or, where there are none, measured active time. "
        "Imported work is taken in the order of its file."
    )
    for assignment in time.assignments:
        findings.add("time", **asdict(assignment))
    for turn, mean in time.learning_curve.items():
        findings.add("learning-curve", mean, turn=turn, minutes_per_segment=mean.value, resampled="raters")
    if len(time.learning_curve) > 1:
        line = {
            "label": "",
            "x": list(time.learning_curve),
            "dots": [dot("", mean) for mean in time.learning_curve.values()],
        }
        panel = {"title": "", "lines": [line]}
        section.figure(
            "lines",
            "The learning curve",
            [panel],
            axis="Minutes per segment",
            across="A rater’s nth document",
        )
    _show_totals(section, "rater", "Documents", time.by_rater)
    _show_totals(section, "document", "Raters", time.by_document)
