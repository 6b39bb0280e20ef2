"""Writing a draft, handing it in, and taking it back."""

from django.http import Http404
from django.utils import timezone

from annotation.common.cleaning import clean_text
from annotation.common.errors import Conflict, Incomplete, Refused
from annotation.common.phrasing import counted
from annotation.consensus.actions.acting import acting, check_in_round
from annotation.consensus.actions.owed_drafts import settle_drafts
from annotation.consensus.actions.sheets import RoundTextSheet
from annotation.consensus.actor import Actor
from annotation.consensus.models import Draft, DraftSegment, PanelRole, RoundText, Stage
from annotation.consensus.sheet_keys import (
    IS_JOINED,
    JOIN_PREFIX,
    draft_sheet_name,
    join_key,
    position_of,
    wording_key,
)
from annotation.projects.models import Member
from annotation.projects.save_protocol import Value


def _why_closed(draft: Draft, text: RoundText, member: Member) -> str:
    if draft.handed_in_at:
        return "You have handed this draft in."
    seat = text.round.seats.filter(member=member, part=PanelRole.CREATOR)
    if text.stage != Stage.DRAFTING or draft.is_passed_on or not seat.exists():
        return "This draft is no longer needed."
    return member.project.halted or text.why_ended


class DraftSheet(RoundTextSheet):
    """The member's own draft. Each segment has a wording and, but for the first, a join to the one before."""

    def __init__(self, text: RoundText, member: Member, *, locked: bool = False) -> None:
        drafts = text.drafts.select_for_update() if locked else text.drafts.all()
        draft = drafts.filter(author=member).first()
        if draft is None:
            raise Http404
        self.draft: Draft = draft
        fields: dict[str, Value] = dict.fromkeys(map(wording_key, text.positions))
        fields.update(dict.fromkeys(map(join_key, text.positions[1:])))
        for position, wording, is_joined in draft.segments.values_list("position", "wording", "is_joined"):
            fields[wording_key(position)] = wording or None
            if is_joined:
                fields[join_key(position)] = IS_JOINED
        super().__init__(draft_sheet_name(draft.pk), text, member, fields, _why_closed(draft, text, member))

    def clean(self, field: str, value: Value) -> Value:
        if field.startswith(JOIN_PREFIX) and value not in (IS_JOINED, None):
            raise Refused(f"A join is “{IS_JOINED}” or null.")
        return super().clean(field, value)

    def store(self) -> None:
        super().store()
        DraftSegment.objects.bulk_create(
            [
                DraftSegment(
                    draft=self.draft,
                    position=position,
                    wording=str(self.fields[wording_key(position)] or ""),
                    is_joined=bool(self.fields.get(join_key(position))),
                )
                for position in set(map(position_of, self.changed))
            ],
            update_conflicts=True,
            unique_fields=["draft", "position"],
            update_fields=["wording", "is_joined"],
        )

    def finish(self) -> None:
        """Trims the wordings, and refuses gaps. A segment that has words of its own is not joined."""
        missing = []
        for position in self.text.positions:
            field = wording_key(position)
            wording = clean_text(str(self.fields[field] or "")) or None
            is_joined = self.fields.get(join_key(position))
            if wording != self.fields[field]:
                self.write(field, wording)
            if wording and is_joined:
                self.write(join_key(position), None)
            if not wording and not is_joined:
                missing.append(field)
        if missing:
            raise Incomplete(
                f"{counted(len(missing), 'segment is', 'segments are')} not translated yet.", missing
            )
        self.store()


def hand_in(text: RoundText, actor: Actor) -> None:
    with acting(text.round, actor, [PanelRole.CREATOR]) as action:
        check_in_round(text)
        sheet = DraftSheet(text, action.member, locked=True)
        if sheet.closed:
            raise Conflict(sheet.closed)
        sheet.finish()
        sheet.draft.handed_in_at = timezone.now()
        sheet.draft.save(update_fields=["handed_in_at"])
        action.log("handed-in", text)
        settle_drafts(action, [text])


def take_back(text: RoundText, actor: Actor) -> None:
    with acting(text.round, actor, [PanelRole.CREATOR]) as action:
        check_in_round(text)
        if text.stage != Stage.DRAFTING:
            raise Conflict("The drafts have been unsealed, so yours stays. Propose your change instead.")
        handed_in = text.drafts.filter(author=action.member).exclude(handed_in_at=None)
        if not handed_in.update(handed_in_at=None):
            raise Conflict("You have not handed in a draft of this text.")
        action.log("draft-taken-back", text)
