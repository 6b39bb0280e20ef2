"""What repeated ratings say of the raters' own noise, and so of how well any metric can agree with them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.stats.resampling import Clusters
from scoring.stats.uncertainty import Estimate

FEWEST_REPEATED = 20
# Of fitting texts and raters in turn.
FITTING_ROUNDS = 30


def group_means(groups: Integers, values: Floats) -> Floats:
    """For each value, the mean of its group."""
    return (np.bincount(groups, values) / np.maximum(np.bincount(groups), 1))[groups]


@dataclass(frozen=True)
class SingleScores:
    """A row for each score. Texts and raters are numbered from 0."""

    scores: Floats
    texts: Integers
    raters: Integers
    documents: Integers

    @cached_property
    def counts(self) -> Integers:
        """For each score, how many its text has."""
        return np.bincount(self.texts)[self.texts]

    @cached_property
    def is_repeated(self) -> Booleans:
        return self.counts > 1

    @property
    def has_enough_repeats(self) -> bool:
        return len(np.unique(self.texts[self.is_repeated])) >= FEWEST_REPEATED

    @cached_property
    def without_severity(self) -> Floats:
        """Less what each rater gives beyond the other raters of the same texts."""
        repeated = self.is_repeated
        raters = self.raters[repeated]
        size = self.raters.max() + 1
        adjusted = self.scores.copy()
        for _ in range(FITTING_ROUNDS):
            deviations = (adjusted - group_means(self.texts, adjusted))[repeated]
            leniencies = np.bincount(raters, deviations, size) / np.maximum(
                np.bincount(raters, None, size), 1
            )
            adjusted -= leniencies[self.raters]
        return adjusted

    def means_of_the_others(self) -> Floats:
        """For each repeated score, the mean of its text's other scores, without severity."""
        scores = self.without_severity
        others = group_means(self.texts, scores) * self.counts - scores
        return (others[self.is_repeated] / (self.counts[self.is_repeated] - 1)).round(10)


def kendall_ceiling(single: SingleScores) -> Estimate:
    """The τ with the texts' mean scores of a metric that knew each text's true quality.

    Its Pearson r is the root of the means' reliability, and for normal scores τ = 2/π · arcsin r.
    """
    text_count = len(np.unique(single.texts))
    if not single.has_enough_repeats:
        note = f"A ceiling needs {FEWEST_REPEATED} texts that were each scored more than once."
        return Estimate(None, None, None, text_count, note)
    scores = single.without_severity
    means = group_means(single.texts, scores)
    # Each text counts once, however many scores it has.
    weight = 1 / single.counts
    clusters = Clusters.by(single.documents)
    terms = [weight, weight * means, weight * means**2, weight**2, (scores - means) ** 2, 1 - weight]
    texts, total, squares, inverse_counts, noise_squares, freedom = (
        clusters.weights @ clusters.sums(terms)
    ).T
    # Fitting the raters' severity has used up some degrees of freedom.
    fitted_raters = len(np.unique(single.raters[single.is_repeated])) - 1
    with np.errstate(invalid="ignore", divide="ignore"):
        noise = noise_squares / (freedom * max(0, 1 - fitted_raters / freedom[0]))
        spread = squares / texts - (total / texts) ** 2
        reliability = 1 - noise * (inverse_counts / texts) / np.where(spread > 1e-12, spread, np.nan)
    samples = (
        2 / np.pi * np.arcsin(np.sqrt(np.where(np.isfinite(reliability), reliability.clip(0, 1), np.nan)))
    )
    undefined = "The repeated scores are too few or too alike to give a ceiling."
    return clusters.measure(samples, text_count).estimate(undefined, lowest=0, highest=1)
