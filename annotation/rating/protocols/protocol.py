"""A protocol says which fields a text has. It is data for the one grid and the one save protocol."""

from dataclasses import dataclass
from typing import NamedTuple

from annotation.projects.models import Project, Side
from annotation.projects.rubric import Category, Rubric
from annotation.rating.models import Campaign, ProtocolName
from annotation.rating.protocols import guidelines
from annotation.rating.protocols.typology import MINOR_AND_MAJOR, WMT_TYPOLOGY, Typology, read_typology

SCORE = Category("score", "Score", "How well the translation does the job of the source.")
ONE_SCORE = Rubric((SCORE,), lowest=0, highest=100)
NO_SCORE = Rubric((), lowest=0, highest=100)


class Landmark(NamedTuple):
    """What a place on the slider means."""

    score: int
    label: str


LANDMARKS = (
    Landmark(0, "Meaning lost"),
    Landmark(33, "Partly right"),
    Landmark(66, "Right, with slips"),
    Landmark(100, "Flawless"),
)


@dataclass(frozen=True)
class Protocol:
    # None is the project's own.
    own_rubric: Rubric | None
    guidelines: str
    has_document_scores: bool = False
    has_post_edits: bool = True
    # With these, the score is set on a slider.
    landmarks: tuple[Landmark, ...] = ()
    has_spans: bool = False
    # Its spans have categories and may lie in the source, and their weights add up to the text's penalty.
    has_typology: bool = False

    def rubric(self, project: Project) -> Rubric:
        return project.rubric if self.own_rubric is None else self.own_rubric

    def typology(self, campaign: Campaign | None) -> Typology:
        if not self.has_typology:
            return MINOR_AND_MAJOR
        return read_typology(campaign.typology if campaign and campaign.typology else WMT_TYPOLOGY)

    def sides(self, campaign: Campaign | None) -> list[str]:
        """Where errors may be marked."""
        hides_source = campaign is not None and campaign.hides_source
        return (
            [Side.TRANSLATION, Side.SOURCE] if self.has_typology and not hides_source else [Side.TRANSLATION]
        )

    def guidelines_for(self, project: Project, campaign: Campaign | None) -> str:
        if campaign and campaign.guidelines:
            return campaign.guidelines
        if self.own_rubric is None:
            return f"{project.guidelines}\n\n{self.guidelines}".strip()
        return self.guidelines


PROTOCOLS: dict[str, Protocol] = {
    ProtocolName.GRID: Protocol(None, "", has_document_scores=True),
    ProtocolName.GRID_SPANS: Protocol(
        None, guidelines.SPANS_BESIDE_CATEGORIES, has_document_scores=True, has_spans=True
    ),
    ProtocolName.DA: Protocol(
        ONE_SCORE, guidelines.DIRECT_ASSESSMENT, has_post_edits=False, landmarks=LANDMARKS
    ),
    ProtocolName.ESA: Protocol(
        ONE_SCORE, guidelines.ERROR_SPAN_ANNOTATION, landmarks=LANDMARKS, has_spans=True
    ),
    ProtocolName.MQM: Protocol(NO_SCORE, guidelines.MQM, has_spans=True, has_typology=True),
}
