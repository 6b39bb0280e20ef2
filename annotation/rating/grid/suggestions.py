"""The spans that a campaign offers its raters to keep, change or remove."""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import F

from annotation.common.json_lists import ListHolds
from annotation.common.sameness import name_key
from annotation.projects.models import ErrorSpan, Judgement, OutsidePostEdit
from annotation.rating.judgements import StoredSpan
from annotation.rating.models import Campaign, Column, Suggesting
from annotation.rating.protocols.protocol import PROTOCOLS
from annotation.rating.protocols.spans import MOST_SPANS, Span, spans_from_edit
from annotation.rating.protocols.typology import Typology

# By translation id and position.
Suggestions = dict[tuple[int, int], list[Span]]
Wordings = Mapping[tuple[int, int], str]


def _fitted(span: Span, typology: Typology, *, may_mark_source: bool) -> Span:
    """What the campaign has no word for is left to the rater. A mark in the source is then an omission."""
    categories = {name_key(category): category for category in typology.categories}
    fitted: dict[str, object] = {
        "severity": span.severity if span.severity in typology.severities else "",
        "category": categories.get(name_key(span.category).rstrip("!"), ""),
        # A note is another rater's own words, and may name the translation.
        "note": "",
        "origin": "suggested",
    }
    # An imported span may be empty, which no rater's can be.
    if span.start == span.end or (span.side == "source" and not may_mark_source):
        fitted |= {"side": "translation", "start": None, "end": None, "text": ""}
    return span.model_copy(update=fitted)


def _from_set(campaign: Campaign, document: int, passage: range, wordings: Wordings) -> Suggestions:
    """Of several raters' marks on a text, the first are taken. Those on an earlier wording are not."""
    judgements = Judgement.objects.filter(
        judgement_set=campaign.suggestion_set_id or 0,
        segment__document=document,
        segment__position__range=(passage[0], passage[-1]),
        last_position=None,
        seen_source=None,
        seen_text=None,
    )
    protocol = PROTOCOLS[campaign.protocol]
    typology = protocol.typology(campaign)
    sides = protocol.sides(campaign)
    stored_spans = defaultdict(list)
    in_passage = ErrorSpan.objects.filter(judgement__in=judgements).order_by("id")
    for judgement, *values in in_passage.values_list("judgement", *StoredSpan._fields):
        stored_spans[judgement].append(StoredSpan(*values))
    rows = (
        judgements.counted()
        .order_by("group")
        .values_list("pk", "translation", "segment__position", "segment__source")
    )
    suggestions: Suggestions = {}
    for judgement, translation, position, source in rows:
        key = (translation, position)
        if key in wordings and key not in suggestions:
            spans = [stored.on(source, wordings[key]) for stored in stored_spans[judgement][:MOST_SPANS]]
            suggestions[key] = [_fitted(span, typology, may_mark_source="source" in sides) for span in spans]
    return suggestions


def _from_post_edits(campaign: Campaign, document: int, passage: range, wordings: Wordings) -> Suggestions:
    """Of a text's post-edits the first is taken, a rater's before an imported one."""
    positions = (passage[0], passage[-1])
    columns = Column.objects.filter(assignment__document=document).counted()
    # Its own raters' edits come later, and would change what is suggested as the campaign goes on.
    columns = columns.exclude(assignment__campaign=campaign)
    own = columns.ratings().filter(position__range=positions, seen_text=None).exclude(post_edit=None)
    own = own.exclude(ListHolds("column__assignment__joined", F("position") + 1))
    outside = OutsidePostEdit.objects.filter(
        segment__document=document, segment__position__range=positions, seen_text=None
    )
    rows = [
        *own.order_by("id").values_list("column__translation", "position", "post_edit"),
        *outside.counted().order_by("id").values_list("translation", "segment__position", "text"),
    ]
    suggestions: Suggestions = {}
    for translation, position, post_edit in rows:
        key = (translation, position)
        if key in wordings and key not in suggestions:
            suggestions[key] = spans_from_edit(wordings[key], post_edit or "")
    return suggestions


def suggestions_in(campaign: Campaign, document: int, wordings: Wordings) -> Suggestions:
    """What the campaign suggests for these texts of a document."""
    positions = [position for _, position in wordings]
    if not campaign.suggesting or not positions:
        return {}
    passage = range(min(positions), max(positions) + 1)
    if campaign.suggesting == Suggesting.POST_EDITS:
        return _from_post_edits(campaign, document, passage, wordings)
    return _from_set(campaign, document, passage, wordings)
