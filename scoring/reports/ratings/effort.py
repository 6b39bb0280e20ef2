"""What raters changed, and how long they took."""

import numpy as np

from annotation.jobs.running import JobRun
from scoring import metrics
from scoring.reports.findings import Findings, Section, dot, finite, number, percent, written
from scoring.reports.questions import METRIC_LABELS
from scoring.reports.ratings.quality import ranked_translations
from scoring.reports.ratings.scale import correlation
from scoring.reports.stored_scores import Lexicon, StoredScores
from scoring.reports.study import Study
from scoring.stats.resampling import Clusters

DISTANCES = ("chrf", "ter")
LONGEST_CURVE = 100


def post_editing(findings: Findings, study: Study, section: Section, run: JobRun) -> None:
    ratings, rubric, lexicon = study.ratings, study.project.rubric, Lexicon()
    if not len(ratings.of):
        section.sentence = "No segment has been rated."
        return
    texts, translations = study.texts, ratings.of["translation"].to_numpy()
    originals = np.array(
        [
            lexicon.number(texts[key][at].strip())
            for key, at in zip(translations.tolist(), ratings.of["segment"].tolist(), strict=True)
        ]
    )
    edits = np.array(
        [lexicon.number(text.strip()) if isinstance(text, str) else -1 for text in ratings.of["post_edit"]]
    )
    edits = np.where(edits < 0, originals, edits)
    measures = {"edited": (edits != originals).astype(float)}
    for name in DISTANCES:
        metric = metrics.metric(name, study.project.target_language)
        measures[name] = metric.from_statistics(
            StoredScores(run, lexicon, metric).get(originals, edits[:, None]), is_sentence=True
        )
        findings.settings.setdefault("signatures", {})[name] = metric.signature(is_sentence=True)
    rows, shares = [], []
    for key in ranked_translations(study):
        means = {
            name: ratings.clusters.mean(np.where(translations == key, values, np.nan))
            for name, values in measures.items()
        }
        for name, mean in means.items():
            findings.add(
                "post-editing",
                mean,
                translation=study.names[key],
                measure=name,
                mean=mean.value,
                resampled=ratings.clusters.unit,
            )
        rows.append(
            [
                study.names[key],
                percent(means["edited"].value),
                *(number(means[name], 1) for name in DISTANCES),
            ]
        )
        shares.append(dot(study.names[key], means["edited"], study.colour(key)))
    found = {
        name: [correlation(measures[name], scores, ratings.clusters) for scores in ratings.scores.T]
        for name in DISTANCES
    }
    for name, own in found.items():
        for category, each in zip(study.categories, own, strict=True):
            findings.add(
                "edit-distance-correlations",
                each,
                metric=name,
                category=category,
                resampled=ratings.clusters.unit,
            )
    link, labels = found["chrf"][study.overall].value, [each.label for each in rubric.categories]
    section.sentence = f"Raters edited {measures['edited'].mean():.0%} of the texts"
    section.sentence += (
        "."
        if link is None
        else f", and a text’s chrF against its post-edit goes with its {rubric.overall.label} score at r = "
        f"{written(link, 2)}."
    )
    section.note = (
        "The original is scored against its post-edit, and untouched texts count. "
        "High chrF and low TER mean little change."
    )
    section.figure(
        "dots",
        "Share of texts that were edited",
        [{"title": "", "dots": shares}],
        axis="Share edited",
        zero=True,
    )
    if link is not None:
        section.figure(
            "dots",
            "Edit distance against each category",
            [
                {"title": METRIC_LABELS[name], "dots": list(map(dot, labels, own))}
                for name, own in found.items()
            ],
            axis="Pearson r",
            own_scales=True,
        )
    section.display(
        "By translation", ["Translation", "Edited", *(METRIC_LABELS[name] for name in DISTANCES)], rows
    )
    section.display(
        "Pearson r with each category",
        ["Distance", *labels],
        [[METRIC_LABELS[name], *map(number, own)] for name, own in found.items()],
    )


def time_spent(findings: Findings, study: Study, section: Section) -> None:
    work = study.documents.of.drop_duplicates("assignment").set_index("assignment")
    work["active_minutes"] = work["active_seconds"].astype(float) / 60
    work["time"] = work["minutes"].astype(float).fillna(work["active_minutes"])
    work["segments"] = study.ratings.of.groupby("assignment")["segment"].nunique()
    work = work.sort_values(["rater", "submitted_at", "order"])
    work["turn"] = work.groupby("rater").cumcount() + 1
    work["pace"] = work["time"] / work["segments"]
    for row in work.to_dict("records"):
        figures = {key: finite(row[key]) for key in ("minutes", "active_minutes", "segments")}
        findings.add(
            "time",
            document=study.document_names[row["document"]],
            rater=row["rater"],
            expertise=row["expertise"],
            turn=row["turn"],
            **figures,
        )
    timed = work[work["time"] > 0]
    if not len(timed):
        section.sentence = "No time has been stated or measured."
        return
    raters = Clusters.choose(timed["rater"].factorize()[0].astype(np.int64))
    curve = {
        int(turn): raters.mean(timed["pace"].where(timed["turn"] == turn).to_numpy(float))
        for turn in sorted(set(timed["turn"]))[:LONGEST_CURVE]
    }
    for turn, mean in curve.items():
        findings.add("learning-curve", mean, turn=turn, minutes_per_segment=mean.value, resampled="raters")
    section.sentence = (
        f"The work took {written(timed['time'].sum() / 60, 1)} hours, "
        f"and a document {written(timed['time'].median(), 0)} minutes at the median."
    )
    if len(curve) > 1:
        first, last = min(curve), max(curve)
        section.sentence += (
            f" A segment took {written(curve[first].value, 1)} minutes in a rater’s document {first}, "
            f"and {written(curve[last].value, 1)} in document {last}."
        )
        lines = [{"label": "", "x": list(curve), "dots": [dot("", each) for each in curve.values()]}]
        section.figure(
            "lines",
            "The learning curve",
            [{"title": "", "lines": lines}],
            axis="Minutes per segment",
            across="A rater’s nth document",
        )
    section.note = (
        "Stated minutes or, where there are none, measured active time. "
        "Imported work is taken in the order of its file."
    )
    for by in ("rater", "document"):
        totals = timed.groupby(by)["time"].agg(["count", "median", "sum"])
        rows = [
            [
                study.document_names[key] if by == "document" else key,
                *(number(each, 0) for each in figures),
            ]
            for key, *figures in totals[:500].itertuples()
        ]
        section.display(
            f"By {by}",
            [by.capitalize(), "Documents" if by == "rater" else "Raters", "Median minutes", "Total minutes"],
            rows,
            folded=by == "document",
        )
