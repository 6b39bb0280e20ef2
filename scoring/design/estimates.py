"""Each translation's mean over all passages, from those judged so far. docs/simulating.md explains it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Floats
from scoring.design.priorities import Prospect

FITTING_ROUNDS = 4
# However alike the translations look, their spread is taken to be at least so many times the noise.
# More shrinkage would write off a good translation after an unlucky start.
LEAST_SPREAD = 3
# The softened scores are less noisy, and the plain ones are what is asked about.
SOFTENED_SHARE = 0.6
TINY = 1e-12


@dataclass(frozen=True)
class PassageScores:
    """A row per passage and a column per translation. Higher is better."""

    # The number of segments in each passage.
    sizes: Floats
    means: Floats
    # The means of the segments' `softened` scores.
    softened_means: Floats


def softened(scores: Floats, best: float) -> Floats:
    """Minus the root of the distance from the best score, so that one disaster does not decide the order."""
    return -np.sqrt(best - scores)


class _Fit(NamedTuple):
    """Of score = passage + translation + noise."""

    translations: Floats
    passages: Floats
    # That of one segment.
    noise_variance: float


def _passage_effects(scores: Floats, is_judged: Floats, translations: Floats) -> Floats:
    return np.asarray(((scores - translations) * is_judged).sum(axis=1) / is_judged.sum(axis=1))


def _fit(scores: Floats, is_judged: Floats, sizes: Floats) -> _Fit:
    weights = is_judged * sizes[:, None]
    judged_segments = np.maximum(weights.sum(axis=0), TINY)
    translations = np.zeros(scores.shape[1])
    for _ in range(FITTING_ROUNDS):
        passages = _passage_effects(scores, is_judged, translations)
        residuals = scores - passages[:, None] - translations
        translations = translations + (residuals * weights).sum(axis=0) / judged_segments
        translations -= translations.mean()
    freedom = max(1, is_judged.sum() - sum(scores.shape))
    return _Fit(translations, passages, float((residuals**2 * weights).sum() / freedom))


def estimate(scores: PassageScores, is_judged: NDArray[np.bool_]) -> list[Prospect]:
    """What has been judged counts as it is. The rest is predicted, so a full table gives plain means."""
    begun = is_judged.any(axis=1)
    sizes = scores.sizes[begun]
    judged = is_judged[begun].astype(float)
    means = scores.means[begun] * judged
    plain = _fit(means, judged, sizes)
    soft = _fit(scores.softened_means[begun] * judged, judged, sizes)
    effects = plain.translations
    if soft.passages.std() > TINY:
        # The passages tell how the two scales compare.
        scale = plain.passages.std() / soft.passages.std()
        effects = SOFTENED_SHARE * scale * soft.translations + (1 - SOFTENED_SHARE) * effects

    judged_segments = sizes @ judged
    variances = (plain.noise_variance + TINY) / np.maximum(judged_segments, TINY)
    typical = variances[judged_segments > 0].mean()
    spread = max(effects.var() - typical, LEAST_SPREAD * typical)
    trust = spread / (spread + variances)
    effects = effects * trust

    total = scores.sizes.sum()
    unjudged = 1 - judged_segments / total
    beyond_passages = (means - _passage_effects(means, judged, effects)[:, None]) * judged
    overall = sizes @ beyond_passages / total + unjudged * effects
    variances = unjudged**2 * variances * trust + np.maximum(unjudged, 0) * plain.noise_variance / total
    return list(map(Prospect, overall.tolist(), np.sqrt(variances).tolist(), is_judged.sum(axis=0).tolist()))
