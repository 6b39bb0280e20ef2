"""TerrorCat, neural metrics and imported scores, beside the four that are counted."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from annotation.common.phrasing import listed
from annotation.jobs.running import JobRun
from scoring.arrays import Floats, Integers
from scoring.errors import terrorcat
from scoring.metrics.scorers import Failed, scorers
from scoring.reports.figures_in_words import written
from scoring.reports.findings import Findings, Section, dot, is_significant, number
from scoring.reports.more_metrics.outside_scores import imported_scores, stored_scores, triples_of
from scoring.reports.more_metrics.terrorcat import Lesson, Teacher
from scoring.reports.preferences import preferences_of
from scoring.reports.questions import ERROR_CLASSES, METRIC_LABELS, STATISTICS
from scoring.reports.references import alone
from scoring.reports.references.human import Human, judgements_of
from scoring.reports.references.library import Library, Reference, name_of
from scoring.reports.references.trial import Mask, Trial
from scoring.reports.study import Study
from scoring.stats.uncertainty import Estimate

BASELINE = "chrf"
WITHIN_SEGMENTS = "wmt12_tau"
SHOWN_WEIGHTS = 12

Side = tuple[str, tuple[Reference, ...]]


class WiderTrial(Trial):
    """It also has metrics that were scored beforehand, each under some references and on some cells."""

    def __init__(self, library: Library, human: Human) -> None:
        super().__init__(library, human)
        self.given: dict[tuple[str, tuple[int, ...]], Floats] = {}
        self.sides: list[Side] = []
        self.labels, self.signatures = dict(METRIC_LABELS), dict[str, str]()
        self.missing: dict[str, str] = {}

    def add(
        self, name: str, label: str, signature: str, references: tuple[Reference, ...], scores: Floats
    ) -> None:
        self.given[name, tuple(each.rows[0] for each in references)] = scores
        if self.cells_for([(name, references)]).any():
            self.sides.append((name, references))
            self.labels[name], self.signatures[name] = label, signature

    def cells_for(self, sides: Sequence[tuple[str, Sequence[Reference]]]) -> Mask:
        keys = [(name, tuple(each.rows[0] for each in references)) for name, references in sides]
        mask = super().cells_for(sides)
        for key in self.given.keys() & keys:
            mask &= np.isfinite(self.given[key])
        return mask

    def scores(self, name: str, rows: Integers, mask: Mask, combine: str = "native") -> Floats:
        key = name, tuple(rows[0].tolist())
        return self.given[key][mask] if key in self.given else super().scores(name, rows, mask, combine)

    def signature(self, name: str, references: Sequence[Reference], combine: str) -> str | None:
        return self.signatures.get(name) or super().signature(name, references, combine)


def _add_terrorcat(trial: WiderTrial, teacher: Teacher) -> dict[Reference, Lesson]:
    lessons = {}
    for reference in trial.references:
        try:
            lesson = Lesson(trial, reference)
            found = {
                variant: teacher.held_out_scores(trial, lesson, variant) for variant in terrorcat.VARIANTS
            }
        except terrorcat.CannotTrain as reason:
            trial.missing["TerrorCat"] = str(reason)
            continue
        lessons[reference] = lesson
        for variant, scores in found.items():
            tags = "yes" if lesson.features.has_tags else "no"
            signature = f"tags:{tags}|folds:{len(set(lesson.folds))}|by:{lesson.unit.split()[0]}"
            trial.add(variant, terrorcat.VARIANTS[variant], signature, (reference,), scores)
    if lessons:
        trial.missing.pop("TerrorCat", None)
    return lessons


def _add_scorers(run: JobRun, trials: list[WiderTrial]) -> None:
    project = run.job.project
    wanted = [(trial, each, triples_of(trial, each)) for trial in trials for each in trial.references]
    for name, scorer in scorers().items():
        reason = scorer.lack() or (
            "" if name in preferences_of(project).metrics else "It can be switched on under Methods."
        )
        try:
            if not reason:
                run.report(run.job.progress, f"Scoring with {scorer.label}")
                found = stored_scores(project, scorer, [triple for *_, own in wanted for triple in own])
        except Failed as failure:
            reason = str(failure)
        for trial, reference, own in wanted:
            if reason:
                trial.missing[scorer.label] = reason
            else:
                scores = np.full(len(trial.system), np.nan)
                scores[trial.usable([reference])] = [found[each] for each in own]
                trial.add(name, scorer.label, scorer.signature(), (reference,), scores)


def _correlations(findings: Findings, trial: WiderTrial, section: Section) -> None:
    headline, shown = trial.human.headline, list(dict.fromkeys([trial.human.headline, WITHIN_SEGMENTS]))
    every = {side: alone.correlations(findings, trial, *side, list(STATISTICS)) for side in trial.sides}
    sets = list(dict.fromkeys(references for _, references in trial.sides))
    every |= {
        (name, each): trial.correlate(name, each, shown) for each in sets if each for name in METRIC_LABELS
    }
    names, titles = list(trial.labels), {each: name_of(each) or "None" for each in sets}
    for statistic in shown:
        rows = [
            [trial.labels[name], *(number(every.get((name, each), {}).get(statistic)) for each in sets)]
            for name in names
        ]
        section.display(
            f"{STATISTICS[statistic]}, by reference",
            ["Metric", *titles.values()],
            rows,
            best=range(1, len(sets) + 1),
        )
    found = {side: own[headline] for side, own in every.items()}
    panels = [
        {
            "title": titles[each],
            "dots": [
                dot(trial.labels[name], found.get((name, each), Estimate(None, None, None, 0)))
                for name in names
            ],
        }
        for each in sets[:8]
    ]
    section.figure(
        "dots", "Correlation with people by metric, under each reference", panels, axis=STATISTICS[headline]
    )


def _comparisons(findings: Findings, trial: WiderTrial, section: Section) -> None:
    headline = trial.human.headline
    # A metric that needs no reference meets the baseline under the first one.
    pairs = [
        (side, (BASELINE, side[1] or tuple(trial.core[:1]))) for side in trial.sides if side[1] or trial.core
    ]
    compared = alone.compare(findings, trial, pairs, headline)
    labels = [(trial.labels[one[0]], METRIC_LABELS[BASELINE], name_of(other[1])) for one, other in pairs]
    alone.show_comparisons(
        section, f"Each against {METRIC_LABELS[BASELINE]}, on the same texts", labels, compared
    )
    leads = [
        (each.difference.value, at)
        for at, (each, _) in enumerate(compared)
        if each.difference.value is not None
    ]
    section.sentence = "There is too little data to compare the metrics."
    if leads:
        (each, p), (metric, _, under) = compared[max(leads)[1]], labels[max(leads)[1]]
        section.sentence = (
            f"The one that gains most over {METRIC_LABELS[BASELINE]} is {metric}, "
            f"with {under} as the reference: "
            f"{STATISTICS[headline]} {written(each.first.value)} against {written(each.second.value)}. "
            f"The difference is {'' if is_significant(p) else 'not '}significant."
        )

    singles = [side for side in trial.sides if len(side[1]) == 1]
    pairs = [(one, other) for one, other in combinations(singles, 2) if one[0] == other[0]]
    compared = alone.compare(findings, trial, pairs, headline)
    labels = [(name_of(one[1]), name_of(other[1]), trial.labels[one[0]]) for one, other in pairs]
    alone.show_comparisons(section, "Does a better reference help? References in pairs", labels, compared)
    if pairs:
        moved = dict.fromkeys(
            label[2] for label, (_, p) in zip(labels, compared, strict=True) if is_significant(p)
        )
        section.sentence += (
            " The choice of reference makes a significant difference to "
            f"{listed(moved) or 'none of these metrics'}."
        )


def _feature_label(feature: str) -> str:
    name, _, tag = feature.partition(" ")
    analyser, _, key = name.partition("_")
    if key not in ERROR_CLASSES:
        return METRIC_LABELS.get(name, name.replace("_", " ").replace("bleu", "BLEU"))
    return f"{ERROR_CLASSES[key].lower()} ({', '.join(filter(None, [tag, analyser.title()]))})"


def _weights(
    findings: Findings,
    trial: WiderTrial,
    section: Section,
    teacher: Teacher,
    lesson: Lesson,
    reference: Reference,
) -> None:
    panels = []
    for variant, label in terrorcat.VARIANTS.items():
        model = terrorcat.train(teacher.sets_for(trial, lesson), variant)
        section.files.append(name := f"{section.key}-{variant.replace('+', '-plus')}")
        findings.settings.setdefault("files", {})[name] = model.to_json()
        ranked = [
            (_feature_label(feature), model.weights[feature], each) for feature, each in model.influences()
        ]
        for feature, influence in model.influences():
            about = {"judgement": trial.human.name, "metric": variant, "references": reference.name}
            findings.add(
                "terrorcat-weights",
                **about,
                feature=feature,
                weight=model.weights[feature],
                influence=influence,
            )
        dots = [
            dot(name, Estimate(influence, None, None, 0)) for name, _, influence in ranked[:SHOWN_WEIGHTS]
        ]
        panels.append({"title": label, "dots": dots})
        rows = [[name, number(weight), number(influence)] for name, weight, influence in ranked[:40]]
        section.display(f"The weights of {label}", ["Feature", "Weight", "Influence"], rows, folded=True)
        if not section.sentence:
            costliest = [name for name, _, influence in ranked if influence < 0][:2]
            section.sentence = (
                f"Trained on {model.comparisons:,} comparisons from {listed(model.trained_on)}, "
                f"against {reference.name}, "
                f"it counts {listed(costliest) or 'no class'} most against a translation."
            )
    section.figure(
        "dots",
        "What each feature adds to a text’s lead",
        panels,
        axis="Influence",
        zero=True,
        own_labels=True,
        own_scales=True,
    )
    section.note = (
        "Influence is a weight times the feature’s usual difference between two texts. "
        "These models are trained on "
        f"all the data; the correlations come from others, with {lesson.unit} held out in turn. "
        f"{lesson.description}"
    )


def metric_report(run: JobRun, study: Study) -> Findings:
    findings, humans = Findings(), judgements_of(study)
    if not humans:
        return findings
    library, teacher = Library(run, study), Teacher(run, study)
    trials = [WiderTrial(library, human) for human in humans]
    run.report(0.1, "Training TerrorCat")
    lessons = [_add_terrorcat(trial, teacher) for trial in trials]
    _add_scorers(run, trials)
    for index, (trial, own) in enumerate(zip(trials, lessons, strict=True), 1):
        run.report(0.5 + index / len(trials) / 2.5, "Correlating")
        ours = {*METRIC_LABELS, *terrorcat.VARIANTS, *trial.labels}
        for name, references, scores in imported_scores(trial):
            called = f"{name} (imported)" if name.lower() in ours else name
            trial.add(called, called, "imported", references, scores)
        section = findings.section(
            f"more-{index}", "More metrics", "metric-correlations", "reference-pairs", tab=trial.human.tab
        )
        section.lacks = [f"{name} is not here. {reason}" for name, reason in trial.missing.items()]
        if not trial.sides:
            section.sentence = "None of these metrics has a result yet."
            continue
        _correlations(findings, trial, section)
        _comparisons(findings, trial, section)
        section.note = (
            "Each figure is on the texts that its metric and reference can score. "
            "The pairs compare like with like. "
            "TerrorCat scores a text against the others of its segment, which WMT12 τ measures best."
        )
        findings.settings.setdefault("signatures", {}).update(trial.signatures)
        if own:
            reference = max(
                own,
                key=lambda each: (
                    trial.correlate("terrorcat", [each], [trial.human.headline])[trial.human.headline].value
                    or -2
                ),
            )
            section = findings.section(
                f"weights-{index}", "What TerrorCat has learned", "terrorcat-weights", tab=trial.human.tab
            )
            _weights(findings, trial, section, teacher, own[reference], reference)
    return findings
