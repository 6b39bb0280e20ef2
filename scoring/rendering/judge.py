"""The preview of a judge's run and the report on its answers, as sections and tables."""

from annotation.common.phrasing import counted
from scoring.judge.answers import MISSING_LABELS, Outcome
from scoring.rendering.references.correlations import add_pairs, pair_difference
from scoring.rendering.sections import Findings, Row, Section, dot, number
from scoring.rendering.verdicts import difference_of, p_value, verdict_in_words
from scoring.reports.judge import conclusions
from scoring.reports.judge.conclusions import reference_label
from scoring.reports.judge.report import AgainstPeople, JudgeAnswers, JudgeReport
from scoring.reports.judge.workload import Cell, Workload
from scoring.reports.questions import STATISTICS
from scoring.reports.references.conclusions import DIGITS
from scoring.reports.references.human import HumanSide
from scoring.reports.study import Study
from scoring.stats.comparison import Verdict

# The cap that is offered leaves this much room for an estimate that is too low.
CAP_MARGIN = 1.5
LEANINGS = {Verdict.BETTER: "The judge puts it higher", Verdict.WORSE: "The judge puts it lower"}
OUTCOME_HEADERS = ["Refused", "Cut off", "Malformed", "Misquoted", "No answer"]


def render_preview(workload: Workload) -> Findings:
    """The page that asks for consent shows these settings."""
    setup = workload.setup
    all_texts = [request.texts for request in workload.to_send]
    tokens = sum(map(setup.usual_tokens, all_texts))
    largest = max(map(setup.most_tokens, all_texts), default=1)
    findings = Findings()
    findings.section("preview", "What will leave the server").sentence = (
        f"{counted(len(all_texts), 'text')} will go to {workload.service.host}, for the model {setup.model}. "
        f"With the answers that is about {tokens:,} tokens."
    )
    findings.settings = {
        "key": workload.key,
        "host": workload.service.host,
        "model": setup.model,
        "texts": len(all_texts),
        "already_answered": workload.wanted - len(all_texts),
        "tokens": tokens,
        "suggested_cap": min(int(CAP_MARGIN * tokens) + largest, workload.service.token_cap - workload.spent),
        "instructions": setup.instructions,
        "first_message": setup.message(all_texts[0]) if all_texts else "",
    }
    return findings


def _place(study: Study, cell: Cell) -> Row:
    document, position = study.place(cell.segment)
    return {"document": document, "segment": position, "translation": study.names[cell.translation]}


def _add_answers(findings: Findings, study: Study, answers: JudgeAnswers) -> None:
    judge = answers.judge
    for cell, assessment in answers.by_cell.items():
        about = _place(study, cell) | {
            "judge": judge.label,
            "reference": judge.reference and judge.reference.name,
        }
        findings.add(
            "judge-answers",
            **about,
            outcome=assessment.outcome.value,
            score=assessment.score,
            signature=answers.signature,
        )
        for category, score in assessment.by_category.items():
            findings.add("judge-scores", **about, category=category, score=score)
        for span in assessment.spans:
            findings.add("judge-spans", **about, **span.model_dump())


def _show_answers(section: Section, all_answers: list[JudgeAnswers]) -> None:
    section.sentence = conclusions.on_answers(all_answers)
    rows = []
    for answers in all_answers:
        outcomes = answers.outcomes
        counts = [number(outcomes[outcome], 0) for outcome in (Outcome.ANSWERED, *MISSING_LABELS)]
        rows.append([answers.judge.name, answers.setup.model, answers.setup.task.value, *counts])
    section.display("What became of each text", ["Judge", "Model", "Task", "Scored", *OUTCOME_HEADERS], rows)
    section.note = (
        "All of these scores and spans are model-labelled. They enter no mean of people’s scores, "
        "no agreement between raters and no ORT. Another run asks again only where there was no answer."
    )


def _show_one_rater(findings: Findings, section: Section, results: AgainstPeople, human: HumanSide) -> None:
    section.sentence = conclusions.on_one_rater(results, human)
    rows = []
    dots = []
    for result in results.results:
        name = result.answers.judge.name
        about = {"judgement": human.name, "judge": name}
        findings.add("judge-agreement", result.agreement, **about, statistic=human.headline)
        against = result.against_one_rater
        if against is None:
            continue
        comparison = against.comparison
        findings.add(
            "judge-against-rater",
            difference_of(comparison),
            **about,
            first_value=against.judge.value,
            second_value=against.rater.value,
            difference=comparison.difference,
            p_adjusted=comparison.p_adjusted,
            verdict=comparison.verdict.value,
        )
        figures = [number(against.judge), number(against.rater), number(difference_of(comparison))]
        verdict = verdict_in_words("The judge", "One rater", comparison, DIGITS)
        rows.append([name, *figures, verdict, number(comparison.n, 0)])
        dots.append(dot(name, difference_of(comparison)))
    if dots:
        panel = {"title": "The judge minus one rater", "dots": dots}
        section.figure("dots", "How far each judge is from one rater", [panel], axis="Kendall τ", zero=True)
    header = ["Judge", "Its τ", "One rater’s", "Difference", "Verdict", "Ratings"]
    section.display("Against the mean of the other raters", header, rows)
    agreements = [
        [result.answers.judge.name, number(result.agreement), number(result.agreement.n, 0)]
        for result in results.results
    ]
    section.display(
        "Against the mean of all raters", ["Judge", STATISTICS[human.headline], "Texts"], agreements
    )
    if rows:
        section.note = (
            "Each rating is held out in turn. It and the judge’s score of the same text are then both "
            "compared with the mean of the other ratings, with the raters’ severity taken out."
        )


def _show_references(findings: Findings, section: Section, results: AgainstPeople) -> None:
    add_pairs(findings, results.reference_pairs)
    rows = []
    for pair in results.reference_pairs:
        first = reference_label(pair.first)
        second = reference_label(pair.second)
        figures = [
            number(pair.first_estimate.value),
            number(pair.second_estimate.value),
            number(pair_difference(pair)),
        ]
        verdict = verdict_in_words(
            first, pair.second.reference_names or "No reference", pair.comparison, DIGITS
        )
        rows.append(
            [f"{first} and {second}", pair.first.label, *figures, verdict, number(pair.comparison.n, 0)]
        )
    header = ["Compared", "Judge", "First", "Second", "Difference", "Verdict", "Texts"]
    section.display("References in pairs, on the same texts", header, rows)


def _show_failures(
    findings: Findings, section: Section, study: Study, results: AgainstPeople, human: HumanSide
) -> None:
    section.sentence = conclusions.on_failures(results)
    failures = results.failures
    about = {"judgement": human.name, "judge": results.lead.answers.judge.name}
    rows = []
    for translation, leaning in failures.leanings.items():
        estimate = difference_of(leaning)
        findings.add(
            "judge-leanings", estimate, **about, translation=translation, p_adjusted=leaning.p_adjusted
        )
        rows.append(
            [
                translation,
                number(estimate, 1),
                p_value(leaning.p_adjusted),
                LEANINGS.get(leaning.verdict, "Undecided"),
            ]
        )
    section.display(
        "How far the judge puts a translation above other texts that people score alike",
        ["Translation", "Percentiles", "p (adjusted)", "Verdict"],
        rows,
    )
    for label, estimate in failures.by_group.items():
        findings.add("judge-agreement", estimate, **about, statistic=human.headline, subset=label)
    groups = [
        [label, number(estimate), number(estimate.n, 0)] for label, estimate in failures.by_group.items()
    ]
    section.display("Agreement by kind of text", ["Texts", STATISTICS[human.headline], "How many"], groups)
    for disagreement in failures.disagreements:
        cell = disagreement.cell
        section.quotations.append(
            _place(study, cell)
            | {
                "source": study.sources[cell.segment],
                "text": study.texts[cell.translation][cell.segment],
                "remark": f"Percentile {disagreement.judge_percentile:.0f} by the judge, "
                f"and {disagreement.human_percentile:.0f} by people.",
                "marks": [
                    f"{span.text or '(omission)'}: {span.severity}"
                    for span in results.lead.answers.by_cell[cell].spans
                ],
            }
        )
    section.note = (
        "A percentile is a text’s place among all that both have scored, from 0 for the worst to 100."
    )


def render_judges(report: JudgeReport) -> Findings:
    findings = Findings()
    if not report.answers:
        return findings
    for answers in report.answers:
        _add_answers(findings, report.study, answers)
    for place, (human, results) in enumerate(report.by_judgement.items(), 1):
        section = findings.section(
            f"rater-{place}", "Against one rater", "judge-against-rater", "judge-agreement", tab=human.tab
        )
        _show_one_rater(findings, section, results, human)
        section = findings.section(f"ort-{place}", "Does an ORT help it?", "reference-pairs", tab=human.tab)
        section.sentence = conclusions.on_references(results, human, report.ort_names)
        _show_references(findings, section, results)
        section = findings.section(
            f"failures-{place}", "Where it fails", "judge-leanings", "judge-agreement", tab=human.tab
        )
        _show_failures(findings, section, report.study, results, human)
    section = findings.section("answers", "Its answers", "judge-answers", "judge-scores", "judge-spans")
    _show_answers(section, report.answers)
    if not report.by_judgement:
        section.lacks.append(
            "People have scored none of these texts yet, so there is nothing to hold the judge to."
        )
    findings.settings["signatures"] = {answers.judge.name: answers.signature for answers in report.answers}
    findings.settings["setups"] = {answers.judge.label: answers.judge.setup for answers in report.answers}
    return findings
