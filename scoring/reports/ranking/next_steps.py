"""What to do next, given a ranking."""

import math

from annotation.common.phrasing import listed
from scoring.reports.figures_in_words import written
from scoring.reports.leaders import MOST_NAMED, Lead, lead_in
from scoring.reports.ranking.conclusions import DIGITS, domain_name
from scoring.reports.ranking.results import Ranking
from scoring.stats.comparison import Verdict
from scoring.stats.levels import FEWEST_DOCUMENTS

# Beyond this many times the documents so far, a guess at what it takes is not worth making.
MOST_GROWTH_GUESSED = 5
# A true difference this many times the interval's margin is found four times in five.
MARGINS_FOR_POWER = 1.43


def _domains_won(by_domain: dict[str, Ranking], winner: str, loser: str) -> list[str]:
    return [
        domain_name(domain)
        for domain, within in by_domain.items()
        if winner in within.standings.names and loser in within.standings.rivals(winner, Verdict.BETTER)
    ]


def _to_choose_by_domain(by_domain: dict[str, Ranking], first: str, rival: str) -> str:
    """Empty unless each of the two wins somewhere."""
    won = _domains_won(by_domain, first, rival)
    lost = _domains_won(by_domain, rival, first)
    if not (won and lost):
        return ""
    return (
        f"Choose by domain: {first} is better than {rival} in {listed(won, MOST_NAMED)}, "
        f"and worse in {listed(lost, MOST_NAMED)}."
    )


def _to_settle_the_top(ranking: Ranking, first: str, rival: str) -> str:
    comparison = ranking.standings.between(first, rival)
    lead = abs(comparison.difference or 0)
    largest = comparison.largest_possible or 0
    if round(largest, DIGITS) == 0:
        return (
            f"{first} and {rival} were scored alike. Choose between them on cost, or rate harder documents."
        )
    margin = largest - lead
    growth = (MARGINS_FOR_POWER * margin / lead) ** 2 if lead else math.inf
    if 1 < growth <= MOST_GROWTH_GUESSED:
        more = math.ceil(ranking.documents * (growth - 1))
        return (
            f"To tell {first} from {rival}, rate more documents. If the gap between them is as it now seems, "
            f"about {more:,} more would show it."
        )
    return (
        f"If a difference of up to {written(largest, DIGITS)} between {first} and {rival} does not matter "
        "to you, choose between them on cost. If it does, rate more documents."
    )


def _to_choose(ranking: Ranking, lead: Lead, by_domain: dict[str, Ranking]) -> list[str]:
    """The steps between the first and its rivals, where all are linked."""
    rivals = ranking.standings.names[1:]
    by_rival = (_to_choose_by_domain(by_domain, lead.first, rival) for rival in rivals)
    steps = [step for step in by_rival if step][:1]
    if lead.undecided and not steps:
        steps.append(_to_settle_the_top(ranking, lead.first, lead.undecided[0]))
    never_met = [rival for rival in rivals if rival in ranking.translation(lead.first).never_met]
    if never_met:
        steps.append(
            f"To compare them directly, have {listed([lead.first, *never_met], MOST_NAMED)} "
            "rated on the same documents."
        )
    return steps


def next_steps(ranking: Ranking, by_domain: dict[str, Ranking]) -> list[str]:
    standings = ranking.standings
    if len(standings.names) == 1:
        return ["Add a second translation, and have both rated."]
    steps = []
    is_linked = len(standings.linked_groups()) == 1
    if not is_linked:
        steps.append(
            "To link the groups, have the same raters rate the same documents in translations of each."
        )
    short = sorted(ranked.name for ranked in ranking.translations if ranked.documents < FEWEST_DOCUMENTS)
    lead = lead_in(standings)
    if short:
        steps.append(f"Have {listed(short, MOST_NAMED)} rated on at least {FEWEST_DOCUMENTS} documents.")
    elif is_linked and lead.untested:
        steps.append(
            f"Have the same raters rate {listed([lead.first, *lead.untested], MOST_NAMED)} "
            "on more of the same documents."
        )
    if is_linked:
        steps += _to_choose(ranking, lead, by_domain)
    if ranking.only_rater:
        steps.append("Add a second rater, to see whether the finding holds for others.")
    return steps or [f"No more ratings are needed to see that {lead.first} is best on documents like these."]
