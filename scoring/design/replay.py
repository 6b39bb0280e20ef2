"""Replaying a campaign on a table in which every translation is scored on every segment."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats
from scoring.design.estimates import PassageScores, estimate, softened
from scoring.design.meetings import Meetings
from scoring.design.priorities import UNKNOWN, priorities
from scoring.design.screens import Screen, Screens
from scoring.design.walk import walk

# Raters work at once, so a campaign too chooses some screens before the last ones are in.
SCREENS_BETWEEN_ESTIMATES = 3


class Outcome(NamedTuple):
    # Segments times translations.
    judgements: int
    # The translations' numbers, best first.
    order: list[int]


def passage_scores(passages: Sequence[Floats]) -> PassageScores:
    """Each passage has a row per segment and a column per translation."""
    best = max(passage.max() for passage in passages)
    return PassageScores(
        sizes=np.array([len(passage) for passage in passages], float),
        means=np.array([passage.mean(axis=0) for passage in passages]),
        softened_means=np.array([softened(passage, best).mean(axis=0) for passage in passages]),
    )


class ReplayedCampaign:
    def __init__(self, scores: PassageScores, aim: str, per_screen: int, generator: random.Random) -> None:
        passage_count, translation_count = scores.means.shape
        order = walk(range(passage_count), generator)
        self.scores = PassageScores(scores.sizes[order], scores.means[order], scores.softened_means[order])
        self.aim = aim
        self.order_of_ties = generator.sample(range(translation_count), translation_count)
        short = [[1] * passage_count for _ in range(translation_count)]
        self.screens = Screens(short, per_screen, Meetings(), generator)
        self.is_judged = np.zeros(scores.means.shape, bool)
        self.given = [0] * translation_count
        self.judgements = 0
        self.screens_judged = 0
        self.prospects = [UNKNOWN] * translation_count
        self.proposed = self._propose()

    def _propose(self) -> Screen | None:
        return self.screens.propose(priorities(self.aim, self.prospects, self.given))

    def spend_up_to(self, budget: float) -> None:
        while screen := self.proposed:
            cost = int(self.scores.sizes[screen.passage]) * len(screen.translations)
            if self.judgements + cost > budget:
                return
            self.screens.note(screen)
            for translation in screen.translations:
                self.is_judged[screen.passage, translation] = True
                self.given[translation] += 1
            self.judgements += cost
            self.screens_judged += 1
            if self.aim != "even" and self.screens_judged % SCREENS_BETWEEN_ESTIMATES == 0:
                self.prospects = estimate(self.scores, self.is_judged)
            self.proposed = self._propose()

    def outcome(self) -> Outcome:
        prospects = estimate(self.scores, self.is_judged) if self.judgements else self.prospects
        order = sorted(self.order_of_ties, key=lambda translation: -prospects[translation].mean)
        return Outcome(self.judgements, order)


def replay(
    scores: PassageScores, aim: str, per_screen: int, shares: Sequence[float], generator: random.Random
) -> Iterator[Outcome]:
    """An outcome for each share of all judgements, in rising order: the stopping points of one campaign."""
    campaign = ReplayedCampaign(scores, aim, per_screen, generator)
    everything = scores.sizes.sum() * scores.means.shape[1]
    for share in sorted(shares):
        # A share such as 0.3 is a hair below what it stands for.
        campaign.spend_up_to(round(share * everything, 6))
        yield campaign.outcome()
