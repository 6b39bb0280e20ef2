"""What intervals and tests take for independent: documents or, where a file marked none, runs of segments."""

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Integers

# About the length of a news document.
SHORTEST_RUN = 10
# Longer runs are the safer guess, so a long text is cut into no more than this many.
MOST_RUNS = 50


def units_of(documents: Integers, is_unmarked: NDArray[np.bool_]) -> Integers:
    """A number for each segment. The segments are in reading order."""
    _, starts, lengths = np.unique(documents, return_index=True, return_counts=True)
    places = np.arange(len(documents)) - np.repeat(starts, lengths)
    run_counts = np.clip(lengths // SHORTEST_RUN, 1, MOST_RUNS)
    runs = np.where(is_unmarked, places * np.repeat(run_counts, lengths) // np.repeat(lengths, lengths), 0)
    return np.unique(documents * MOST_RUNS + runs, return_inverse=True)[1]
