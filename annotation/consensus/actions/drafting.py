"""Writing a draft and handing it in, and the notes that wait on a person's desk.

Both are sheets of the save protocol: text/POSITION in a draft, unsent/ANYTHING on a desk, and `active`.
"""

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
from annotation.consensus.sheet_keys import draft_sheet_name, wording_key
from annotation.projects.models import Member
from annotation.projects.save_protocol import Value


class DraftSheet(RoundTextSheet):
    def __init__(self, text: RoundText, member: Member, *, locked: bool = False) -> None:
        drafts = text.drafts.select_for_update() if locked else text.drafts.all()
        draft = drafts.filter(author=member).first()
        if draft is None:
            raise Http404
        self.draft: Draft = draft
        stored = dict(draft.segments.values_list("position", "wording"))
        is_wanted = (
            text.stage == Stage.DRAFTING
            and text.round.seats.filter(member=member, part=PanelRole.CREATOR).exists()
        )
        closed = (
            "You have handed this draft in."
            if draft.handed_in_at
            else ""
            if is_wanted
            else "This draft is no longer needed."
        )
        fields: dict[str, Value] = {
            wording_key(position): stored.get(position) or None for position in text.positions
        }
        super().__init__(draft_sheet_name(draft.pk), text, member, fields, closed or member.project.halted)

    def store(self) -> None:
        super().store()
        DraftSegment.objects.bulk_create(
            [
                DraftSegment(
                    draft=self.draft,
                    position=int(field.removeprefix("text/")),
                    wording=str(self.fields[field] or ""),
                )
                for field in self.changed
            ],
            update_conflicts=True,
            unique_fields=["draft", "position"],
            update_fields=["wording"],
        )


def unseal_if_complete(current: ActionInProgress, text: RoundText) -> None:
    drafts = list(text.drafts.all())
    is_awaited = any(each.author_id in current.creators and not each.handed_in_at for each in drafts)
    if (
        text.stage == Stage.DRAFTING
        and not is_awaited
        and sum(bool(each.handed_in_at) for each in drafts) >= 2
    ):
        text.stage = Stage.DISCUSSION
        text.differences = differences(text, drafts_of(text))
        text.save(update_fields=["stage", "differences"])
        current.note(Stage.DISCUSSION, text)


def hand_in(text: RoundText, actor: Actor) -> None:
    with acting(text.round, actor, [PanelRole.CREATOR]) as current:
        text.refresh_from_db()
        sheet = DraftSheet(text, current.member, locked=True)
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
        current.log("handed-in", text)
        unseal_if_complete(current, text)


def ask_for_drafts(current: ActionInProgress, texts: Sequence[RoundText]) -> None:
    drafts = list(Draft.objects.filter(text__in=texts).values_list("text", "author", "origin__authors"))
    has_one = {(text, member) for text, *members in drafts for member in members}
    Draft.objects.bulk_create(
        Draft(text=text, author_id=member)
        for text in texts
        for member in sorted(current.creators)
        if (text.pk, member) not in has_one
    )


def check_enough_drafts(current: ActionInProgress, text: RoundText) -> None:
    if sum(bool(each.handed_in_at) or each.author_id in current.creators for each in text.drafts.all()) < 2:
        raise Refused(f"{text.document.name} would have fewer than two drafts by different people.")
