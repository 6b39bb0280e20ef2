"""How far raters mark the same characters of a text. docs/methods.md defines the figures.

Each is a ratio of sums over texts, so it can be had for any weighting of the documents.
"""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Integers


class SpanAgreement(NamedTuple):
    """A value for each row of sums."""

    f1: Floats
    alpha: Floats


def agreement_terms(labels: Integers, label_count: int) -> Floats:
    """What one text adds. `labels` has a row per rater and a column per character, with 0 for unmarked."""
    raters = len(labels)
    # By label and character, how many raters gave it.
    given = np.stack([(labels == label).sum(axis=0) for label in range(label_count)])
    marked = given[1:]
    # Both count ordered pairs of raters: those who agree on a mark, and those in which the first marked.
    agreeing = (marked * (marked - 1)).sum()
    marking = marked.sum() * (raters - 1)
    disagreement = (raters**2 - (given**2).sum(axis=0)).sum() / (raters - 1)
    return np.array([agreeing, marking, disagreement, *given.sum(axis=1)], float)


def span_agreement(sums: Floats) -> SpanAgreement:
    """From rows of summed `agreement_terms`. α is Krippendorff's, with each character as a nominal unit."""
    agreeing, marking, disagreement = sums[:, :3].T
    label_totals = sums[:, 3:]
    total = label_totals.sum(axis=1)
    by_chance = (total**2 - (label_totals**2).sum(axis=1)) / (total - 1)
    return SpanAgreement(f1=agreeing / marking, alpha=1 - disagreement / by_chance)
