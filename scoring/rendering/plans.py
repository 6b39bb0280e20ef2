"""The planner's results, as sections and tables."""

from annotation.common.phrasing import counted
from scoring.rendering.sections import Findings, Row, Section, dot, number
from scoring.rendering.verdicts import difference_of, verdict_in_words
from scoring.reports.plans import conclusions
from scoring.reports.plans.conclusions import money
from scoring.reports.plans.report import MeasuredPlan, Plans
from scoring.reports.questions import METRIC_LABELS, STATISTICS
from scoring.reports.references.conclusions import DIGITS, on_ceiling
from scoring.stats.plan_search import HALVINGS
from scoring.stats.uncertainty import Estimate

PLANS_UNFOLDED = 12


def _amount(amount: float) -> Row:
    return {"text": money(amount), "value": amount}


def _add(findings: Findings, table: str, results: Plans, plan: MeasuredPlan, **columns: object) -> None:
    findings.add(
        table,
        plan.held_out,
        judgement=results.human.name,
        metric=results.request.metric,
        statistic=results.human.headline,
        references="+".join(plan.references),
        last_share=plan.share,
        cost=plan.cost,
        where_chosen=plan.where_chosen,
        **columns,
    )


def _how_to_read(results: Plans) -> str:
    sentences = [
        conclusions.on_basis(results),
        "A text’s score is the mean over its references.",
        "The order, the differences and the verdicts go by τ on all documents, where the first plan owes "
        "part of its lead to luck.",
        f"“Held out” takes that part off, by choosing again on {2 * HALVINGS} random halves of the "
        "documents and measuring on the rest. No other plan is credited with more than the first, so "
        "several may share one figure.",
    ]
    if partial := next((plan for plan in results.plans if plan.share < 1), None):
        share = f"{partial.share:.0%}"
        reference = partial.references[-1]
        sentences.append(
            f"“{share} of {reference}” buys {reference} for {share} of the segments, evenly spread. "
            "Such a plan is listed only if that part adds something."
        )
    return " ".join(sentences)


def _show_plans(findings: Findings, section: Section, results: Plans) -> None:
    section.sentence = conclusions.on_plans(results)
    best, *others = results.plans
    _add(findings, "reference-plans", results, best)
    rows = [
        [
            best.name,
            _amount(best.cost),
            number(best.held_out),
            number(best.where_chosen),
            number(None),
            "First",
        ]
    ]
    for plan in others:
        comparison = results.standings.between(plan.name, best.name)
        _add(
            findings,
            "reference-plans",
            results,
            plan,
            difference=comparison.difference,
            p_adjusted=comparison.p_adjusted,
            verdict=comparison.verdict.value,
        )
        verdict = verdict_in_words("This", "The first", comparison, DIGITS)
        figures = [number(plan.held_out), number(plan.where_chosen), number(difference_of(comparison))]
        rows.append([plan.name, _amount(plan.cost), *figures, verdict])
    header = ["Plan", "Cost", "Held out", "On all documents", "Difference from the first", "Verdict"]
    section.display(f"Plans by {STATISTICS[results.human.headline]}", header, rows[:PLANS_UNFOLDED])
    section.display("Further plans", header, rows[PLANS_UNFOLDED:], folded=True)
    section.note = _how_to_read(results)
    if results.unlisted:
        section.lacks.append(
            "These are the best plans, and those that no cheaper one beats. "
            f"Not listed: {counted(results.unlisted, 'plan')}."
        )
    if not results.is_exhaustive:
        section.lacks.append(
            "There are too many plans to try all, so larger ones are built from the best smaller."
        )


def _show_curve(findings: Findings, section: Section, results: Plans) -> None:
    section.sentence = on_ceiling(results.ceiling)
    budgets = list(results.curve)
    statistic = STATISTICS[results.human.headline]
    estimates: dict[str, list[Estimate]] = {
        "Best plan, held out": [plan.held_out for plan in results.curve.values()]
    }
    if results.ceiling.value is not None:
        estimates["Ceiling of the raters’ noise"] = [results.ceiling] * len(budgets)
    lines = [
        {"label": label, "x": budgets, "dots": [dot(label, estimate) for estimate in line]}
        for label, line in estimates.items()
    ]
    panel = {"title": METRIC_LABELS[results.request.metric], "lines": lines}
    section.figure(
        "lines", "Agreement with people against cost", [panel], axis=statistic, across="Budget per segment"
    )
    rows = []
    for budget, plan in results.curve.items():
        _add(findings, "reference-budgets", results, plan, budget=budget)
        rows.append([money(budget), plan.name, _amount(plan.cost), number(plan.held_out)])
    section.display("The best plan for each budget", ["Budget", "Plan", "Cost", "Held out"], rows)
    section.note = (
        "These plans buy each reference for every segment. The more plans a budget allows, the more room "
        "there is for a lucky choice, and the more is taken off. So one plan can have different figures "
        "here and above, and a larger budget can do worse."
    )
    findings.add(
        "noise-ceiling", results.ceiling, judgement=results.human.name, statistic=results.human.headline
    )


def render_plans(results: Plans) -> Findings:
    findings = Findings()
    _show_plans(findings, findings.section("plans", "What to buy", "reference-plans"), results)
    curve = findings.section("budgets", "Agreement against cost", "reference-budgets", "noise-ceiling")
    _show_curve(findings, curve, results)
    findings.settings["signatures"] = {results.request.metric: results.signature}
    return findings
