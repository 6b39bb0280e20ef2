"""The single scores behind a trial's cells."""

import numpy as np
import pandas as pd

from scoring.arrays import Booleans
from scoring.reports.references.human import CELL, HumanScores
from scoring.stats.rater_noise import SingleScores, kendall_ceiling
from scoring.stats.uncertainty import Estimate


def single_scores(human: HumanScores, mask: Booleans) -> SingleScores | None:
    """Of the cells in the mask. A text's number is its cell's. None for rankings, which have no scores."""
    if human.scores is None:
        return None
    cells = human.cells[CELL].assign(cell=np.arange(len(mask)))[mask]
    rows = human.scores.merge(cells, on=CELL)
    return SingleScores(
        scores=rows["score"].to_numpy(float),
        texts=rows["cell"].to_numpy(np.int64),
        raters=pd.factorize(rows["rater"])[0].astype(np.int64),
        documents=rows["unit"].to_numpy(np.int64),
    )


def noise_ceiling(human: HumanScores, mask: Booleans) -> Estimate:
    single = single_scores(human, mask)
    if single is None:
        return Estimate(None, None, None, 0, "Rankings give no ceiling.")
    return kendall_ceiling(single)
