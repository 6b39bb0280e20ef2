"""Which translations an aim wants judged next. A higher priority comes first."""

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.design.estimates import Estimates

# Every translation is judged on so many passages before any is preferred.
FIRST_PASSAGES = 3
# A translation might still win if it would at so many standard errors above its estimate.
HOPE = 2.7
# Its place is certain if so many lie between it and each neighbour.
CERTAINTY = 4.0


def _has_certain_place(estimates: Estimates) -> Floats:
    order = np.argsort(estimates.means)
    means = estimates.means[order]
    errors = estimates.errors[order]
    is_apart = np.diff(means) > CERTAINTY * np.hypot(errors[1:], errors[:-1])
    is_certain = np.zeros(len(order))
    is_certain[order] = np.append(is_apart, True) & np.append(True, is_apart)
    return is_certain


def priorities(aim: str, passages_judged: Integers, estimates: Estimates | None) -> Floats:
    """Without estimates, whichever has been judged least."""
    if aim == "even" or estimates is None:
        return -passages_judged.astype(float)
    if aim == "ranking":
        # It goes on at half the pace, so that luck at the start can still be found out.
        return np.asarray(-passages_judged * (1 + _has_certain_place(estimates)))
    return estimates.means + HOPE * estimates.errors
