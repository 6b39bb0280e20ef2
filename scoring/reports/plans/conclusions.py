"""What the planner's results support saying."""

from annotation.common.phrasing import counted, listed
from scoring.reports.figures_in_words import with_interval
from scoring.reports.leaders import lead_in, still_possible
from scoring.reports.plans.report import Plans
from scoring.reports.questions import METRIC_LABELS, STATISTICS
from scoring.reports.references.conclusions import DIGITS
from scoring.stats.levels import FEWEST_DOCUMENTS


def money(amount: float) -> str:
    return f"{amount:,.4f}".rstrip("0").rstrip(".")


def _on_rivals(results: Plans) -> list[str]:
    """Plans have long names and there are many, so they are counted. The table has each verdict."""
    best, *others = results.plans
    lead = lead_in(results.standings)
    if not others:
        return ["The budget allows no other plan."]
    if lead.is_untested:
        return [f"There are too few documents to compare plans. It takes {FEWEST_DOCUMENTS}."]
    sentences = []
    if lead.better_than:
        sentences.append(f"It is better than {counted(len(lead.better_than), 'other plan')}.")
    if lead.undecided:
        sentences.append(
            f"It cannot be told apart from {counted(len(lead.undecided), 'other plan')}: "
            f"{still_possible(lead.largest_possible, DIGITS)}."
        )
        cheapest = min((plan for plan in others if plan.name in lead.undecided), key=lambda plan: plan.cost)
        if cheapest.cost < best.cost:
            sentences.append(f"The cheapest of those is {cheapest.name}, which costs {money(cheapest.cost)}.")
    if results.human.only_rater:
        sentences.append(f"This is the finding of one rater, {results.human.only_rater}.")
    return sentences


def on_plans(results: Plans) -> str:
    best = results.plans[0]
    human = results.human
    budget = money(results.request.budget)
    sentences = [
        f"For {budget} a segment, the first choice is {best.name}, which costs {money(best.cost)}.",
        f"On documents that the choice has not seen, {METRIC_LABELS[results.request.metric]} then has "
        f"{STATISTICS[human.headline]} {with_interval(best.held_out)} with {human.label}.",
        *_on_rivals(results),
    ]
    if results.left_out:
        sentences.append(
            f"No plan has {listed(results.left_out)}, for lack of judged texts that all references "
            "can be tried on. No translation is scored against itself."
        )
    return " ".join(sentences)


def on_basis(results: Plans) -> str:
    texts = counted(results.plans[0].held_out.n, "text")
    basis = f"Every plan is measured on the same {texts} of {listed(results.scored)}, in "
    basis += counted(results.documents, "document")
    return f"{basis}, less each rater’s severity." if results.is_without_severity else f"{basis}."
