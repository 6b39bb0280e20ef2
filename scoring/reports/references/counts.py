"""Agreement with people against the number of references."""

import math
import random
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from scoring.arrays import Booleans, Integers
from scoring.reports.references.cell_scores import Rows
from scoring.reports.references.correlations import compare_gains
from scoring.reports.references.coverage import mostly_shared
from scoring.reports.references.library import rows_of
from scoring.reports.references.mixes import WITHOUT_POST_EDITS
from scoring.reports.references.trial import Trial
from scoring.stats.comparison import Comparison
from scoring.stats.meta_evaluation import Sampled
from scoring.stats.resampling import SEED
from scoring.stats.uncertainty import Estimate

MOST_SETS = 10
# These sizes are tried, and all references together.
SIZES = (1, 2, 3, 4, 5, 8, 16, 32, 64)
# An editor's row of post-edits is added if it has this share of the cells.
POST_EDIT_COVERAGE = 0.9


@dataclass(frozen=True)
class CountPoint:
    count: int
    # How many sets of references the estimate is the mean of.
    sets: int
    with_post_edits: bool
    estimate: Estimate


@dataclass(frozen=True)
class CountCurve:
    metric: str
    points: list[CountPoint]
    # The last point against the first.
    gain: Comparison


@dataclass(frozen=True)
class ReferenceCounts:
    # Empty if no text has two references.
    curves: list[CountCurve]
    scored: tuple[str, ...]
    # The references that share too few segments with the others to be counted in.
    left_out: list[str]
    counted_in: int
    texts_with_two: int


def _rows_by_cell(trial: Trial, rows: Integers, mask: Booleans) -> Rows:
    """As many rows for each cell as every cell has. A rated translation draws on the other references."""
    is_usable = trial.against[:, rows] >= 0
    if is_usable[mask].all():
        return rows
    count = is_usable[mask].sum(axis=1).min()
    return rows[np.argsort(~is_usable, axis=1, kind="stable")[:, :count]]


def _delivered_sets(rows: Rows) -> dict[int, list[Rows]]:
    """By size."""
    most = rows.shape[-1]
    generator = random.Random(SEED)
    sets = {}
    for size in [*(size for size in SIZES if size < most), most]:
        if size == 1 or math.comb(most, size) <= MOST_SETS:
            places = [list(chosen) for chosen in combinations(range(most), size)]
        else:
            places = [generator.sample(range(most), size) for _ in range(MOST_SETS)]
        sets[size] = [rows[..., chosen] for chosen in places]
    return sets


def _sets_with_post_edits(trial: Trial, rows: Integers, mask: Booleans) -> dict[int, list[Rows]]:
    edits = [
        row
        for row in rows_of(trial.library.groups).tolist()
        if (trial.against[mask, row] >= 0).mean() > POST_EDIT_COVERAGE
    ]
    random.Random(SEED).shuffle(edits)
    together = np.array([*rows, *edits])
    sizes = [size for size in (*SIZES[SIZES.index(8) :], len(together)) if len(rows) < size <= len(together)]
    return {size: [together[:size]] for size in sizes}


def _sampled_by_size(trial: Trial, metric: str, sets: dict[int, list[Rows]], mask: Booleans) -> list[Sampled]:
    scores = trial.metrics[metric]
    judged = trial.judged(mask)
    scores.prepare_mixes([(rows, mask) for size in sets if size > 1 for rows in sets[size]])
    by_size = []
    for same_size in sets.values():
        scored = [scores.combined(rows, mask) for rows in same_size]
        samples = np.mean([judged.resampled(trial.headline, cells) for cells in scored], axis=0)
        by_size.append(judged.summarise(trial.headline, scored[0], samples))
    return by_size


def reference_counts(trial: Trial) -> ReferenceCounts:
    rows = rows_of(trial.references)
    has_text = (trial.library.rows[rows][:, trial.segment] >= 0) & trial.allowed
    is_kept = mostly_shared(has_text)
    left_out = [reference.name for reference, kept in zip(trial.references, is_kept, strict=True) if not kept]
    texts_with_two = int(((trial.against[:, rows] >= 0).sum(axis=1) > 1).sum())
    rows = rows[is_kept]
    mask = np.asarray(has_text[is_kept].all(axis=0) & (trial.against[:, rows] >= 0).any(axis=1))
    if not mask.any():
        return ReferenceCounts([], (), left_out, len(rows), texts_with_two)
    delivered = _delivered_sets(_rows_by_cell(trial, rows, mask))
    edited = _sets_with_post_edits(trial, rows, mask) if trial.has_neutral else {}

    points = {}
    gains = []
    for metric in trial.metrics:
        sets = delivered if metric in WITHOUT_POST_EDITS else delivered | edited
        if len(sets) > 1:
            by_size = _sampled_by_size(trial, metric, sets, mask)
            points[metric] = [
                CountPoint(size, len(sets[size]), size in edited, sampled.estimate)
                for size, sampled in zip(sets, by_size, strict=True)
            ]
            gains.append(trial.judged(mask).difference(by_size[-1], by_size[0]))
    curves = list(map(CountCurve, points, points.values(), compare_gains(gains)))
    return ReferenceCounts(curves, trial.translations_in(mask), left_out, len(rows), texts_with_two)
