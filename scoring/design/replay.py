"""Replaying a campaign on a table in which every translation is scored on every segment."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats
from scoring.design.estimates import Estimates, PassageScores, estimate, softened
from scoring.design.priorities import FIRST_PASSAGES, priorities
from scoring.design.screens import Screens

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


class _Campaign:
    def __init__(self, scores: PassageScores, aim: str, per_screen: int, generator: random.Random) -> None:
        passage_count, translation_count = scores.means.shape
        order = generator.sample(range(passage_count), passage_count)
        self.scores = PassageScores(scores.sizes[order], scores.means[order], scores.softened_means[order])
        self.aim = aim
        self.order_of_ties = generator.sample(range(translation_count), translation_count)
        self.screens = Screens(passage_count, translation_count, per_screen, generator)
        self.is_judged = np.zeros(scores.means.shape, bool)
        self.passages_judged = np.zeros(translation_count, np.int64)
        self.judgements = 0
        self.screens_judged = 0
        self.estimates: Estimates | None = None
        self.proposed = self.screens.propose([0] * translation_count)

    def spend_up_to(self, budget: float) -> None:
        while screen := self.proposed:
            cost = int(self.scores.sizes[screen.passage]) * len(screen.translations)
            if self.judgements + cost > budget:
                return
            self.screens.note(screen)
            self.is_judged[screen.passage, screen.translations] = True
            self.passages_judged[screen.translations] += 1
            self.judgements += cost
            self.screens_judged += 1
            is_due = self.screens_judged % SCREENS_BETWEEN_ESTIMATES == 0
            if self.aim != "even" and is_due and self.passages_judged.min() >= FIRST_PASSAGES:
                self.estimates = estimate(self.scores, self.is_judged)
            self.proposed = self.screens.propose(
                priorities(self.aim, self.passages_judged, self.estimates).tolist()
            )

    def outcome(self) -> Outcome:
        translation_count = len(self.passages_judged)
        means = (
            estimate(self.scores, self.is_judged).means if self.judgements else np.zeros(translation_count)
        )
        return Outcome(
            self.judgements, sorted(self.order_of_ties, key=lambda translation: -means[translation])
        )


def replay(
    scores: PassageScores, aim: str, per_screen: int, shares: Sequence[float], generator: random.Random
) -> Iterator[Outcome]:
    """An outcome for each share of all judgements, in rising order: the stopping points of one campaign."""
    campaign = _Campaign(scores, aim, per_screen, generator)
    everything = scores.sizes.sum() * scores.means.shape[1]
    for share in sorted(shares):
        # A share such as 0.3 is a hair below what it stands for.
        campaign.spend_up_to(round(share * everything, 6))
        yield campaign.outcome()
