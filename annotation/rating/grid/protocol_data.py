"""What a browser is told of an assignment's protocol."""

from collections.abc import Mapping
from typing import TypedDict

from annotation.projects.rubric import CategoryJson
from annotation.rating.grid.sheet import RatingSheet
from annotation.rating.protocols.spans import LONGEST_NOTE, MOST_SPANS


class GridRubric(TypedDict):
    categories: list[CategoryJson]
    lowest: int
    highest: int
    # None if there are no scores.
    overall: str | None


class LandmarkJson(TypedDict):
    score: int
    label: str


class SpanRules(TypedDict):
    sides: list[str]
    # The weight of each, mildest first.
    severities: Mapping[str, float]
    # By category, the weight of each severity. With none, spans have no category and no penalty is shown.
    categories: Mapping[str, Mapping[str, float]]
    most_spans: int
    longest_note: int


class ProtocolJson(TypedDict):
    has_document_scores: bool
    has_post_edits: bool
    landmarks: list[LandmarkJson]
    spans: SpanRules | None


def rubric_json(sheet: RatingSheet) -> GridRubric:
    rubric = sheet.rubric
    return {**rubric.to_json(), "overall": rubric.overall.key if rubric.categories else None}


def protocol_json(sheet: RatingSheet) -> ProtocolJson:
    protocol = sheet.protocol
    spans = None
    if protocol.has_spans:
        spans = SpanRules(
            sides=sheet.sides,
            severities=sheet.typology.severities,
            categories=sheet.typology.categories,
            most_spans=MOST_SPANS,
            longest_note=LONGEST_NOTE,
        )
    return ProtocolJson(
        has_document_scores=protocol.has_document_scores,
        has_post_edits=protocol.has_post_edits,
        landmarks=[LandmarkJson(score=score, label=label) for score, label in protocol.landmarks],
        spans=spans,
    )
