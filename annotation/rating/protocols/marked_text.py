"""A text with its error spans, cut up for a page to show. Spans may overlap."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from annotation.rating.protocols.spans import Span
from annotation.rating.protocols.typology import Typology

# For imported severities, which come with no weights. Any other counts as the mildest.
USUAL_ORDER = ("neutral", "undecided", "minor", "major", "critical", "non-translation")
MILD = ("neutral", "undecided", "minor")


def mildest_first(severities: Iterable[str], typology: Typology | None = None) -> list[str]:
    order = list(typology.severities) if typology else USUAL_ORDER
    return sorted(severities, key=lambda name: (order.index(name) if name in order else -1, name))


class Run(NamedTuple):
    """Characters that lie in the same spans."""

    text: str
    is_marked: bool
    is_serious: bool
    # The spans that end with it, numbered from 1.
    endings: list[int]


def runs_of(wording: str, spans: Sequence[Span], side: str) -> list[Run]:
    placed = {
        number: (span.start, span.end or 0, span)
        for number, span in enumerate(spans, 1)
        if span.side == side and span.start is not None
    }
    cuts = {0, len(wording)}.union(*((start, end) for start, end, _ in placed.values()))
    runs = []
    for first, stop in pairwise(sorted(cuts)):
        covering = [span for start, end, span in placed.values() if start <= first and stop <= end]
        endings = [number for number, (_, end, _) in placed.items() if end == stop]
        is_serious = any(span.severity not in MILD for span in covering)
        runs.append(Run(wording[first:stop], bool(covering), is_serious, endings))
    return runs


class MarkedText(NamedTuple):
    """What templates/parts/marked_text.html shows."""

    # Those with a position come first, from left to right.
    spans: list[Span]
    text_runs: list[Run]
    # Empty unless something is marked in the source.
    source_runs: list[Run]


def marked_text(source: str, text: str, spans: Iterable[Span]) -> MarkedText:
    in_order = sorted(spans, key=lambda span: (span.start is None, span.side == "source", span.start or 0))
    has_source_marks = any(span.side == "source" and span.start is not None for span in in_order)
    source_runs = runs_of(source, in_order, "source") if has_source_marks else []
    return MarkedText(in_order, runs_of(text, in_order, "translation"), source_runs)
