"""What a ranking supports saying."""

from annotation.common.phrasing import counted, listed
from scoring.reports.figures_in_words import written
from scoring.reports.leaders import BETTER_OR_WORSE, MOST_NAMED, Comparatives, lead_in, who_leads
from scoring.reports.ranking.report import WmtPair
from scoring.reports.ranking.results import Ranking
from scoring.stats.levels import FEWEST_DOCUMENTS, LEVEL

DIGITS = 2
FOR_A_THIN_LINK = Comparatives(
    what_it_takes=f"It takes {FEWEST_DOCUMENTS}, and a link between two that does not hang on one document."
)
# Verdicts that hold at every look count a short document for less than a long one.
FOR_A_POOL = Comparatives(
    what_it_takes=f"It takes {FEWEST_DOCUMENTS} at least, and more if they differ in length or raters."
)


def shown_figures(ranking: Ranking) -> dict[str, str]:
    return {name: written(ranking.kind.shown(value), DIGITS) for name, value in ranking.estimates.items()}


def _has_a_thin_link(ranking: Ranking) -> bool:
    """Whether a pair has no verdict though both have enough documents."""
    enough = [ranked.name for ranked in ranking.translations if ranked.documents >= FEWEST_DOCUMENTS]
    return any(
        comparison.has_too_few_documents for _, _, comparison in ranking.standings.among(enough).pairs()
    )


def headline(ranking: Ranking, words: Comparatives | None = None) -> str:
    if words is None:
        words = FOR_A_THIN_LINK if _has_a_thin_link(ranking) else BETTER_OR_WORSE
    return who_leads(ranking.standings, shown_figures(ranking), DIGITS, ranking.only_rater, words)


def _on_groups(ranking: Ranking) -> list[str]:
    groups = ranking.standings.linked_groups()
    if len(groups) == 1:
        return []
    sentences = ["An estimate says nothing against one of another group."]
    for group in [group for group in groups if len(group) > 1][:MOST_NAMED]:
        only_rater, *others = {ranking.translation(name).only_rater for name in group}
        if only_rater and not others and not ranking.only_rater:
            sentences.append(
                f"The finding on {listed(group, MOST_NAMED)} is that of one rater, {only_rater}."
            )
    return sentences


def _on_indirect_verdicts(ranking: Ranking) -> list[str]:
    indirect = [
        f"{first} and {second}"
        for first, second, comparison in ranking.standings.pairs()
        if comparison.p is not None and second in ranking.translation(first).never_met
    ]
    if not indirect:
        return []
    more = f", as is the case for {counted(len(indirect) - 1, 'more pair')}" if indirect[1:] else ""
    return [
        f"{indirect[0]} share no segment{more}. They are compared through other translations, "
        "which holds only if each is as good on the other’s documents as on its own."
    ]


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
    tally = f"{basis}. Of {pairs} of translations, {decided or 'none'} {verb} decided."
    return " ".join([tally, *_on_groups(ranking), *_on_indirect_verdicts(ranking)])


def domain_name(domain: str) -> str:
    return domain or "documents with no domain"


def on_domains(by_domain: dict[str, Ranking]) -> str:
    """Domains are not tested against each other, so it says only what holds within each."""
    clear_leads = [
        f"{lead.first} in {domain_name(domain)}"
        for domain, ranking in by_domain.items()
        if (lead := lead_in(ranking.standings)).is_clear
    ]
    if not clear_leads:
        return "In no domain on its own is one translation shown to be better than all the others."
    return f"Better than all the others that were rated in a domain: {listed(clear_leads, MOST_NAMED)}."


def on_raters(ranking: Ranking) -> str:
    leniencies = ranking.leniencies.values()
    if all(leniency.value is None for leniency in leniencies):
        return "The design does not tell the raters’ severity from the quality of what they rated."
    known = [leniency.value or 0.0 for leniency in leniencies if leniency.low is not None]
    if len(known) <= 1:
        return "The raters share too few documents to say how far their severity differs."
    spread = written(max(known) - min(known), DIGITS)
    return f"On like texts, the raters’ scores lie up to {spread} apart. The estimates allow for that."


def on_wmt_test(ranking: Ranking, pairs: list[WmtPair]) -> str:
    by_wmt = sum(pair.p is not None and pair.p < LEVEL for pair in pairs)
    by_us = sum(comparison.is_decided for _, _, comparison in ranking.standings.pairs())
    return (
        f"WMT’s test gives p < {LEVEL} for {by_wmt} of {counted(len(pairs), 'pair')}, and the ranking above "
        f"decides {by_us}. WMT’s test is not corrected for documents, raters or the number of pairs, "
        "so it can also find differences that are not there."
    )
