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
from scoring.errors.features import EXTRAS, GROUPS, Features, error_names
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
    """There is too little to train on. The message says how much."""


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
            model = cls(**{key: value for key, value in data.items() if key != "format"})
            known = {*error_names(has_tags=model.has_tags), *EXTRAS}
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
        found = ((name, weight * self.spreads.get(name, 0)) for name, weight in self.weights.items())
        return sorted(found, key=lambda each: -abs(each[1]))

    def rewards(self, features: Features) -> Floats:
        """Each text meets the others of its segment and the reference, and gains or loses p - 0.5."""
        if self.has_tags and not features.has_tags:
            raise ValueError("The model was trained with parts of speech, so it needs them to score.")
        features = features if self.has_tags else features.untagged()
        margins = features.values @ np.array([self.weights.get(name, 0) for name in features.names])
        perfect = sum(self.weights.get(name, 0) * value for name, value in PERFECT.items())
        # Rounded, so that equal texts stay tied whatever the order of summing.
        margins, size = margins.round(12), len(margins)
        first, second = pairs_within(features.segments)
        gains = expit(self.slope * (margins[first] - margins[second])) - 0.5
        against_reference = expit(self.slope * (margins - perfect)) - 0.5
        return (np.bincount(first, gains, size) - np.bincount(second, gains, size) + against_reference).round(
            10
        )


def rescaled(totals: Floats) -> Floats:
    """From 0.1 to 1. They can be compared only within one run."""
    spread = np.ptp(totals) if len(totals) else 0
    return 0.1 + 0.9 * (totals - totals.min()) / spread if spread else np.full(len(totals), 0.55)


def _fit(differences: Floats) -> Floats:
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
    """Adds each further group that predicts held-out parts of the training data better."""
    parts = sources % INNER_FOLDS

    def correct(columns: list[int]) -> int:
        own = differences[:, columns]
        return sum(
            int((own[parts == part] @ _fit(own[parts != part]) > 0).sum()) for part in range(INNER_FOLDS)
        )

    columns = [at for at, name in enumerate(names) if name not in EXTRAS or name in GROUPS[0]]
    if np.bincount(parts, minlength=INNER_FOLDS).min() < FEWEST_COMPARISONS:
        return columns
    best = correct(columns)
    for group in GROUPS[1:]:
        if (found := correct(wider := [*columns, *map(names.index, group)])) > best:
            best, columns = found, wider
    return columns


def train(sets: Sequence[TrainingSet], variant: str = "terrorcat") -> TerrorCatModel:
    """Parts of speech are used if every set has them. Raises CannotTrain."""
    has_tags = all(each.has_tags for each in sets)
    names = [*error_names(has_tags=has_tags), *EXTRAS]
    sets = [each if has_tags else each.untagged() for each in sets if len(each.sources)]
    differences = np.vstack([np.zeros((0, len(names))), *(each.differences for each in sets)])
    sources = np.concatenate([np.zeros(0, np.int64), *(each.sources for each in sets)])
    columns = list(range(len(names) - len(EXTRAS)))
    is_telling = (differences[:, columns] if variant == "terrorcat" else differences).any(axis=1)
    differences, sources = differences[is_telling], sources[is_telling]
    if len(differences) < FEWEST_COMPARISONS:
        raise CannotTrain(
            f"TerrorCat needs at least {FEWEST_COMPARISONS} pairs of different texts of which people "
            "preferred "
            f"one, and has {len(differences)} to train on."
        )
    if variant != "terrorcat":
        columns = _choose_columns(differences, sources, names)
    differences, names = differences[:, columns], [names[at] for at in columns]
    margins = differences @ (weights := _fit(differences))
    slope = minimize_scalar(
        lambda each: np.logaddexp(0, -each * margins).sum(), bounds=(0.01, 10), method="bounded"
    ).x
    spreads = np.sqrt((differences**2).mean(axis=0))
    return TerrorCatModel(
        variant,
        has_tags,
        {name: float(weight) for name, weight in zip(names, weights, strict=True) if weight},
        {name: float(spread) for name, spread in zip(names, spreads, strict=True) if spread},
        float(slope),
        len(differences),
        [each.name for each in sets],
    )


def cross_validated(
    features: Features, sources: Integers, folds: Integers, sets: Sequence[TrainingSet], variant: str
) -> Floats:
    """The rewards of each fold, from a model that has seen none of its sources in any set.

    Raises CannotTrain.
    """
    rewards = np.zeros(len(folds))
    for fold in np.unique(folds):
        held = folds == fold
        model = train([each.without(sources[held]) for each in sets], variant)
        rewards[held] = model.rewards(
            Features(features.values[held], features.has_tags, features.segments[held])
        )
    return rewards
