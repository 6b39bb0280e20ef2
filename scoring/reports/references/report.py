"""The reference report, and answers to single questions."""

from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.jobs.running import JobRun
from scoring.reports.figures_in_words import written
from scoring.reports.findings import Findings, Section, dot, is_significant, number
from scoring.reports.questions import METRIC_LABELS, STATISTICS, Question
from scoring.reports.references import alone, mixes, texts
from scoring.reports.references.human import Human, judgements_of, outside_judgements, own_ratings
from scoring.reports.references.library import Library, Reference, name_of
from scoring.reports.references.trial import Trial
from scoring.reports.study import Study


def _signatures(library: Library) -> dict[str, str]:
    return {
        name: store.metric.signature(is_sentence=True) for name, store in library.stores.items()
    } | library.unavailable


def _other_categories(findings: Findings, trial: Trial) -> None:
    study = trial.study
    humans = [own_ratings(study, key) for key in study.categories if key != trial.human.name]
    for human in [*humans, own_ratings(study, trial.human.name, standardised=True)]:
        other = trial.rescored(human)
        for reference in other.references:
            for name in METRIC_LABELS:
                alone.correlations(findings, other, name, [reference], ["kendall_b"])


def reference_report(run: JobRun, study: Study) -> Findings:
    findings = Findings()
    humans = judgements_of(study)
    if not humans:
        return findings
    library = Library(run, study)
    findings.settings["signatures"] = _signatures(library)
    for index, human in enumerate(humans):
        trial, tab = Trial(library, human), human.tab

        def section(
            step: int, key: str, title: str, *downloads: str, index: int = index, tab: str = tab
        ) -> Section:
            run.report((index + step / 7) / len(humans), title)
            return findings.section(f"{key}-{index + 1}", title, *downloads, tab=tab)

        first = section(
            0, "alone", "Each reference alone", "metric-correlations", "reference-pairs", "metric-scores"
        )
        if not trial.references:
            first.sentence = (
                "There is no reference to score against. "
                "One is needed that is neither machine output nor the judged text itself."
            )
            continue
        best = alone.references_alone(findings, trial, first)
        mixes.mixes(
            findings,
            trial,
            section(3, "mixes", "Mixes of references", "reference-mixes", "metric-correlations"),
        )
        alone.post_edited(
            findings, trial, section(4, "edited", "Delivered against post-edited", "reference-pairs")
        )
        mixes.by_number(findings, trial, section(5, "number", "Number of references", "reference-counts"))
        texts.system_ranking(
            findings, trial, section(6, "systems", "Ranking of the systems", "system-ranking"), best
        )
        texts.sensitive_segments(
            findings, trial, section(6, "segments", "Where the reference matters most", "sensitive-segments")
        )
        texts.metric_scores(findings, trial)
        if not human.is_outside:
            _other_categories(findings, trial)
    return findings


def _human(study: Study, question: Question) -> Human:
    outside = {each.name: each for each in outside_judgements(study)}
    if question.judgement in outside:
        if question.standardised or question.expertise:
            raise Refused("Only the project’s own ratings can be standardised, or narrowed to one expertise.")
        return outside[question.judgement]
    if question.judgement not in study.categories:
        raise Refused(
            f"There is no judgement {quoted(question.judgement)}. "
            f"Choose from {listed([*study.categories, *outside], 30)}."
        )
    human = own_ratings(
        study, question.judgement, standardised=question.standardised, expertise=question.expertise
    )
    if not len(human.cells):
        raise Refused("No such ratings have been submitted yet.")
    return human


def _references(library: Library, names: list[str]) -> list[Reference]:
    known = {
        name_key(each.name): each for each in (*library.groups, *library.edited.values(), *library.delivered)
    }
    if unknown := [name for name in names if name_key(name) not in known]:
        choice = listed((each.name for each in (*library.delivered, *library.groups)), 30) or "none"
        raise Refused(f"{quoted(unknown[0])} is no reference for the judged texts. There are: {choice}.")
    return list(dict.fromkeys(known[name_key(name)] for name in names))


def answer(run: JobRun, study: Study, question: Question) -> Findings:
    human, library = _human(study, question), Library(run, study)
    trial, findings, statistic = (
        Trial(library, human),
        Findings(settings={"signatures": _signatures(library)}),
        question.statistic,
    )
    first = question.metric, _references(library, question.references)
    second = (
        question.other_metric or question.metric,
        _references(library, question.other_references or question.references),
    )
    for name in (first[0], second[0]):
        if name in library.unavailable:
            raise Refused(library.unavailable[name])
    if not trial.usable([*first[1], *second[1]]).any():
        raise Refused(
            "No judged text is left to try these references on, since none is scored against itself."
        )
    section = findings.section("answer", "Answer", "metric-correlations")
    labels = [f"{METRIC_LABELS[name]} against {name_of(references)}" for name, references in (first, second)]
    estimates = [
        alone.correlations(findings, trial, first[0], first[1], [statistic], question.combine)[statistic]
    ]
    if second != first:
        [(compared, p)] = alone.compare(findings, trial, [(first, second)], statistic, question.combine)
        estimates = [compared.first, compared.second]
        section.downloads.append("reference-pairs")
    found = estimates[0]
    section.sentence = (
        found.note
        if found.value is None
        else f"{labels[0]} has {STATISTICS[statistic]} {written(found.value)} with {human.label}, "
        f"on {found.n:,} texts."
    )
    if second != first and p is not None:
        section.sentence += (
            f" On the same texts, {labels[1]} has {written(estimates[1].value)}. "
            f"The difference is {'' if is_significant(p) else 'not '}significant (p = {written(p)})."
        )
    section.note = (
        f"Scored: {trial.describe([], trial.usable([*first[1], *second[1]]))['scored'].replace('+', ', ')}."
    )
    section.figure(
        "dots",
        "The answer with its interval",
        [{"title": "", "dots": list(map(dot, labels, estimates))}],
        axis=STATISTICS[statistic],
    )
    section.display(
        "With 95% intervals",
        ["Metric and references", STATISTICS[statistic], "Texts"],
        [[label, number(each), number(each.n, 0)] for label, each in zip(labels, estimates, strict=False)],
    )
    return findings
