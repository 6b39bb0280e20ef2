"""WMT24's test of two systems, offered for comparison only.

It takes segments for independent and ignores raters, so it finds differences where there are none.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from scoring.arrays import Floats, Integers


def _signed_rank_z(differences: Floats) -> float | None:
    """Wilcoxon's statistic in its normal limit. Zeros and missing values are dropped."""
    # Here, since it takes half a second to load, and most jobs have no use for it.
    from scipy.stats import rankdata

    differences = differences[np.isfinite(differences) & (differences != 0)]
    if not len(differences):
        return None
    ranks = rankdata(np.abs(differences))
    return float(ranks @ np.sign(differences) / np.linalg.norm(ranks))


def wmt_p_value(differences: Floats, domains: Integers) -> float | None:
    """A two-sided test in each domain, combined by Stouffer's method whichever way each points."""
    by_domain = [_signed_rank_z(differences[domains == domain]) for domain in np.unique(domains)]
    p_values = np.array([2 * ndtr(-abs(z)) for z in by_domain if z is not None])
    if not len(p_values):
        return None
    # Kept off 0 and 1, whose infinite quantiles could meet.
    quantiles = ndtri(p_values.clip(1e-300, 1 - 1e-16))
    return float(ndtr(quantiles.sum() / np.sqrt(len(p_values))))
