"""What a ranking supports saying."""

import math

from annotation.common.phrasing import counted, listed
from scoring.reports.figures_in_words import written
from scoring.reports.leaders import MOST_NAMED, lead_in, who_leads
from scoring.reports.ranking.report import WmtPair
from scoring.reports.ranking.results import Ranking
from scoring.stats.uncertainty import FEWEST_DOCUMENTS, LEVEL

DIGITS = 2
# Beyond this many times the documents so far, a guess at what it takes is not worth making.
MOST_GROWTH_GUESSED = 5
# A true difference this many times the interval's margin is found four times in five.
MARGINS_FOR_POWER = 1.43


def shown_figures(ranking: Ranking) -> dict[str, str]:
    return {name: written(ranking.kind.shown(value), DIGITS) for name, value in ranking.estimates.items()}


def headline(ranking: Ranking) -> str:
    return who_leads(ranking.standings, shown_figures(ranking), DIGITS, ranking.only_rater)


def how_sure(ranking: Ranking) -> str:
    comparisons = [comparison for _, _, comparison in ranking.standings.pairs()]
    scores = sum(ranked.estimate.n for ranked in ranking.translations)
    basis = f"This rests on {counted(scores, 'score')} in {counted(ranking.documents, 'document')}"
    if all(ranking.raters):
        basis += f", by {counted(len(ranking.raters), 'rater')}"
    if not comparisons:
        return f"{basis}."
    decided = sum(comparison.is_decided for comparison in comparisons)
    verb = "is" if decided == 1 else "are"
    pairs = counted(len(comparisons), "pair")
    return f"{basis}. Of {pairs} of translations, {decided or 'none'} {verb} decided."


def _to_settle_the_top(ranking: Ranking, first: str, rival: str) -> str:
    comparison = ranking.standings.between(first, rival)
    lead = abs(comparison.difference or 0)
    largest = comparison.largest_possible or 0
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


def next_steps(ranking: Ranking) -> list[str]:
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
            f"Have {listed([lead.first, *lead.untested], MOST_NAMED)} rated on more of the same documents."
        )
    if is_linked and lead.undecided:
        steps.append(_to_settle_the_top(ranking, lead.first, lead.undecided[0]))
    if ranking.only_rater:
        steps.append("Add a second rater, to see whether the finding holds for others.")
    return steps or [f"No more ratings are needed to see that {lead.first} is best on documents like these."]


def on_domains(by_domain: dict[str, Ranking]) -> str:
    """Domains are not tested against each other, so it says only what holds within each."""
    clear_leads = [
        f"{lead.first} in {domain or 'documents with no domain'}"
        for domain, ranking in by_domain.items()
        if (lead := lead_in(ranking.standings)).is_clear
    ]
    if not clear_leads:
        return "In no domain on its own is one translation shown to be better than all the others."
    return f"Better than all the others within a domain: {listed(clear_leads, MOST_NAMED)}."


def on_raters(ranking: Ranking) -> str:
    known = [leniency.value for leniency in ranking.leniencies.values() if leniency.value is not None]
    if not known:
        return "No two raters had the same segments, so their severity cannot be measured."
    spread = written(max(known) - min(known), DIGITS)
    return f"On like texts, the raters’ scores lie up to {spread} apart. The estimates allow for that."


def on_wmt_test(ranking: Ranking, pairs: list[WmtPair]) -> str:
    by_wmt = sum(pair.p is not None and pair.p < LEVEL for pair in pairs)
    by_us = sum(comparison.is_decided for _, _, comparison in ranking.standings.pairs())
    return (
        f"WMT’s test gives p < {LEVEL} for {by_wmt} of {counted(len(pairs), 'pair')}, and the ranking above "
        f"decides {by_us}. WMT’s test is not corrected for documents, raters or the number of pairs, "
        "so it also finds differences that are not there."
    )
