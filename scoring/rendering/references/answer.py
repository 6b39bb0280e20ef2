"""The answer to a question, as a section and tables."""

from scoring.rendering.references.correlations import add_correlations, add_pairs, pair_difference
from scoring.rendering.sections import Findings, dot, number
from scoring.rendering.verdicts import p_value, verdict_in_words
from scoring.reports.questions import STATISTICS
from scoring.reports.references.answers import Answer
from scoring.reports.references.conclusions import DIGITS, on_answer, scoring_name


def render_answer(answer: Answer) -> Findings:
    findings = Findings(settings={"signatures": answer.signatures})
    correlation = answer.correlation
    pair = answer.pair
    statistic = STATISTICS[correlation.statistic]
    add_correlations(findings, [correlation])
    section = findings.section("answer", "Answer", "metric-correlations")
    section.sentence = on_answer(answer)
    section.note = f"Scored: {', '.join(pair.scored if pair else correlation.scored)}."

    estimates = {scoring_name(correlation.scoring): correlation.estimate}
    if pair:
        estimates = {
            scoring_name(pair.first): pair.first_estimate,
            scoring_name(pair.second): pair.second_estimate,
        }
    dots = [dot(name, estimate) for name, estimate in estimates.items()]
    section.figure("dots", "The answer with its interval", [{"title": "", "dots": dots}], axis=statistic)
    rows = [[name, number(estimate), number(estimate.n, 0)] for name, estimate in estimates.items()]
    section.display("With 95% intervals", ["Metric and references", statistic, "Texts"], rows)
    if pair:
        add_pairs(findings, [pair])
        section.downloads.append("reference-pairs")
        verdict = verdict_in_words(
            scoring_name(pair.first), scoring_name(pair.second), pair.comparison, DIGITS
        )
        row = [verdict, number(pair_difference(pair)), p_value(pair.comparison.p)]
        section.display("The first minus the second", ["Verdict", "Difference", "p"], [row])
    return findings
