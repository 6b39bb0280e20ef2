"""One metric's sentence scores of the judged cells, against any choice of the library's rows."""

from collections.abc import Sequence

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.metrics.base import PairwiseMetric, Statistics
from scoring.metrics.chrf import Chrf
from scoring.metrics.ter import Ter
from scoring.reports.stored_scores import StoredScores

# These two bound the memory that scoring takes.
CELLS_AT_ONCE = 500
PAIRS_AT_ONCE = 50_000
NARROW = 5

# Rows of the library: one list for all cells, or a list for each.
Rows = Integers


class CellScores:
    """Higher is better. A row is scored when it is first needed."""

    def __init__(self, store: StoredScores, hypotheses: Integers, against: Integers) -> None:
        """`against` has, by cell and row, the text that the cell may be scored against, or -1."""
        self.store = store
        self.metric = store.metric
        self.hypotheses = hypotheses
        self.against = against
        self._is_scored = np.zeros(against.shape[1], bool)
        self._singles = np.full(against.shape, np.nan)
        # TER's own rule needs more than the single scores: the edits and lengths behind them.
        self._edits = np.zeros((*against.shape, 2), np.int32) if isinstance(self.metric, Ter) else None

    def _scores_from(self, statistics: Statistics) -> Floats:
        scores = self.metric.from_statistics(statistics, is_sentence=True)
        return scores if self.metric.higher_is_better else -scores

    def prepare_singles(self, rows: Rows) -> None:
        """Scoring many rows in one go lets them share the tokenising."""
        new_rows = np.unique(rows[~self._is_scored[rows]])
        if not len(new_rows):
            return
        cells, columns = np.nonzero(self.against[:, new_rows] >= 0)
        columns = new_rows[columns]
        statistics = self.store.get(self.hypotheses[cells], self.against[cells, columns][:, None])
        for start in range(0, len(cells), PAIRS_AT_ONCE):
            part = slice(start, start + PAIRS_AT_ONCE)
            self._singles[cells[part], columns[part]] = self._scores_from(statistics[part])
        if self._edits is not None and len(cells):
            self._edits[cells, columns] = statistics
        self._is_scored[new_rows] = True

    def prepare_mixes(self, mixes: Sequence[tuple[Rows, Booleans]]) -> None:
        """The same for the metric's own rule. Each mix comes with the cells that it is wanted for."""
        if isinstance(self.metric, PairwiseMetric):
            for rows, _ in mixes:
                self.prepare_singles(rows)
            return
        # Few references and many are scored apart, since all in one go are padded to the same width.
        narrow = [(rows, mask) for rows, mask in mixes if rows.shape[-1] <= NARROW]
        wide = [(rows, mask) for rows, mask in mixes if rows.shape[-1] > NARROW]
        for start in range(0, len(self.hypotheses), CELLS_AT_ONCE):
            for alike in filter(None, [narrow, wide]):
                self._prepare_cells(alike, slice(start, start + CELLS_AT_ONCE))

    def _prepare_cells(self, mixes: Sequence[tuple[Rows, Booleans]], part: slice) -> None:
        width = max(rows.shape[-1] for rows, _ in mixes)
        cells = []
        texts = []
        for rows, mask in mixes:
            cells.append(part.start + np.flatnonzero(mask[part]))
            padding = ((0, 0), (0, width - rows.shape[-1]))
            chosen = self.against[self._places(rows, cells[-1])]
            texts.append(np.pad(chosen, padding, constant_values=-1))
        all_cells = np.concatenate(cells)
        # A segment's texts then stay together, and are tokenised once.
        order = np.argsort(all_cells, kind="stable")
        self.store.get(self.hypotheses[all_cells[order]], np.concatenate(texts)[order])

    @staticmethod
    def _places(rows: Rows, cells: Integers) -> tuple[Integers, Integers]:
        """Indexes a table by cell and row, to give a line for each of `cells`."""
        return cells[:, None], rows if rows.ndim == 1 else rows[cells]

    def singles(self, rows: Rows, mask: Booleans) -> Floats:
        """A column per row, with NaN where it cannot be used."""
        self.prepare_singles(rows)
        return self._singles[self._places(rows, np.flatnonzero(mask))]

    def combined(self, rows: Rows, mask: Booleans, combine: str = "native") -> Floats:
        if not mask.any():
            return np.zeros(0)
        if combine == "mean":
            return np.asarray(np.nanmean(self.singles(rows, mask), axis=1))
        if combine == "best" or rows.shape[-1] == 1 or self.native_is_best:
            return np.asarray(np.fmax.reduce(self.singles(rows, mask), axis=1))
        places = self._places(rows, np.flatnonzero(mask))
        texts = self.against[places]
        if self._edits is None or not isinstance(self.metric, Ter):
            return self._scores_from(self.store.get(self.hypotheses[mask], texts))
        self.prepare_singles(rows)
        pairs = np.where(texts >= 0, np.ravel_multi_index(places, self.against.shape), -1)
        return self._scores_from(self.metric.pool(self._edits.reshape(-1, 2), pairs))

    @property
    def native_is_best(self) -> bool:
        """Whether the metric's own rule for several references is the best of the single scores."""
        return isinstance(self.metric, Chrf)
