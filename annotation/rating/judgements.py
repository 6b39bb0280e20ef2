"""What raters said of single texts, in one shape: the campaigns' own scores and spans, and imported ones.

Ratings by the project's rubric have tables and a report of their own, so only their spans are here.
"""

from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.common.joins import run_at
from annotation.common.sameness import name_key
from annotation.common.sorted_rows import SortedRows
from annotation.projects.models import (
    ErrorSpan,
    Judgement,
    JudgementSet,
    Project,
    Segment,
    TranslatedSegment,
)
from annotation.projects.texts.stored_joins import RunWordings, wordings_of_run
from annotation.rating.models import Campaign, Column, Comment, ProtocolName, SegmentRating
from annotation.rating.protocols.protocol import PROTOCOLS, SCORE
from annotation.rating.protocols.spans import Span, SpanSide, penalty_of, read_spans
from annotation.rating.protocols.typology import Typology

JUDGEMENT_ORDER = (
    "judgement_set_id",
    "segment__document__position",
    "segment__position",
    "translation_id",
    "id",
)
# Of an imported judgement.
LAST_POSITION = Coalesce("last_position", "segment__position")
RunReader = Callable[[int, range, int], RunWordings]


class CampaignJudgement(NamedTuple):
    """A campaign as results know it."""

    name: str
    campaign: Campaign

    @property
    def is_penalty(self) -> bool:
        return PROTOCOLS[self.campaign.protocol].has_typology

    @property
    def has_scores(self) -> bool:
        return PROTOCOLS[self.campaign.protocol].own_rubric is not None

    @property
    def typology(self) -> Typology:
        return PROTOCOLS[self.campaign.protocol].typology(self.campaign)

    def score(self, scores: dict[str, float], spans: list[Span] | None) -> float | None:
        """Higher is better, so a penalty is negated."""
        if not self.is_penalty:
            return scores.get(SCORE.key) if self.has_scores else None
        return None if spans is None else 0 - penalty_of(spans, self.typology)


def campaign_judgements(project: Project) -> list[CampaignJudgement]:
    """Each goes by its campaign's name, unless an imported set or a category has that."""
    campaigns = list(project.campaigns.exclude(protocol=ProtocolName.GRID))
    if not campaigns:
        return []
    imported = project.judgement_sets.filter(is_metric=False).values_list("name", flat=True)
    taken = set(map(name_key, [*imported, *project.rubric.keys]))
    return [
        CampaignJudgement(
            f"{campaign.name} (campaign)" if name_key(campaign.name) in taken else campaign.name, campaign
        )
        for campaign in campaigns
    ]


class JudgedText(NamedTuple):
    """One rater's judgement of one text."""

    # The name of the campaign or the imported set.
    judgement: str
    is_penalty: bool
    segment_id: int
    document: str
    position: int
    # Later than `position` where segments were judged as one. `source` and `text` are then of them all.
    last_position: int
    translation_id: int
    translation: str
    # A pseudonym, or None if the file did not say.
    rater: str | None
    # Higher is better. None where a campaign has only spans beside the rubric's scores.
    score: float | None
    # Empty if no errors were found, and None if the protocol has no spans.
    spans: list[Span] | None
    # The wordings that were judged, which the spans' offsets are of.
    source: str
    text: str
    # The same, but None unless it has been corrected since.
    seen_source: str | None
    seen_text: str | None
    # Only a campaign's own judgements have what follows.
    assignment_id: int | None = None
    post_edit: str | None = None
    comment: str | None = None

    @property
    def run(self) -> range:
        return range(self.position, self.last_position + 1)


def _with_whole_run(judged: JudgedText, document_id: int, wordings_of: RunReader) -> JudgedText:
    """A query gives the wordings of the first segment alone."""
    if judged.last_position == judged.position:
        return judged
    source, text = wordings_of(document_id, judged.run, judged.translation_id)
    return judged._replace(
        source=source if judged.seen_source is None else judged.seen_source,
        text=text if judged.seen_text is None else judged.seen_text,
    )


def own_ratings(project: Project, *, left_out: bool = False) -> QuerySet[SegmentRating]:
    """Those that count, of every protocol but the plain grid."""
    columns = Column.objects.of(project).counted(left_out=left_out)
    return columns.exclude(assignment__protocol=ProtocolName.GRID).ratings()


def own_judged_texts(
    project: Project, *, left_out: bool = False, documents: Collection[int] | None = None
) -> Iterator[JudgedText]:
    """By campaign, and then in reading order."""
    judgements = {judgement.campaign.pk: judgement for judgement in campaign_judgements(project)}
    if not judgements:
        return
    segment = Segment.objects.filter(
        document=OuterRef("column__assignment__document"), position=OuterRef("position")
    )
    text = TranslatedSegment.objects.filter(
        segment=OuterRef("segment"), translation=OuterRef("column__translation")
    )
    comment = Comment.objects.filter(assignment=OuterRef("column__assignment"), position=OuterRef("position"))
    ratings = own_ratings(project, left_out=left_out).annotate(segment=Subquery(segment.values("pk")))
    if documents is not None:
        ratings = ratings.filter(column__assignment__document__in=documents)
    ordered = ratings.order_by(
        "column__assignment__campaign",
        "column__assignment__document__position",
        "position",
        "column__translation",
        "id",
    )
    # What each field of a JudgedText is read from.
    lookups: dict[str, Any] = {
        "segment_id": "segment",
        "document": "column__assignment__document__name",
        "position": "position",
        "translation_id": "column__translation",
        "translation": "column__translation__name",
        "rater": "column__assignment__member__pseudonym",
        "source": Coalesce("seen_source", Subquery(segment.values("source"))),
        "text": Coalesce("seen_text", Subquery(text.values("text"))),
        "seen_source": "seen_source",
        "seen_text": "seen_text",
        "assignment_id": "column__assignment",
        "post_edit": "post_edit",
        "comment": Subquery(comment.exclude(text="").values("text")),
    }
    of_assignment = (f"column__assignment__{name}" for name in ("campaign", "document", "joined"))
    rows = ordered.values_list(*of_assignment, "scores", "spans", *lookups.values())
    wordings_of = cache(wordings_of_run)
    for campaign_id, document_id, joined, scores, stored_spans, *values in rows.iterator():
        judgement = judgements[campaign_id]
        spans = None if stored_spans is None else read_spans(stored_spans)
        fields = dict(zip(lookups, values, strict=True))
        judged = JudgedText(
            last_position=run_at(fields["position"], joined)[-1],
            judgement=judgement.name,
            is_penalty=judgement.is_penalty,
            score=judgement.score(scores, spans),
            spans=spans,
            **fields,
        )
        yield _with_whole_run(judged, document_id, wordings_of)


class StoredSpan(NamedTuple):
    """An ErrorSpan without the cost of a model."""

    side: SpanSide
    start: int | None
    end: int | None
    severity: str
    category: str
    note: str

    def on(self, source: str, text: str) -> Span:
        wording = source if self.side == "source" else text
        words = "" if self.start is None else wording[self.start : self.end]
        return Span.model_construct(text=words, **self._asdict())


def suggestion_sets(project: Project) -> QuerySet[JudgementSet]:
    """All that have error spans: people's, and those that a language model has marked as a metric."""
    has_spans = Exists(ErrorSpan.objects.filter(judgement__judgement_set=OuterRef("pk")))
    return project.judgement_sets.filter(has_spans)


def sets_with_spans(project: Project) -> QuerySet[JudgementSet]:
    """People's only."""
    return suggestion_sets(project).filter(is_metric=False)


def imported_marked_texts(
    project: Project, *, left_out: bool = False, documents: Collection[int] | None = None
) -> Iterator[JudgedText]:
    """Of the sets that have spans, in reading order. In those, a text without any has no errors."""
    sets = sets_with_spans(project)
    judgements = Judgement.objects.filter(judgement_set__in=sets).counted(left_out=left_out)
    order = [f"judgement__{name}" for name in JUDGEMENT_ORDER]
    in_sets = ErrorSpan.objects.filter(judgement__judgement_set__in=sets)
    if documents is not None:
        judgements = judgements.filter(segment__document__in=documents)
        in_sets = in_sets.filter(judgement__segment__document__in=documents)
    stored_spans = SortedRows(in_sets, order, list(StoredSpan._fields), then_by=("id",))
    present = TranslatedSegment.objects.filter(
        segment=OuterRef("segment"), translation=OuterRef("translation")
    )
    lookups: dict[str, Any] = {
        "judgement": "judgement_set__name",
        "is_penalty": "judgement_set__is_penalty",
        "segment_id": "segment",
        "document": "segment__document__name",
        "position": "segment__position",
        "last_position": LAST_POSITION,
        "translation_id": "translation",
        "translation": "translation__name",
        "rater": "rater__pseudonym",
        "score": "score",
        "source": Coalesce("seen_source", "segment__source"),
        "text": Coalesce("seen_text", Subquery(present.values("text"))),
        "seen_source": "seen_source",
        "seen_text": "seen_text",
    }
    rows = judgements.order_by(*JUDGEMENT_ORDER).values_list(
        "segment__document", *JUDGEMENT_ORDER, *lookups.values()
    )
    wordings_of = cache(wordings_of_run)
    for document_id, *row in rows.iterator():
        key = row[: len(JUDGEMENT_ORDER)]
        spans: list[Span] = []
        judged = JudgedText(spans=spans, **dict(zip(lookups, row[len(key) :], strict=True)))
        judged = _with_whole_run(judged, document_id, wordings_of)
        stored = map(StoredSpan._make, stored_spans.take(*key))
        spans += [span.on(judged.source, judged.text) for span in stored]
        yield judged


def marked_texts(
    project: Project, *, left_out: bool = False, documents: Collection[int] | None = None
) -> Iterator[JudgedText]:
    """Every judgement in which errors could be marked, the imported ones first. Documents go by id."""
    yield from imported_marked_texts(project, left_out=left_out, documents=documents)
    own = own_judged_texts(project, left_out=left_out, documents=documents)
    yield from (judged for judged in own if judged.spans is not None)
