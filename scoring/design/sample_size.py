"""How many judgements would detect a difference, going by the noise in a pilot or an earlier study."""

import math
from dataclasses import dataclass
from statistics import NormalDist


@dataclass(frozen=True)
class Pilot:
    # The variance of a difference between two translations, times the judgements of each.
    noise: float
    # Of one translation. Those of a document err together, and the noise has that in it.
    judgements_per_document: float
    documents: int
    translations: int


def documents_needed(pilot: Pilot, difference: float, level: float, power: float) -> int:
    """For a two-sided test at that level to find the difference with that chance."""
    critical = NormalDist().inv_cdf(1 - level / 2)
    errors = critical + NormalDist().inv_cdf(power)
    judgements = pilot.noise * (errors / difference) ** 2
    # Guenther's (1981) allowance for Student's t.
    return math.ceil(judgements / pilot.judgements_per_document + critical**2 / 2)
