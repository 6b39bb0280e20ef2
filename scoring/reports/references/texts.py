"""From correlations back to systems and segments."""

import numpy as np

from annotation.common.phrasing import counted, listed
from annotation.common.words import pieces_of
from scoring.reports.figures_in_words import written
from scoring.reports.findings import Findings, Row, Section, dot, number
from scoring.reports.questions import METRIC_LABELS
from scoring.reports.references.library import Reference, name_of
from scoring.reports.references.trial import Trial, rows_of

SHOWN_SEGMENTS = 5
LISTED_SEGMENTS = 100
SENSITIVE_TO = "chrf"


def system_ranking(findings: Findings, trial: Trial, section: Section, best: Reference) -> None:
    references = trial.core if trial.has_neutral else [best]
    mask, study = trial.usable(references), trial.study
    judged, keys = trial.judged(mask), np.unique(trial.system[mask]).tolist()
    if len(keys) < 2:
        section.sentence = "A ranking needs two translations beside the reference."
        return
    sides = {"people": judged.human} | {
        name: trial.scores(name, rows_of(references), mask) for name in trial.library.stores
    }
    rankings, means = {name: judged.systems.ranking(scores) for name, scores in sides.items()}, {}
    for name, scores in sides.items():
        as_usual = (
            scores if name == "people" or trial.library.stores[name].metric.higher_is_better else -scores
        )
        for rank, (system, cluster) in enumerate(rankings[name], 1):
            mean = judged.clusters.mean(np.where(judged.system == system, as_usual, np.nan))
            means[name, system] = mean, rank, cluster
            about = trial.describe(references * (name != "people"), mask)
            findings.add(
                "system-ranking",
                mean,
                **about,
                by=name,
                translation=study.names[keys[system]],
                rank=rank,
                cluster=cluster,
            )
    order, labels = [system for system, _ in rankings["people"]], {"people": "People", **METRIC_LABELS}
    tops = {name: study.names[keys[ranking[0][0]]] for name, ranking in rankings.items()}
    agreeing, clusters = (
        [labels[name] for name in list(sides)[1:] if tops[name] == tops["people"]],
        rankings["people"][-1][1],
    )
    is_alone = rankings["people"][1][1] > 1
    section.sentence = (
        f"People put {tops['people']} first, "
        f"{'significantly so' if is_alone else 'though its lead is not significant'}. "
        f"The {len(keys)} systems form {counted(clusters, 'cluster')}. "
        f"{listed(agreeing) or 'No metric'} {'put' if len(agreeing) > 1 else 'puts'} {tops['people']} first."
    )
    section.note = (
        f"Means over the judged segments, against {name_of(references)}; lower TER is better. "
        "A cluster ends where every system above is "
        "significantly better than every one below."
    )
    panels = [
        {
            "title": labels[name],
            "dots": [
                dot(study.names[keys[each]], means[name, each][0], study.colour(keys[each])) for each in order
            ],
        }
        for name in sides
    ]
    section.figure(
        "dots",
        "Mean score of each system, in the order that people give",
        panels,
        axis="Mean",
        own_scales=True,
    )
    rows = [
        [
            study.names[keys[each]],
            *(
                {
                    **number(means[name, each][0].value, 2),
                    "range": "rank {}, cluster {}".format(*means[name, each][1:]),
                }
                for name in sides
            ),
        ]
        for each in order
    ]
    section.display("Means, ranks and clusters", ["System", *(labels[name] for name in sides)], rows)


def _with_matches(text: str, other: str) -> list[tuple[str, bool]]:
    """The text in runs, marked where its words are in the other."""
    known, runs = (
        {piece.casefold() for piece in pieces_of(other) if piece[0].isalnum()},
        list[tuple[str, bool]](),
    )
    pieces = pieces_of(text)
    found = [piece.casefold() in known for piece in pieces]
    for at, piece in enumerate(pieces):
        is_match = found[at] or (
            piece.isspace() and 0 < at < len(pieces) - 1 and found[at - 1] and found[at + 1]
        )
        runs.append((runs.pop()[0] + piece if runs and runs[-1][1] == is_match else piece, is_match))
    return runs


def sensitive_segments(findings: Findings, trial: Trial, section: Section) -> None:
    study, references = trial.study, trial.references
    scores = np.full((len(trial.system), len(references)), np.nan)
    for column, each in enumerate(references):
        scores[trial.usable([each]), column] = trial.scores(
            SENSITIVE_TO, rows_of([each]), trial.usable([each])
        )
    cells = np.flatnonzero(np.isfinite(scores).sum(axis=1) > 1)
    if not len(cells):
        section.sentence = "There is only one reference for each text."
        return
    spreads = np.nanmax(scores[cells], axis=1) - np.nanmin(scores[cells], axis=1)
    widest = cells[np.argsort(-spreads, kind="stable")]
    chosen = widest[np.sort(np.unique(trial.segment[widest], return_index=True)[1])][:LISTED_SEGMENTS]
    section.sentence = (
        f"The choice of reference moves a text’s chrF by {written(float(np.median(spreads)), 1)} points at "
        "the median, "
        f"and by up to {written(spreads.max(), 1)}."
    )
    section.note = "Words that the scored text also has are marked."
    counts, edges = np.histogram(spreads, np.arange(0, 101, 5))
    bars = [{"label": "", "values": counts.tolist()}]
    section.figure(
        "bars",
        "How far the choice of reference moves a text’s chrF",
        [{"title": "", "labels": [f"{each:g}" for each in edges[:-1]], "bars": bars}],
        axis="Texts",
        across="Highest minus lowest chrF, from",
    )
    for cell in chosen:
        (document, position), texts = study.place(trial.segment[cell]), trial.library.lexicon.texts
        own, name = texts[trial.hypotheses[cell]], study.names[trial.system[cell]]
        ranked = sorted(
            ((score, at) for at, score in enumerate(scores[cell].tolist()) if np.isfinite(score)),
            reverse=True,
        )
        row: Row = {
            "judgement": trial.human.name,
            "document": document,
            "segment": position,
            "translation": name,
            "text": own,
            "metric": SENSITIVE_TO,
        }
        for end, (score, at) in (("highest", ranked[0]), ("lowest", ranked[-1])):
            row |= {end: score, f"{end}_reference": references[at].name}
        findings.add("sensitive-segments", **row)
        if len(section.examples) < SHOWN_SEGMENTS:
            lines = [
                {
                    "label": references[at].name,
                    "figure": written(score, 1),
                    "runs": _with_matches(texts[trial.against[cell, references[at].rows[0]]], own),
                }
                for score, at in ranked
            ]
            lines.insert(0, {"label": f"{name}, scored", "figure": "", "runs": [(own, False)]})
            section.examples.append(
                {
                    "title": f"{document}, segment {position}",
                    "source": study.sources[trial.segment[cell]],
                    "lines": lines,
                }
            )


def metric_scores(findings: Findings, trial: Trial) -> None:
    """Of the judged texts against each delivered reference, at all three levels."""
    study = trial.study
    positions = study.segments["position"].to_numpy()[trial.segment]
    for reference in trial.references:
        mask = trial.usable([reference])
        cells = np.column_stack([trial.system, trial.document, positions])[mask]
        statistics = {
            name: store.get(trial.hypotheses[mask], trial.against[mask][:, list(reference.rows)])
            for name, store in trial.library.stores.items()
        }
        for depth, level in enumerate(("corpus", "document", "segment"), 1):
            places, groups = np.unique(cells[:, :depth], axis=0, return_inverse=True)
            scores = {}
            for name, own in statistics.items():
                metric = trial.library.stores[name].metric
                found = (
                    metric.from_statistics(own[np.argsort(groups)], is_sentence=True)
                    if level == "segment"
                    else metric.sum_scores(own, groups, len(places))
                )
                scores[name] = found.tolist()
            for index, ((system, *rest), size) in enumerate(
                zip(places.tolist(), np.bincount(groups).tolist(), strict=True)
            ):
                where = {
                    "document": study.document_names[rest[0]] if rest else None,
                    "segment": rest[1] if rest[1:] else None,
                }
                about = {
                    "judgement": trial.human.name,
                    "level": level,
                    "translation": study.names[system],
                    "reference": reference.name,
                    "n": size,
                }
                findings.tables["metric-scores"].append(
                    about | where | {name: own[index] for name, own in scores.items()}
                )
