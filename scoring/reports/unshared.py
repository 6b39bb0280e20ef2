"""Who leads where rivals meet only on the texts that both have, and some have none in common."""

from collections.abc import Callable

from annotation.common.phrasing import listed
from scoring.reports.leaders import MOST_NAMED
from scoring.stats.comparison import Verdict
from scoring.stats.standings import Standings


def lead_among_comparable(standings: Standings, cause: str, lead_in_words: Callable[[Standings], str]) -> str:
    """`cause` is a clause on why two of the rivals cannot be compared."""
    sentences = []
    set_aside = []
    for first, *rivals in standings.linked_groups():
        unlinked = [rival for rival in standings.rivals(first, Verdict.UNLINKED) if rival in rivals]
        if unlinked:
            sentences.append(
                f"{first} cannot be compared with {listed(unlinked, MOST_NAMED)}, since {cause}."
            )
            set_aside += unlinked
    if set_aside:
        sentences.append(f"Leaving {listed(set_aside, MOST_NAMED)} aside:")
    comparable = standings.among([name for name in standings.names if name not in set_aside])
    return " ".join([*sentences, lead_in_words(comparable)])
