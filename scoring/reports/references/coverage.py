"""Finding segments that many translations share, when some have gaps."""

import numpy as np

from scoring.arrays import Booleans


def mostly_shared(has_text: Booleans) -> Booleans:
    """Which translations to keep, so that all of them share half of what the fullest one has, or more.

    `has_text` has a row per translation. Without this, one that is barely begun would decide for all.
    """
    sizes = has_text.sum(axis=1)
    is_kept = np.zeros(len(has_text), bool)
    shared = np.ones(has_text.shape[1], bool)
    for translation in np.argsort(-sizes, kind="stable"):
        narrowed = shared & has_text[translation]
        if narrowed.any() and 2 * narrowed.sum() >= sizes.max():
            is_kept[translation] = True
            shared = narrowed
    return is_kept
