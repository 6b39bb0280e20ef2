"""A learned combination of metrics and references: its features, and the saved form that scores new texts."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from scoring.arrays import Floats

NAME = "combination"
LENGTH_FEATURES = ("length of the references", "length ratio", "length mismatch")


class Measures(NamedTuple):
    """Of some texts, each of which has a reference. Higher is better, and NaN is a missing reference."""

    # By metric: a row per text, and a column per reference.
    singles: Mapping[str, Floats]
    # By metric, for those that have a rule of their own for several references.
    together: Mapping[str, Floats]
    # In characters. The second is shaped like a table of `singles`.
    lengths: Floats
    reference_lengths: Floats


def features_of(measures: Measures, references: Sequence[str]) -> dict[str, Floats]:
    """By name. A text's missing reference counts as the mean of its others."""
    features: dict[str, Floats] = {}
    for metric, scores in measures.singles.items():
        filled = np.where(np.isnan(scores), np.nanmean(scores, axis=1, keepdims=True), scores)
        features |= {f"{metric} against {name}": filled[:, column] for column, name in enumerate(references)}
    if len(references) > 1:
        features |= {f"{metric} with all references": scores for metric, scores in measures.together.items()}
    reference_length = np.log1p(np.nanmean(measures.reference_lengths, axis=1))
    ratio = np.log1p(measures.lengths) - reference_length
    return features | dict(zip(LENGTH_FEATURES, [reference_length, ratio, np.abs(ratio)], strict=True))


class Combination(BaseModel):
    """A text's score is the percentile that people are expected to give it."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: Literal["ortolan-combination-1"]
    target_language: str
    references: list[str] = Field(min_length=1)
    # The signature of each metric that it uses.
    metrics: dict[str, str] = Field(min_length=1)
    intercept: float
    # By the names of `features_of`.
    weights: dict[str, float]
    trained_on: str

    @property
    def signature(self) -> str:
        digest = hashlib.sha256(self.model_dump_json().encode()).hexdigest()
        return f"{NAME}|nrefs:{len(self.references)}|metrics:{'+'.join(self.metrics)}|weights:{digest[:12]}"

    def scores(self, measures: Measures) -> Floats:
        """Raises ValueError if the weights are not those of these features."""
        features = features_of(measures, self.references)
        if features.keys() != self.weights.keys():
            raise ValueError("The combination’s weights do not fit its metrics and references.")
        weights = np.array([self.weights[name] for name in features])
        return self.intercept + np.column_stack(list(features.values())) @ weights
