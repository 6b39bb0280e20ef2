"""BLEU, chrF, chrF++ and TER, equal to sacreBLEU's. docs/metrics.md is the manual."""

from scoring.metrics.base import Metric
from scoring.metrics.bleu import Bleu
from scoring.metrics.chrf import Chrf, ChrfPlusPlus
from scoring.metrics.ter import Ter
from scoring.metrics.tokenising import Unavailable

__all__ = ["METRICS", "Metric", "Unavailable", "metric"]

METRICS: dict[str, type[Metric]] = {kind.name: kind for kind in (Bleu, Chrf, ChrfPlusPlus, Ter)}


def metric(name: str, target_language: str = "") -> Metric:
    """Raises Unavailable if the language needs a tokeniser that is not installed."""
    if name not in METRICS:
        raise ValueError(f"There is no metric {name!r}. Choose from {', '.join(METRICS)}.")
    return METRICS[name](target_language)
