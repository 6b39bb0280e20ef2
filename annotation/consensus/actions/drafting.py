"""Asking creators for drafts, writing one, handing it in, and unsealing them all."""

from collections.abc import Sequence

from django.http import Http404
from django.utils import timezone

from annotation.common.cleaning import clean_text
from annotation.common.errors import Conflict, Incomplete, Refused
from annotation.common.phrasing import counted
from annotation.consensus.actions.acting import ActionInProgress, acting
from annotation.consensus.actions.sheets import RoundTextSheet
from annotation.consensus.actor import Actor
from annotation.consensus.models import Draft, DraftSegment, PanelRole, RoundText, Stage
from annotation.consensus.reading.sealed_drafts import differences, drafts_of
from annotation.consensus.sheet_keys import draft_sheet_name, position_of, wording_key
from annotation.projects.models import Member
from annotation.projects.save_protocol import Value


def _why_closed(draft: Draft, text: RoundText, member: Member) -> str:
    if draft.handed_in_at:
        return "You have handed this draft in."
    seat = text.round.seats.filter(member=member, part=PanelRole.CREATOR)
    if text.stage != Stage.DRAFTING or not seat.exists():
        return "This draft is no longer needed."
    return member.project.halted


class DraftSheet(RoundTextSheet):
    """The member's own draft, with a field for each segment."""

    def __init__(self, text: RoundText, member: Member, *, locked: bool = False) -> None:
        drafts = text.drafts.select_for_update() if locked else text.drafts.all()
        draft = drafts.filter(author=member).first()
        if draft is None:
            raise Http404
        self.draft: Draft = draft
        stored = dict(draft.segments.values_list("position", "wording"))
        fields: dict[str, Value] = {
            wording_key(position): stored.get(position) or None for position in text.positions
        }
        super().__init__(draft_sheet_name(draft.pk), text, member, fields, _why_closed(draft, text, member))

    def store(self) -> None:
        super().store()
        DraftSegment.objects.bulk_create(
            [
                DraftSegment(
                    draft=self.draft,
                    position=position_of(field),
                    wording=str(self.fields[field] or ""),
                )
                for field in self.changed
            ],
            update_conflicts=True,
            unique_fields=["draft", "position"],
            update_fields=["wording"],
        )


def unseal_if_complete(action: ActionInProgress, text: RoundText) -> None:
    drafts = list(text.drafts.all())
    is_awaited = any(draft.author_id in action.creators and not draft.handed_in_at for draft in drafts)
    handed_in = [draft for draft in drafts if draft.handed_in_at]
    if text.stage == Stage.DRAFTING and not is_awaited and len(handed_in) >= 2:
        text.stage = Stage.DISCUSSION
        text.differences = differences(text, drafts_of(text))
        text.save(update_fields=["stage", "differences"])
        action.log_consequence(Stage.DISCUSSION, text)


def hand_in(text: RoundText, actor: Actor) -> None:
    with acting(text.round, actor, [PanelRole.CREATOR]) as action:
        text.refresh_from_db()
        sheet = DraftSheet(text, action.member, locked=True)
        if sheet.closed:
            raise Conflict(sheet.closed)
        cleaned = {field: clean_text(str(value or "")) for field, value in sheet.fields.items()}
        if missing := [field for field, wording in cleaned.items() if not wording]:
            raise Incomplete(
                f"{counted(len(missing), 'segment is', 'segments are')} not translated yet.", missing
            )
        for field, wording in cleaned.items():
            if wording != sheet.fields[field]:
                sheet.write(field, wording)
        sheet.store()
        sheet.draft.handed_in_at = timezone.now()
        sheet.draft.save(update_fields=["handed_in_at"])
        action.log("handed-in", text)
        unseal_if_complete(action, text)


def ask_for_drafts(action: ActionInProgress, texts: Sequence[RoundText]) -> None:
    """Gives each creator an empty draft of each text of which they have written none."""
    written = set()
    drafts = Draft.objects.filter(text__in=texts)
    for text_id, author_id, origin_author_id in drafts.values_list("text", "author", "origin__authors"):
        written.add((text_id, author_id))
        written.add((text_id, origin_author_id))
    Draft.objects.bulk_create(
        Draft(text=text, author_id=creator)
        for text in texts
        for creator in sorted(action.creators)
        if (text.pk, creator) not in written
    )


def check_enough_drafts(action: ActionInProgress, text: RoundText) -> None:
    expected = [
        draft for draft in text.drafts.all() if draft.handed_in_at or draft.author_id in action.creators
    ]
    if len(expected) < 2:
        raise Refused(f"{text.document.name} would have fewer than two drafts by different people.")
