"""What the name of a column, set or file says of its numbers: whose they are, and which way they go."""

import re
from collections.abc import Collection

WORST_MQM_PENALTY = 25


def _words(pattern: str) -> re.Pattern[str]:
    """Finds them between anything but letters, as in `MetricX-24` or `hter_score`."""
    return re.compile(rf"(?i)(?<![^\W\d_])({pattern})(?![^\W\d_])")


_ERROR_METRICS = "ter|wer|cer|metric.?x"
_METRIC = _words(
    rf"{_ERROR_METRICS}|(sacre|sp|sent)?bleu|chrf|x?comet(kiwi)?|bleurt|bert.?score|meteor|gemba|prism|yisi"
)
_WITHOUT_REFERENCE = _words("qe|(comet)?kiwi|src|noref")
_PENALTY = _words(
    rf"{_ERROR_METRICS}|hter|penalt(y|ies)|errors|error.?(count|score|points|weight|rate)s?|edit.?distance"
    r"|lower\W+(is\W+)?better"
)
_MQM = _words("mqm")


def names_metric(name: str) -> bool:
    return bool(_METRIC.search(name))


def needs_no_reference(metric: str) -> bool:
    return bool(_WITHOUT_REFERENCE.search(metric))


def names_penalty(name: str) -> bool:
    """Whether lower is better by definition. MQM is apart, since some tools make a quality of it."""
    return bool(_PENALTY.search(name))


def names_mqm(name: str) -> bool:
    """A metric such as COMET-MQM is only trained on it."""
    return bool(_MQM.search(name)) and not names_metric(name)


def are_negated(penalties: Collection[float]) -> bool:
    """Google's files and mt-metrics-eval give minus the penalty."""
    return bool(penalties) and min(penalties) < 0 and max(penalties) <= 0


def fit_mqm_penalties(numbers: Collection[float]) -> bool:
    """Not so a quality from 0 to 100, a share of 1 or a standardised score."""
    lowest = min(numbers, default=0)
    highest = max(numbers, default=0)
    could_be_share = 0.1 < lowest < 1 and highest <= 1
    return highest <= 0 or (lowest >= 0 and highest <= WORST_MQM_PENALTY and not could_be_share)
