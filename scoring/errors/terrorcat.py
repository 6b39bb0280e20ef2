"""TerrorCat (Fishel and others, 2012): a pairwise linear SVM on differences of error rates."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit

from scoring.arrays import Floats, Integers
from scoring.errors.features import EXTRAS, GROUPS, Features, feature_names
from scoring.errors.training_sets import TrainingSet
from scoring.stats.pairs import pairs_within

VARIANTS = {"terrorcat": "TerrorCat", "terrorcat+": "TerrorCat+"}
FORMAT = "ortolan-terrorcat-1"
COST = 3
FEWEST_COMPARISONS = 20
FOLDS = 5
INNER_FOLDS = 3
# What the reference scores as a contestant: no errors, and the best of everything else.
PERFECT = {"chrf": 1.0, "bleu+1": 1.0, "consensus": 1.0}


class CannotTrain(ValueError):
    """The data does not allow training. The message says why."""


@dataclass
class TerrorCatModel:
    """Plain data. The margin of a over b is the weighted sum of a's features minus b's."""

    variant: str
    has_tags: bool
    weights: dict[str, float]
    # How much each feature differed between compared texts, by which weights can be set side by side.
    spreads: dict[str, float]
    # p(a beats b) = 1 / (1 + exp(-slope * margin))
    slope: float
    comparisons: int
    trained_on: list[str]

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}

    @classmethod
    def from_json(cls, data: Any) -> Self:
        """Raises ValueError for anything else."""
        try:
            model = cls(**{field: value for field, value in data.items() if field != "format"})
            known = set(feature_names(has_tags=model.has_tags))
            is_finite = all(map(math.isfinite, [model.slope, *model.weights.values()]))
            if (
                data["format"] == FORMAT
                and model.variant in VARIANTS
                and model.weights.keys() <= known
                and is_finite
            ):
                return model
        except (AttributeError, KeyError, TypeError):
            pass
        raise ValueError("It is not a model that TerrorCat has written.")

    def influences(self) -> list[tuple[str, float]]:
        """What the usual difference in each feature adds to a margin, the largest first."""
        influences = {name: weight * self.spreads.get(name, 0) for name, weight in self.weights.items()}
        return sorted(influences.items(), key=lambda item: -abs(item[1]))

    def rewards(self, features: Features) -> Floats:
        """Each text meets the others of its segment and the reference, and gains or loses p - 0.5."""
        if self.has_tags and not features.has_tags:
            raise ValueError("The model was trained with parts of speech, so it needs them to score.")
        features = features if self.has_tags else features.untagged()
        margins = features.values @ np.array([self.weights.get(name, 0) for name in features.names])
        perfect = sum(self.weights.get(name, 0) * value for name, value in PERFECT.items())
        # Rounded, so that equal texts stay tied whatever the order of summing.
        margins = margins.round(12)
        first, second = pairs_within(features.segments)
        gains = expit(self.slope * (margins[first] - margins[second])) - 0.5
        against_reference = expit(self.slope * (margins - perfect)) - 0.5
        against_others = np.bincount(first, gains, len(margins)) - np.bincount(second, gains, len(margins))
        return (against_others + against_reference).round(10)


def rescaled(totals: Floats) -> Floats:
    """Rewards as scores from 0.1 to 1, which can be compared only within one run."""
    spread = np.ptp(totals) if len(totals) else 0
    return 0.1 + 0.9 * (totals - totals.min()) / spread if spread else np.full(len(totals), 0.55)


def _fit(differences: Floats) -> Floats:
    """The weight of each column."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    scales = 2 * np.abs(differences).max(axis=0)
    scales[scales == 0] = 1
    # With no intercept a pair and its mirror image are one constraint, so each counts once at twice the cost.
    signs = np.resize([1.0, -1.0], len(differences))
    machine = LinearSVC(
        C=2 * COST, loss="hinge", fit_intercept=False, tol=0.001, max_iter=20_000, random_state=1
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        machine.fit(differences / scales * signs[:, None], signs)
    return machine.coef_[0] / scales


def _choose_columns(differences: Floats, sources: Integers, names: list[str]) -> list[int]:
    """Adds each further group of extras that predicts held-out parts of the training data better."""
    folds = sources % INNER_FOLDS

    def correct_predictions(columns: list[int]) -> int:
        chosen = differences[:, columns]
        count = 0
        for fold in range(INNER_FOLDS):
            margins = chosen[folds == fold] @ _fit(chosen[folds != fold])
            count += int((margins > 0).sum())
        return count

    columns = [column for column, name in enumerate(names) if name not in EXTRAS or name in GROUPS[0]]
    if np.bincount(folds, minlength=INNER_FOLDS).min() < FEWEST_COMPARISONS:
        return columns
    best = correct_predictions(columns)
    for group in GROUPS[1:]:
        wider = [*columns, *map(names.index, group)]
        correct = correct_predictions(wider)
        if correct > best:
            best = correct
            columns = wider
    return columns


def _fit_slope(margins: Floats) -> float:
    """The slope under which people's preferences are likeliest."""

    def log_loss(slope: float) -> float:
        return np.logaddexp(0, -slope * margins).sum()

    return float(minimize_scalar(log_loss, bounds=(0.01, 10), method="bounded").x)


def train(sets: Sequence[TrainingSet], variant: str = "terrorcat") -> TerrorCatModel:
    """Parts of speech are used if every set has them. Raises CannotTrain."""
    has_tags = all(data.has_tags for data in sets)
    has_extras = variant != "terrorcat"
    names = feature_names(has_tags=has_tags)
    sets = [data if has_tags else data.untagged() for data in sets if len(data.sources)]
    differences = np.vstack([np.zeros((0, len(names))), *(data.differences for data in sets)])
    sources = np.concatenate([np.zeros(0, np.int64), *(data.sources for data in sets)])
    error_columns = list(range(len(names) - len(EXTRAS)))
    is_telling = (differences if has_extras else differences[:, error_columns]).any(axis=1)
    differences = differences[is_telling]
    if len(differences) < FEWEST_COMPARISONS:
        raise CannotTrain(
            f"TerrorCat needs at least {FEWEST_COMPARISONS} pairs of different texts of which people "
            f"preferred one, and has {len(differences)} to train on."
        )
    columns = _choose_columns(differences, sources[is_telling], names) if has_extras else error_columns
    differences = differences[:, columns]
    names = [names[column] for column in columns]
    weights = _fit(differences)
    spreads = np.sqrt((differences**2).mean(axis=0))
    return TerrorCatModel(
        variant=variant,
        has_tags=has_tags,
        weights={name: float(weight) for name, weight in zip(names, weights, strict=True) if weight},
        spreads={name: float(spread) for name, spread in zip(names, spreads, strict=True) if spread},
        slope=_fit_slope(differences @ weights),
        comparisons=len(differences),
        trained_on=[data.name for data in sets],
    )


def cross_validated(
    features: Features, sources: Integers, folds: Integers, sets: Sequence[TrainingSet], variant: str
) -> Floats:
    """The rewards of each fold, from a model that has seen none of its sources in any set.

    Raises CannotTrain.
    """
    rewards = np.zeros(len(folds))
    for fold in np.unique(folds):
        is_held_out = folds == fold
        model = train([data.without(sources[is_held_out]) for data in sets], variant)
        held_out = Features(features.values[is_held_out], features.has_tags, features.segments[is_held_out])
        rewards[is_held_out] = model.rewards(held_out)
    return rewards
