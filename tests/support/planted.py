"""Seeded studies whose truth is known."""

import zlib
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from scoring.stats.adjusted_means import AdjustedMeans, ScoreRows
from scoring.stats.comparison import compare
from scoring.stats.meta_evaluation import JudgedTexts
from scoring.stats.resampling import Clusters

LEVEL_OF_SCORES = 4.0


@dataclass(frozen=True)
class Planted:
    systems: int
    documents: int
    # How much better each system is than the next.
    step: float = 0
    gaps: float = 0.2
    raters: int = 6
    # Whether a rater sees all systems of a document, or each of them goes to a rater of its own.
    side_by_side: bool = True
    # normal, skewed (rare large penalties), or ties (whole numbers up to a ceiling).
    noise: str = "normal"
    # How much a system's quality varies between documents.
    by_document: float = 0.4

    @property
    def qualities(self):
        return -self.step * np.arange(self.systems)

    def draw(self, seed):
        generator = np.random.default_rng([seed, zlib.crc32(repr(self).encode())])
        # Most documents are short, and a few long.
        lengths = np.minimum(generator.geometric(0.25, self.documents), 20)
        document_of_segment = np.repeat(np.arange(self.documents), lengths)
        segments, systems = np.indices((lengths.sum(), self.systems)).reshape(2, -1)
        documents = document_of_segment[segments]
        cells = (self.documents, self.systems)
        rater_of = generator.integers(self.raters, size=(self.documents, 1) if self.side_by_side else cells)
        raters = np.broadcast_to(rater_of, cells)[documents, systems]

        scores = LEVEL_OF_SCORES + self.qualities[systems]
        scores += generator.normal(0, 0.7, self.documents)[documents]
        scores += generator.normal(0, 0.5, lengths.sum())[segments]
        scores += np.linspace(-1, 1, self.raters)[raters]
        scores += generator.normal(0, self.by_document, cells)[documents, systems]
        if self.noise == "skewed":
            scores -= generator.binomial(1, 0.2, len(scores)) * generator.exponential(5, len(scores)) - 1
        else:
            scores += generator.normal(0, 1, len(scores))
        if self.noise == "ties":
            scores = np.round(scores).clip(0, 5)

        is_present = generator.random(cells) >= self.gaps
        is_present[0] = True
        kept = is_present[documents, systems]
        numbered_raters = np.unique(raters[kept], return_inverse=True)[1]
        return ScoreRows(scores[kept], systems[kept], segments[kept], documents[kept], numbered_raters)


def compare_all(model):
    return compare(model.differences(list(combinations(range(model.translation_count), 2))))


@dataclass(frozen=True)
class ErrorRates:
    studies_with_a_claim: int
    # Shares of the intervals that hold the truth. None if there were too few documents for any.
    differences_covered: float | None
    means_covered: float | None


def _share_covered(intervals):
    covered = [low <= truth <= high for truth, low, high in intervals if low is not None]
    return float(np.mean(covered)) if covered else None


def error_rates(planted, runs):
    claims = 0
    differences = []
    means = []
    for seed in range(runs):
        model = AdjustedMeans(planted.draw(seed))
        comparisons = compare_all(model)
        claims += any(comparison.is_decided for comparison in comparisons)
        for (first, second), comparison in zip(combinations(planted.qualities, 2), comparisons, strict=True):
            differences.append((first - second, comparison.low, comparison.high))
        for quality, mean in zip(planted.qualities, model.means(), strict=True):
            means.append((LEVEL_OF_SCORES + quality, *mean.interval()))
    return ErrorRates(claims, _share_covered(differences), _share_covered(means))


HABITS = [{}, {"noise": "skewed"}, {"noise": "ties"}, {"side_by_side": False}, {"by_document": 1}]


def planted_metrics(documents, seed, references=3):
    """Judged texts with gaps and ties, and a metric's scores of them under equally good references."""
    generator = np.random.default_rng([seed, documents])
    lengths = np.minimum(generator.geometric(0.25, documents), 20)
    segments, systems = np.indices((lengths.sum(), 5)).reshape(2, -1)
    document_of = np.repeat(np.arange(documents), lengths)[segments]

    def noise(by_document, by_text):
        return generator.normal(0, by_document, documents)[document_of] + generator.normal(
            0, by_text, len(segments)
        )

    quality = noise(0.5, 1) + generator.normal(0, 0.4, (documents, 5))[document_of, systems] - 0.2 * systems
    human = np.round(quality + noise(0.5, 1))
    scores = [
        quality + noise(0.5, 1) + generator.normal(0, 0.5, lengths.sum())[segments] for _ in range(references)
    ]
    kept = (generator.random((documents, 5)) > 0.2)[document_of, systems]
    judged = JudgedTexts(segments[kept], systems[kept], human[kept], Clusters.by(document_of[kept]))
    return judged, [under_one[kept] for under_one in scores]


@dataclass(frozen=True)
class CorrelationErrorRates:
    """Shares of the studies, and of the intervals."""

    with_a_claim: float
    taus_covered: float | None
    differences_covered: float | None


def correlation_error_rates(documents, runs):
    large, [scores] = planted_metrics(20_000, 0, references=1)
    truth = large.estimate("kendall_b", scores).value
    claims = 0
    taus = []
    differences = []
    for seed in range(runs):
        judged, by_reference = planted_metrics(documents, seed)
        sampled = [judged.sampled("kendall_b", scores) for scores in by_reference]
        comparisons = compare([judged.difference(*pair) for pair in combinations(sampled, 2)])
        claims += any(comparison.is_decided for comparison in comparisons)
        taus += [(truth, tau.estimate.low, tau.estimate.high) for tau in sampled]
        differences += [(0, comparison.low, comparison.high) for comparison in comparisons]
    return CorrelationErrorRates(claims / runs, _share_covered(taus), _share_covered(differences))
