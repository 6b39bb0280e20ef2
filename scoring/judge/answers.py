"""What became of a request, and what an answer says of its text. An unusable answer has no score."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError

from annotation.common.phrasing import listed
from annotation.rating.protocols.spans import MOST_SPANS, Span, penalty_of
from annotation.rating.protocols.typology import Typology
from scoring.judge.setups import JudgeSetup

# Servers that do not enforce the schema let a model put its JSON into one.
CODE_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


class Outcome(StrEnum):
    ANSWERED = "answered"
    REFUSED = "refused"
    CUT_OFF = "cut-off"
    MALFORMED = "malformed"
    MISQUOTED = "misquoted"
    # The service gave no answer. Only these are asked for again.
    FAILED = "failed"


MISSING_LABELS = {
    Outcome.REFUSED: "refused",
    Outcome.CUT_OFF: "cut off",
    Outcome.MALFORMED: "malformed",
    Outcome.MISQUOTED: "quoting words that are not in the text",
    Outcome.FAILED: "not answered",
}


class Reply(NamedTuple):
    """As it is stored."""

    outcome: Outcome
    # What the model wrote, or why the request failed.
    content: str
    tokens: int


@dataclass(frozen=True)
class Assessment:
    outcome: Outcome
    # Higher is better, so MQM's is minus the penalty. None unless the outcome is ANSWERED.
    score: float | None = None
    by_category: dict[str, float] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=list)


class _QuotedError(BaseModel):
    text: str
    severity: str
    category: str = ""


class _Errors(BaseModel):
    model_config = ConfigDict(strict=True)

    errors: list[_QuotedError]


class _Scores(BaseModel):
    model_config = ConfigDict(extra="allow")


class _Unusable(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def _scores(setup: JudgeSetup, content: str) -> dict[str, float]:
    given = _Scores.model_validate_json(content).model_extra or {}
    scores = {}
    for category in setup.categories:
        score = given.get(category)
        is_number = isinstance(score, int | float) and not isinstance(score, bool)
        if score is None or not is_number or not setup.lowest <= score <= setup.highest:
            raise _Unusable(Outcome.MALFORMED)
        scores[category] = float(score)
    return scores


def _place_of(words: str, text: str, earlier: Sequence[Span]) -> int:
    """The first place that no earlier error quotes, preferring one where the words stand whole."""
    starts = [match.start() for match in re.finditer(f"(?={re.escape(words)})", text)]
    if not starts:
        raise _Unusable(Outcome.MISQUOTED)
    taken = {span.start for span in earlier if span.text == words}

    def is_inside_a_word(start: int) -> bool:
        end = start + len(words)
        return text[max(0, start - 1) : start].isalnum() or text[end : end + 1].isalnum()

    return min(starts, key=lambda start: (is_inside_a_word(start), start in taken))


def _spans(typology: Typology, content: str, text: str) -> list[Span]:
    errors = _Errors.model_validate_json(content).errors
    if len(errors) > MOST_SPANS:
        raise _Unusable(Outcome.MALFORMED)
    spans: list[Span] = []
    for error in errors:
        category = error.category if typology.categories else ""
        lacks_category = typology.categories and category not in typology.categories
        if lacks_category or error.severity not in typology.severities:
            raise _Unusable(Outcome.MALFORMED)
        span = Span(severity=error.severity, category=category, origin="suggested")
        words = error.text.strip()
        if words:
            start = _place_of(words, text, spans)
            span = span.model_copy(update={"start": start, "end": start + len(words), "text": words})
        # The same error at the same place counts once. Omissions have no place to be told apart by.
        if not words or span not in spans:
            spans.append(span)
    return spans


def assess(setup: JudgeSetup, reply: Reply, text: str) -> Assessment:
    """`text` is the translation that the reply is about."""
    if reply.outcome != Outcome.ANSWERED:
        return Assessment(reply.outcome)
    fenced = CODE_FENCE.fullmatch(reply.content.strip())
    content = fenced[1] if fenced else reply.content
    typology = setup.typology
    try:
        scores = _scores(setup, content)
        spans = _spans(typology, content, text) if typology else []
    except ValidationError:
        return Assessment(Outcome.MALFORMED)
    except _Unusable as unusable:
        return Assessment(unusable.outcome)
    if typology and not setup.overall:
        return Assessment(Outcome.ANSWERED, 0 - penalty_of(spans, typology), spans=spans)
    return Assessment(Outcome.ANSWERED, scores[setup.overall], scores, spans)


def missing_in_words(counts: Mapping[Outcome, int]) -> str:
    """As in “2 refused and 1 cut off”."""
    return listed(
        f"{counts[outcome]:,} {label}" for outcome, label in MISSING_LABELS.items() if counts.get(outcome)
    )
