"""What an archive holds: a whole project, to move it to another installation.

Accounts, links and results stay behind, and so does what only its writer may read: sealed drafts, and notes
that were typed but not sent.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Field

from annotation.common.phrasing import counted
from annotation.consensus import models as consensus
from annotation.projects import models as projects
from annotation.rating import models as rating

PROJECT_FIELDS = (
    "name",
    "source_language",
    "target_language",
    "guidelines",
    "stored_rubric",
    "state",
    "currency",
    "members_ever",
    "is_sample",
)
FIELDS_LEFT_BEHIND = {"project_id", "user_id", "outbox_key", "token_hash", "unsent"}


@dataclass(frozen=True)
class ArchivePart:
    """The records of one model, which are one file in the archive."""

    name: str
    model: Any
    path_to_project: str
    # The noun for a record in an import's summary, if that names them.
    counted_as: str = ""
    # A large part that has only values which a database takes as they are.
    is_plain: bool = False

    @cached_property
    def fields(self) -> dict[str, "Field[Any, Any]"]:
        fields = self.model._meta.concrete_fields
        return {field.attname: field for field in fields if field.attname not in FIELDS_LEFT_BEHIND}


# Each part comes after all that it refers to.
PARTS = [
    ArchivePart("members", projects.Member, "project", counted_as="member"),
    ArchivePart("events", projects.Event, "project"),
    ArchivePart("documents", projects.Document, "project", counted_as="document"),
    ArchivePart("segments", projects.Segment, "document__project", counted_as="segment"),
    ArchivePart("translations", projects.Translation, "project", counted_as="translation"),
    ArchivePart("authors", projects.Translation.authors.through, "translation__project"),
    ArchivePart(
        "texts",
        projects.TranslatedSegment,
        "translation__project",
        counted_as="translated segment",
        is_plain=True,
    ),
    ArchivePart("corrections", projects.Correction, "segment__document__project"),
    ArchivePart("blanks", projects.Blank, "translation__project", is_plain=True),
    ArchivePart("judgement-sets", projects.JudgementSet, "project"),
    ArchivePart("metric-references", projects.MetricReference, "judgement_set__project"),
    ArchivePart(
        "judgements", projects.Judgement, "judgement_set__project", counted_as="judgement", is_plain=True
    ),
    ArchivePart(
        "error-spans",
        projects.ErrorSpan,
        "judgement__judgement_set__project",
        counted_as="error span",
        is_plain=True,
    ),
    ArchivePart("outside-post-edits", projects.OutsidePostEdit, "translation__project"),
    ArchivePart("campaigns", rating.Campaign, "project"),
    ArchivePart("campaign-translations", rating.Campaign.translations.through, "campaign__project"),
    ArchivePart("campaign-raters", rating.Campaign.raters.through, "campaign__project"),
    ArchivePart("campaign-documents", rating.CampaignDocument, "campaign__project"),
    ArchivePart("handouts", rating.Handout, "campaign__project"),
    ArchivePart("open-links", rating.OpenLink, "campaign__project"),
    ArchivePart("participants", rating.Participant, "member__project"),
    ArchivePart("kept-time", rating.KeptTime, "member__project"),
    ArchivePart("exercises", rating.Exercise, "document__project"),
    ArchivePart("exercise-translations", rating.Exercise.translations.through, "translation__project"),
    ArchivePart("expectations", rating.Expectation, "translation__project"),
    ArchivePart("assignments", rating.Assignment, "member__project"),
    ArchivePart("columns", rating.Column, "translation__project"),
    ArchivePart(
        "ratings",
        rating.SegmentRating,
        "column__translation__project",
        counted_as="segment rating",
        is_plain=True,
    ),
    ArchivePart("outdated-ratings", rating.OutdatedRating, "column__translation__project"),
    ArchivePart("comments", rating.Comment, "assignment__member__project"),
    ArchivePart("rounds", consensus.Round, "project", counted_as="round"),
    ArchivePart("seats", consensus.Seat, "round__project"),
    ArchivePart("round-texts", consensus.RoundText, "round__project"),
    ArchivePart("drafts", consensus.Draft, "text__round__project"),
    ArchivePart("draft-segments", consensus.DraftSegment, "draft__text__round__project"),
    ArchivePart("seen-outputs", consensus.SeenOutput, "text__round__project"),
    ArchivePart("proposals", consensus.Proposal, "text__round__project"),
    ArchivePart("stances", consensus.Stance, "member__project"),
    ArchivePart("adoptions", consensus.Adoption, "text__round__project"),
    ArchivePart("signatures", consensus.Signature, "member__project"),
    ArchivePart("threads", consensus.Thread, "text__round__project"),
    ArchivePart("terms", consensus.Term, "round__project"),
    ArchivePart("editions", consensus.Edition, "round__project"),
    ArchivePart("round-history", consensus.HistoryEntry, "round__project"),
    ArchivePart("desks", consensus.Desk, "member__project"),
    ArchivePart("saves", projects.Save, "member__project"),
]


def remarks_on_sealed_drafts(count: int) -> list[str]:
    if not count:
        return []
    drafts_are = counted(count, "sealed draft is", "sealed drafts are")
    return [f"{drafts_are} left out, and would have to be written again."]
