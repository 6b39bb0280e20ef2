"""What may be said of who leads among some rivals. Every report's sentence on that is made here."""

from collections.abc import Mapping
from dataclasses import dataclass

from annotation.common.phrasing import listed
from scoring.reports.figures_in_words import written
from scoring.stats.comparison import Comparison, Verdict
from scoring.stats.levels import FEWEST_DOCUMENTS
from scoring.stats.standings import Standings

MOST_NAMED = 5


@dataclass(frozen=True)
class Comparatives:
    """The words for the verdicts, where a report needs its own: being ahead is not always being better."""

    ahead: str = "better"
    behind: str = "worse"
    what_it_takes: str = f"It takes {FEWEST_DOCUMENTS}."


BETTER_OR_WORSE = Comparatives()


@dataclass(frozen=True)
class Lead:
    """The first of some rivals that can all be compared, and the verdicts on it."""

    first: str
    better_than: list[str]
    # Only where rivals are compared on different texts can the first lose to one of them.
    worse_than: list[str]
    undecided: list[str]
    # Those that share too few documents with the first to say anything, or none.
    untested: list[str]
    # How far the first may yet be ahead of an undecided rival, or behind it.
    largest_possible: float | None

    @property
    def is_clear(self) -> bool:
        return bool(self.better_than) and not (self.worse_than or self.undecided or self.untested)

    @property
    def is_untested(self) -> bool:
        return bool(self.untested) and not (self.better_than or self.worse_than or self.undecided)


def lead_in(standings: Standings) -> Lead:
    first, *rivals = standings.names
    comparisons = {rival: standings.between(first, rival) for rival in rivals}
    untested = [rival for rival in rivals if comparisons[rival].p is None]
    undecided = [rival for rival in standings.rivals(first, Verdict.UNDECIDED) if rival not in untested]
    return Lead(
        first=first,
        better_than=standings.rivals(first, Verdict.BETTER),
        worse_than=standings.rivals(first, Verdict.WORSE),
        undecided=undecided,
        untested=untested,
        largest_possible=max((comparisons[rival].largest_possible or 0 for rival in undecided), default=None),
    )


def _named(names: list[str]) -> str:
    return listed(names, MOST_NAMED)


def still_possible(largest: float | None, digits: int) -> str:
    """The clause that follows "cannot be told apart"."""
    if round(largest or 0, digits) == 0:
        return "no difference shows in these documents"
    return f"a difference of up to {written(largest, digits)} is still possible"


def _lead_in_words(lead: Lead, figures: Mapping[str, str], digits: int, words: Comparatives) -> list[str]:
    def with_figure(name: str) -> str:
        return f"{name} ({figures[name]})" if name in figures else name

    first = with_figure(lead.first)
    if lead.is_clear and len(lead.better_than) == 1:
        return [f"{first} is {words.ahead} than {with_figure(lead.better_than[0])}."]
    if lead.is_clear:
        runner_up = with_figure(lead.better_than[0])
        return [f"{first} is {words.ahead} than each of the others. The next is {runner_up}."]

    sentences = []
    if lead.undecided:
        sentences.append(
            f"{first} cannot be told apart from {_named([with_figure(name) for name in lead.undecided])}: "
            f"{still_possible(lead.largest_possible, digits)}."
        )
    subject = lead.first if sentences else first
    if lead.better_than:
        sentences.append(f"{subject} is {words.ahead} than {_named(lead.better_than)}.")
    if lead.worse_than:
        sentences.append(f"{subject} is {words.behind} than {_named(lead.worse_than)}.")
    if lead.untested:
        sentences.append(
            f"There are too few documents to compare {lead.first} with {_named(lead.untested)}. "
            f"{words.what_it_takes}"
        )
    return sentences


def _group_in_words(
    standings: Standings, figures: Mapping[str, str], digits: int, words: Comparatives
) -> list[str]:
    if all(comparison.p is None for _, _, comparison in standings.pairs()):
        return [
            f"There are too few documents to compare {_named(sorted(standings.names))}. {words.what_it_takes}"
        ]
    lead = lead_in(standings)
    sentences = _lead_in_words(lead, figures, digits, words)
    if lead.is_untested:
        # One that came first on a few documents must not hide the verdicts among the rest.
        among_the_rest = _group_in_words(standings.among(lead.untested), figures, digits, words)
        sentences += [f"Leaving {lead.first} aside:", *among_the_rest]
    return sentences


def who_leads(
    standings: Standings,
    figures: Mapping[str, str],
    digits: int,
    only_rater: str = "",
    words: Comparatives = BETTER_OR_WORSE,
) -> str:
    """`figures` are as the table under the sentence writes them.

    Leave a figure out if it is not the one that was compared. `digits` is for differences.
    """
    if len(standings.names) == 1:
        return f"There is nothing to compare {standings.names[0]} with."
    groups = standings.linked_groups()
    sentences = []
    if len(groups) > 1:
        described = "; ".join(_named(sorted(group)) for group in groups[:MOST_NAMED])
        if len(groups) > MOST_NAMED:
            described += f"; and {len(groups) - MOST_NAMED} more"
        sentences.append(f"The design does not link these groups with each other: {described}.")
    for group in [group for group in groups if len(group) > 1][:MOST_NAMED]:
        in_words = " ".join(_group_in_words(standings.among(group), figures, digits, words))
        sentences.append(in_words if len(groups) == 1 else f"Among {_named(sorted(group))}: {in_words}")
    if only_rater and any(comparison.p is not None for _, _, comparison in standings.pairs()):
        sentences.append(f"This is the finding of one rater, {only_rater}.")
    return " ".join(sentences)


def one_against_another(first: str, second: str, comparison: Comparison, digits: int) -> str:
    """The sentence for a single comparison, in which it matters which side is the first."""
    if comparison.is_decided:
        return f"{first} is {comparison.verdict} than {second}."
    if comparison.verdict == Verdict.UNLINKED:
        return f"The design does not link {first} with {second}."
    if comparison.has_too_few_documents:
        return f"There are too few documents to compare {first} with {second}. It takes {FEWEST_DOCUMENTS}."
    return (
        f"{first} cannot be told apart from {second}: {still_possible(comparison.largest_possible, digits)}."
    )
