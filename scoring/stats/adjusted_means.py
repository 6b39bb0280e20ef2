"""Translations' mean scores, allowing for which segments and which raters each of them had.

The model is score = translation + segment + rater + noise, fitted by least squares. The noise may be
correlated in any way within a document, so standard errors are cluster-robust, with the small-sample
correction of Bell and McCaffrey (2002).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Floats, Integers
from scoring.stats.levels import FEWEST_DOCUMENTS
from scoring.stats.uncertainty import ROUNDING, Measured

# More documents share clusters in turn. That costs no power, and bounds the time.
MOST_CLUSTERS = 300
# A few documents can agree by luck. This share of the variance that independent scores would give is a floor.
VARIANCE_FLOOR = 0.5
# Eigenvalues this close to 0 or 1 are taken for that.
TOLERANCE = 1e-8


@dataclass(frozen=True)
class ScoreRows:
    """An entry per score. Translations and raters are numbered from 0; the other labels are any integers."""

    scores: Floats
    translations: Integers
    # What translations are compared within: a segment, or one ranking of it. Each lies in one document.
    segments: Integers
    documents: Integers
    raters: Integers
    # Equal within a document. None weighs all scores alike.
    weights: Floats | None = None


@dataclass(frozen=True)
class _Cluster:
    """One document's rows, with its segments' means taken out and the weights put in."""

    rows: Integers
    # The effects that occur in it, as columns of the whole model.
    columns: Integers
    design: Floats
    scores: Floats
    # For each row, its translation, numbered within the cluster.
    translations: Integers


@dataclass(frozen=True)
class _Influences:
    """How each cluster bears on some contrasts. A row per cluster, and a column per contrast."""

    # What the cluster's noise adds to the contrast.
    noise: Floats
    # The variance that it would add if scores were independent, and if a translation's scores moved as one.
    if_independent: Floats
    if_correlated: Floats
    # Per contrast: whether it cannot be had without one particular cluster.
    hangs_on_one: NDArray[np.bool_]


def _numbered(labels: Integers) -> Integers:
    return np.unique(labels, return_inverse=True)[1]


def _less_group_means(values: Floats, groups: Integers) -> Floats:
    """The groups are in order."""
    _, starts, sizes = np.unique(groups, return_index=True, return_counts=True)
    means = np.add.reduceat(values, starts) / sizes[:, None]
    return values - np.repeat(means, sizes, axis=0)


def _degrees_of_freedom(variances: Floats) -> Floats:
    """The effective number of clusters less one, from each cluster's expected share in a variance."""
    squares = np.maximum((variances**2).sum(axis=0), np.finfo(float).tiny)
    return np.maximum(variances.sum(axis=0) ** 2 / squares - 1, 1)


class AdjustedMeans:
    def __init__(self, rows: ScoreRows) -> None:
        self.rows = rows
        self.weights = np.ones(len(rows.scores)) if rows.weights is None else rows.weights
        self.translation_count = int(rows.translations.max()) + 1
        self.effect_count = self.translation_count + int(rows.raters.max()) + 1
        self.cluster_of = _numbered(rows.documents) % MOST_CLUSTERS
        self.clusters = list(self._clusters())

        products = np.zeros((self.effect_count, self.effect_count))
        totals = np.zeros(self.effect_count)
        for cluster in self.clusters:
            products[np.ix_(cluster.columns, cluster.columns)] += cluster.design.T @ cluster.design
            totals[cluster.columns] += cluster.design.T @ cluster.scores
        eigenvalues, directions = np.linalg.eigh(products)
        is_known = eigenvalues > TOLERANCE * max(eigenvalues[-1], self.weights.min())
        # Effects can move along these without changing any fitted score.
        self.unknowable = directions[:, ~is_known]
        self.inverse = directions[:, is_known] / eigenvalues[is_known] @ directions[:, is_known].T
        self.effects = self.inverse @ totals
        self.residuals = [
            cluster.scores - cluster.design @ self.effects[cluster.columns] for cluster in self.clusters
        ]

    def _clusters(self) -> Iterator[_Cluster]:
        order = np.lexsort([self.rows.segments, self.cluster_of])
        starts = np.flatnonzero(np.diff(self.cluster_of[order])) + 1
        for rows in np.split(order, starts):
            translations = self.rows.translations[rows]
            effects = np.stack([translations, self.translation_count + self.rows.raters[rows]], axis=1)
            columns, places = np.unique(effects, return_inverse=True)
            table = np.zeros((len(rows), len(columns) + 1))
            np.put_along_axis(table, places, 1, axis=1)
            table[:, -1] = self.rows.scores[rows]
            table = _less_group_means(table, self.rows.segments[rows]) * np.sqrt(self.weights[rows, None])
            yield _Cluster(rows, columns, table[:, :-1], table[:, -1], places[:, 0])

    @cached_property
    def counts(self) -> Integers:
        return np.bincount(self.rows.translations)

    @cached_property
    def document_counts(self) -> Integers:
        documents = _numbered(self.rows.documents)
        pairs = np.unique(documents * self.translation_count + self.rows.translations)
        return np.bincount(pairs % self.translation_count)

    def _linked(self, effects: range) -> Integers:
        """For each effect, the first of them that the design can compare it with."""
        loadings = self.unknowable[effects]
        firsts = [np.argmax(np.abs(loadings - loading).max(axis=1) < 1e-6) for loading in loadings]
        return np.array(firsts, np.int64)

    @cached_property
    def groups(self) -> Integers:
        """Equal for translations that can be compared, directly or through others."""
        return self._linked(range(self.translation_count))

    @cached_property
    def _noise(self) -> tuple[float, float]:
        """The variance of a score, and how alike the scores of one translation of one document are."""
        squares = sum(float(residuals @ residuals) for residuals in self.residuals)
        fitted = len(np.unique(self.rows.segments)) + self.effect_count - self.unknowable.shape[1]
        variance = squares / max(1, len(self.rows.scores) - fitted)
        cross_products = -squares
        pairs = 0
        for cluster, residuals in zip(self.clusters, self.residuals, strict=True):
            sizes = np.bincount(cluster.translations)
            pairs += int(sizes @ (sizes - 1))
            cross_products += float((np.bincount(cluster.translations, residuals) ** 2).sum())
        if not pairs or variance < ROUNDING**2:
            return variance, 0.0
        return variance, float(np.clip(cross_products / pairs / variance, 0, 1))

    def _influences(self, contrasts: Floats) -> _Influences:
        """`contrasts` has a row per effect."""
        solved = self.inverse @ contrasts
        noise, if_independent, if_correlated = np.zeros((3, len(self.clusters), contrasts.shape[1]))
        hidden = np.zeros(contrasts.shape[1])
        for index, (cluster, residuals) in enumerate(zip(self.clusters, self.residuals, strict=True)):
            # All happens in the span of the cluster's columns, which is far smaller than its rows.
            squares, axes = np.linalg.eigh(cluster.design.T @ cluster.design)
            is_used = squares > TOLERANCE * max(squares[-1], self.weights.min())
            lengths = np.sqrt(squares[is_used])
            root = axes[:, is_used] * lengths
            own_inverse = self.inverse[np.ix_(cluster.columns, cluster.columns)]
            leverages, rotation = np.linalg.eigh(root.T @ own_inverse @ root)
            loads = (root @ rotation).T @ solved[cluster.columns]
            errors = (axes[:, is_used] / lengths @ rotation).T @ (cluster.design.T @ residuals)
            # Along a leverage of 1 the fit is perfect, so the cluster's noise leaves no trace.
            is_traced = leverages < 1 - TOLERANCE
            noise[index] = (errors[is_traced] / np.sqrt(1 - leverages[is_traced])) @ loads[is_traced]
            hidden += (loads[~is_traced] ** 2).sum(axis=0)
            if_independent[index] = (loads**2).sum(axis=0)
            by_translation = np.eye(cluster.translations.max() + 1)[cluster.translations].T @ cluster.design
            if_correlated[index] = ((by_translation @ solved[cluster.columns]) ** 2).sum(axis=0)
        return _Influences(noise, if_independent, if_correlated, hidden > 1e-6 * if_independent.sum(axis=0))

    def differences(self, pairs: list[tuple[int, int]]) -> list[Measured]:
        """Of each pair of translations, the first minus the second."""
        contrasts = np.zeros((self.effect_count, len(pairs)))
        for index, (first, second) in enumerate(pairs):
            contrasts[[first, second], index] = 1, -1
        influences = self._influences(contrasts)
        variance, likeness = self._noise
        floors = VARIANCE_FLOOR * variance * influences.if_independent.sum(axis=0)
        errors = np.sqrt(np.maximum((influences.noise**2).sum(axis=0), floors))
        expected = (1 - likeness) * influences.if_independent + likeness * influences.if_correlated
        freedoms = _degrees_of_freedom(expected)

        differences = []
        for index, (first, second) in enumerate(pairs):
            n = int(self.counts[first] + self.counts[second])
            value = float(self.effects[first] - self.effects[second])
            documents = min(self.document_counts[first], self.document_counts[second])
            if self.groups[first] != self.groups[second]:
                differences.append(Measured(None, n))
            elif documents < FEWEST_DOCUMENTS or influences.hangs_on_one[index]:
                differences.append(Measured(value, n))
            else:
                differences.append(Measured(value, n, float(errors[index]), float(freedoms[index])))
        return differences

    def _against_group(self, effects: range, labels: Integers, groups: Integers) -> Floats:
        """Contrasts of each effect with the weighted mean of those that it can be compared with."""
        totals = np.bincount(labels, self.weights)
        shares = np.where(groups[:, None] == groups, totals[:, None], 0)
        contrasts = np.zeros((self.effect_count, len(effects)))
        contrasts[effects] = np.eye(len(effects)) - shares / shares.sum(axis=0)
        return contrasts

    def means(self) -> list[Measured]:
        """What each translation would get on all segments of its group, from raters of mean severity."""
        translations = self.rows.translations
        contrasts = self._against_group(range(self.translation_count), translations, self.groups)
        leads = contrasts.T @ self.effects
        influences = self._influences(contrasts)
        # What is left of a score is the difficulty of its segment, the severity of its rater, and noise.
        left = self.rows.scores - leads[translations]

        means = []
        for translation, group in enumerate(self.groups):
            weights = np.where(self.groups[translations] == group, self.weights, 0)
            weights /= weights.sum()
            level = float(weights @ self.rows.scores)
            value = level + float(leads[translation])
            n = int(self.counts[translation])
            if self.document_counts[translation] < FEWEST_DOCUMENTS or influences.hangs_on_one[translation]:
                means.append(Measured(value, n))
                continue
            shares = np.bincount(self.cluster_of, weights).astype(float)
            level_noise = np.bincount(self.cluster_of, weights * (left - weights @ left)) / np.sqrt(
                1 - shares
            )
            error = float(np.linalg.norm(level_noise + influences.noise[:, translation]))
            # Between independent scores (a power of 1) and scores that move as one (2).
            freedom = min(_degrees_of_freedom(shares**1.5), self.document_counts[translation] - 1)
            means.append(Measured(value, n, error, float(freedom)))
        return means

    @cached_property
    def _rater_groups(self) -> Integers:
        return self._linked(range(self.translation_count, self.effect_count))

    @cached_property
    def _severity_contrasts(self) -> Floats:
        raters = range(self.translation_count, self.effect_count)
        return self._against_group(raters, self.rows.raters, self._rater_groups)

    def leniencies(self) -> list[Measured]:
        """How far each rater scores above the others on like texts. Undefined without any overlap."""
        values = self._severity_contrasts.T @ self.effects
        influences = self._influences(self._severity_contrasts)
        errors = np.linalg.norm(influences.noise, axis=0)
        variance, _ = self._noise
        errors = np.maximum(errors, np.sqrt(variance * influences.if_independent.sum(axis=0)))
        freedoms = _degrees_of_freedom(influences.if_independent)
        group_sizes = np.bincount(self._rater_groups)

        leniencies = []
        for rater, group in enumerate(self._rater_groups):
            documents = self.rows.documents[self.rows.raters == rater]
            n = len(documents)
            if group_sizes[group] == 1:
                leniencies.append(Measured(None, n))
            elif len(np.unique(documents)) < FEWEST_DOCUMENTS or influences.hangs_on_one[rater]:
                leniencies.append(Measured(float(values[rater]), n))
            else:
                leniencies.append(
                    Measured(float(values[rater]), n, float(errors[rater]), float(freedoms[rater]))
                )
        return leniencies
