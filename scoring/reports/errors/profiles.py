"""Each translation's errors in 100 words, and the verdicts on who has fewer."""

from dataclasses import dataclass

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.errors.analysis import CLASSES, HJERSON_CLASSES
from scoring.reports.errors.counting import CountedErrors
from scoring.reports.study import Study
from scoring.stats.resampling import Clusters
from scoring.stats.standings import Standings, standings_by_pairs
from scoring.stats.uncertainty import Estimate, Measured

HJERSON_COLUMNS = [CLASSES.index(name) for name in HJERSON_CLASSES]


@dataclass(frozen=True)
class ErrorProfile:
    """Of all the texts that the translation has."""

    # By class.
    counts: dict[str, int]
    rates: dict[str, Estimate]
    # The sum of Hjerson's rates.
    total: Estimate


@dataclass(frozen=True)
class ErrorProfiles:
    by_translation: dict[str, ErrorProfile]
    # By the total on what both of a pair have. Fewer errors are better.
    standings: Standings
    # Only then are the profiles' totals the figures that were compared.
    have_same_texts: bool
    # Empty unless the references are the post-edits of just one rater.
    only_rater: str


def _total(sums: Floats) -> Floats:
    """From rows of Hjerson's counts followed by their lengths. Where there are no words, none is wrong."""
    counts, lengths = np.split(sums, 2, axis=1)
    rates = 100 * counts / np.maximum(lengths, 1)
    return np.where(lengths.any(axis=1), rates.sum(axis=1), np.nan)


def _hjerson_terms(counted: CountedErrors, rows: Integers) -> Integers:
    return np.hstack([counted.counts[rows][:, HJERSON_COLUMNS], counted.lengths[rows][:, HJERSON_COLUMNS]])


def _profile(counted: CountedErrors, rows: Integers, units: Integers) -> ErrorProfile:
    clusters = Clusters.by(units[rows])
    counts = clusters.sums(list(counted.counts[rows].T))
    lengths = clusters.sums(list(counted.lengths[rows].T))
    samples = 100 * (clusters.weights @ counts) / (clusters.weights @ lengths)
    rates = {}
    for column, name in enumerate(CLASSES):
        rate = clusters.measure(samples[:, column], len(rows), lengths[:, column])
        rates[name] = rate.estimate("It has no words.", lowest=0)
    sums = np.hstack([counts[:, HJERSON_COLUMNS], lengths[:, HJERSON_COLUMNS]])
    total = clusters.measure(_total(clusters.weights @ sums), len(rows), lengths.sum(axis=1))
    return ErrorProfile(
        counts=dict(zip(CLASSES, counted.counts[rows].sum(axis=0).tolist(), strict=True)),
        rates=rates,
        total=total.estimate(lowest=0),
    )


def _sheets(counted: CountedErrors) -> Integers:
    """Equal for cases of one segment and one rater, since some raters change far more than others."""
    numbers: dict[tuple[int, str | None], int] = {}
    return np.array([numbers.setdefault((case.segment, case.rater), len(numbers)) for case in counted.cases])


def _fewer_errors(counted: CountedErrors, first: Integers, second: Integers, units: Integers) -> Measured:
    """By how much the first rows have fewer errors than the second, which are of the same sheets."""
    if not len(first):
        return Measured(None, 0)
    clusters = Clusters.by(units[first])
    first_sums = clusters.sums(list(_hjerson_terms(counted, first).T))
    second_sums = clusters.sums(list(_hjerson_terms(counted, second).T))
    samples = _total(clusters.weights @ second_sums) - _total(clusters.weights @ first_sums)
    return clusters.measure(samples, len(first), (first_sums + second_sums).sum(axis=1))


def error_profiles(study: Study, counted: CountedErrors) -> ErrorProfiles:
    translations = np.array([case.translation for case in counted.cases])
    units = study.units[[case.segment for case in counted.cases]]
    rows = {
        name: np.flatnonzero(translations == key) for key, name in study.names.items() if key in translations
    }
    sheets = _sheets(counted)

    def difference(first: str, second: str) -> Measured:
        _, in_first, in_second = np.intersect1d(
            sheets[rows[first]], sheets[rows[second]], return_indices=True
        )
        return _fewer_errors(counted, rows[first][in_first], rows[second][in_second], units)

    standings = standings_by_pairs(rows, difference)
    raters = {case.rater or "" for case in counted.cases}
    sheet_count = sheets.max() + 1
    return ErrorProfiles(
        by_translation={name: _profile(counted, rows[name], units) for name in standings.names},
        standings=standings,
        have_same_texts=all(len(own) == len(np.unique(sheets[own])) == sheet_count for own in rows.values()),
        only_rater=raters.pop() if len(raters) == 1 else "",
    )
