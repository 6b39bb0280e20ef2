"""What TerrorCat learns from: pairs of texts of which people preferred one."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.errors.features import Features, feature_names, without_tags
from scoring.metrics.language_tags import language_of


def source_keys(sources: Sequence[str]) -> Integers:
    """A hash of each source, by which a segment that is held out is recognised in any other set."""
    digests = (hashlib.blake2b("".join(text.split()).encode(), digest_size=6).digest() for text in sources)
    return np.array([int.from_bytes(digest) for digest in digests], np.int64)


def majorities(better: Integers, worse: Integers) -> tuple[Integers, Integers]:
    """One verdict for each two texts. Draws are dropped."""
    pairs, places = np.unique(np.sort([better, worse], axis=0), axis=1, return_inverse=True)
    votes = np.bincount(places, np.where(better < worse, 1, -1), pairs.shape[1])
    winners, losers = np.where(votes > 0, pairs, pairs[::-1])[:, votes != 0]
    return winners, losers


@dataclass
class TrainingSet:
    name: str
    languages: tuple[str, str]
    has_tags: bool
    # A row per pair: the better text's features minus the worse one's.
    differences: Floats
    # Each pair's entry of `source_keys`.
    sources: Integers

    @classmethod
    def of(
        cls,
        name: str,
        languages: tuple[str, str],
        features: Features,
        sources: Integers,
        better: Integers,
        worse: Integers,
    ) -> Self:
        better, worse = majorities(better, worse)
        return cls(
            name,
            languages,
            features.has_tags,
            features.values[better] - features.values[worse],
            sources[better],
        )

    def without(self, sources: Integers) -> Self:
        kept = ~np.isin(self.sources, sources)
        return replace(self, differences=self.differences[kept], sources=self.sources[kept])

    def untagged(self) -> Self:
        return replace(self, differences=without_tags(self.differences), has_tags=False)

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "differences": self.differences.round(6).tolist(),
            "sources": self.sources.tolist(),
        }

    @classmethod
    def from_json(cls, data: Any) -> Self:
        """Raises ValueError for anything else."""
        try:
            shape = (len(data["sources"]), len(feature_names(has_tags=data["has_tags"])))
            differences = np.asarray_chkfinite(data["differences"], np.float64).reshape(shape)
            source, target = map(str, data["languages"])
            return cls(
                str(data["name"]),
                (source, target),
                data["has_tags"],
                differences,
                np.array(data["sources"], np.int64),
            )
        except (KeyError, TypeError, ValueError, OverflowError):
            raise ValueError("It is not a data set that `ortolan terrorcat collect` has written.") from None


def is_in_scope(scope: str, languages: tuple[str, str], wanted: tuple[str, str]) -> bool:
    """The scope says which of the source and target languages must be the wanted ones."""
    compared = {"pair": (0, 1), "target": (1,), "all": ()}[scope]
    return all(language_of(languages[side]) == language_of(wanted[side]) for side in compared)


def sets_in_scope(
    sets: Sequence[TrainingSet], scope: str, languages: tuple[str, str], left_out: Collection[str]
) -> list[TrainingSet]:
    return [
        training_set
        for training_set in sets
        if training_set.name not in left_out and is_in_scope(scope, training_set.languages, languages)
    ]
