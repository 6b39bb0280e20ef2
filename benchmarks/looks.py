"""How often a pool of equal systems declares a winner, if it is looked at after every screen."""

import random
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.support.measuring import report
from benchmarks.support.sites import installation, use_in_this_process
from scoring.design.replay import ReplayedCampaign, passage_scores

CAMPAIGNS = 200
PASSAGES = 50
SEGMENTS = 4
RATERS = 4


def _growing_scores(systems: int, aim: str, seed: int) -> Iterator[pd.DataFrame]:
    """After each screen. Penalties have heavy tails, passages differ, and so does the raters' severity."""
    draws = np.random.default_rng(seed)
    difficulties = draws.gamma(1, 2, (PASSAGES, 1, 1)) * draws.gamma(2, 0.5, (PASSAGES, 1, systems))
    penalties = draws.poisson(difficulties, (PASSAGES, SEGMENTS, systems))
    severities = draws.normal(0, 1, RATERS)
    campaign = ReplayedCampaign(passage_scores(list(-1.0 * penalties)), aim, 3, random.Random(seed))
    rows = []
    while screen := campaign.proposed:
        campaign.spend_up_to(campaign.judgements + SEGMENTS * len(screen.translations))
        rater = draws.integers(RATERS)
        for system in screen.translations:
            score = campaign.scores.means[screen.passage, system] + severities[rater]
            rows.append((str(system), screen.passage, screen.passage, "", str(rater), score))
        yield pd.DataFrame(rows, columns=["translation", "within", "unit", "domain", "rater", "score"])


def _declares_a_winner(systems: int, aim: str, seed: int, *, is_watched: bool) -> bool:
    from scoring.reports.judgements import JudgedScores, JudgementKind
    from scoring.reports.pools import undecided_pairs
    from scoring.reports.ranking.results import rank

    for rows in _growing_scores(systems, aim, seed):
        ranking = rank(JudgedScores(JudgementKind("score", "Score"), rows), is_watched=is_watched)
        if len(ranking.translations) == systems and not undecided_pairs(ranking, "best"):
            return True
    return False


def _percent_declaring(systems: int, aim: str, *, is_watched: bool = True) -> float:
    with np.errstate(invalid="ignore", divide="ignore"):
        declared = [
            _declares_a_winner(systems, aim, seed, is_watched=is_watched) for seed in range(CAMPAIGNS)
        ]
    return 100 * sum(declared) / CAMPAIGNS


def main() -> None:
    with installation() as site:
        use_in_this_process(site)
        report("Two equal systems: a winner is declared in", _percent_declaring(2, "even"), "%", at_most=5)
        report("  by the verdicts for one look", _percent_declaring(2, "even", is_watched=False), "%")
        report("Five equal systems, aiming at the best", _percent_declaring(5, "best"), "%", at_most=5)


if __name__ == "__main__":
    main()
