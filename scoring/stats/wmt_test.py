"""WMT24's test of two systems, offered for comparison only.

It takes segments for independent and ignores raters, so it finds differences where there are none.
"""

import numpy as np
from scipy.special import ndtr
from scipy.stats import rankdata

from scoring.arrays import Floats, Integers


def _signed_rank_z(differences: Floats) -> float | None:
    """Wilcoxon's statistic in its normal limit. Zeros and missing values are dropped."""
    differences = differences[np.isfinite(differences) & (differences != 0)]
    if not len(differences):
        return None
    ranks = rankdata(np.abs(differences))
    return float(ranks @ np.sign(differences) / np.linalg.norm(ranks))


def wmt_p_value(differences: Floats, domains: Integers) -> float | None:
    """One-sided, that the first is better: a test in each domain, combined by Stouffer's method."""
    by_domain = [_signed_rank_z(differences[domains == domain]) for domain in np.unique(domains)]
    z_values = [z for z in by_domain if z is not None]
    if not z_values:
        return None
    return float(ndtr(-sum(z_values) / np.sqrt(len(z_values))))
