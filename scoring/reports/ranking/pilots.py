"""What a ranking says of the noise in judgements like its own."""

from statistics import harmonic_mean, median

from scoring.design.sample_size import Pilot
from scoring.reports.ranking.results import Ranking


def as_pilot(ranking: Ranking) -> Pilot | None:
    """Of the typical pair. None if no pair has enough documents."""
    counts = {ranked.name: ranked.estimate.n for ranked in ranking.translations}
    noises = [
        difference.standard_error**2 * harmonic_mean([counts[first], counts[second]])
        for (first, second), difference in ranking.differences.items()
        if difference.standard_error is not None
    ]
    if not noises:
        return None
    return Pilot(
        noise=median(noises),
        judgements_per_document=median(
            ranked.estimate.n / ranked.documents for ranked in ranking.translations
        ),
        documents=ranking.documents,
        translations=len(counts),
    )
