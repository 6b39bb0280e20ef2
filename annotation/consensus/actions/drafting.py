"""Writing a draft and handing it in, and the notes that wait on a person's desk.

Both are sheets of the save protocol: text/POSITION in a draft, unsent/ANYTHING on a desk, and `active`.
"""

from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from annotation.common.cleaning import check_text, clean_text
from annotation.common.errors import Conflict, Incomplete, Refused
from annotation.common.phrasing import counted
from annotation.consensus.actions.acting import ActionInProgress, acting
from annotation.consensus.actor import Actor
from annotation.consensus.models import (
    Desk,
    Draft,
    DraftSegment,
    PanelRole,
    RoundText,
    Stage,
    draft_sheet_name,
)
from annotation.consensus.reading.sealed_drafts import differences, drafts_of
from annotation.projects.models import Member
from annotation.projects.save_protocol import ACTIVE, SaveBatch, Value, apply_batch, clean_seconds

MOST_UNSENT = 2000


class _TextSheet:
    def __init__(
        self, name: str, text: RoundText, member: Member, fields: dict[str, Value], closed: str = ""
    ) -> None:
        self.name, self.text, self.member, self.closed = name, text, member, closed
        self.fields, self.changed, self.seconds = fields, set[str](), 0.0

    def read(self, field: str) -> Value:
        if field != ACTIVE and field not in self.fields:
            raise Refused("This work has no such field.")
        return self.fields.get(field)

    def clean(self, field: str, value: Value) -> Value:
        if field == ACTIVE:
            return clean_seconds(value)
        if not isinstance(value, str | None):
            raise Refused("A text is expected.")
        return check_text(value) if value else None

    def write(self, field: str, value: Value) -> None:
        if field == ACTIVE:
            self.seconds += float(value or 0)
        else:
            self.fields[field] = value
            self.changed.add(field)

    def values(self) -> dict[str, Value]:
        return {field: value for field, value in self.fields.items() if value is not None}

    def store(self) -> None:
        if self.seconds:
            desk = locked_desk(self.text, self.member)
            desk.active_seconds += self.seconds
            desk.save(update_fields=["active_seconds"])


def locked_desk(text: RoundText, member: Member) -> Desk:
    return Desk.objects.select_for_update().get_or_create(text=text, member=member)[0]


class DraftSheet(_TextSheet):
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
            f"text/{position}": stored.get(position) or None for position in text.positions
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


class DeskSheet(_TextSheet):
    """It never closes: what someone has typed is theirs to keep, whatever becomes of the text."""

    def __init__(self, text: RoundText, member: Member, *, locked: bool = False) -> None:
        self.desk = (
            locked_desk(text, member) if locked else text.desks.filter(member=member).first() or Desk()
        )
        super().__init__(f"desk/{self.desk.pk}", text, member, dict(self.desk.unsent))

    def read(self, field: str) -> Value:
        if (
            field.startswith("unsent/")
            and field.isascii()
            and field.isprintable()
            and len(self.fields) < MOST_UNSENT
        ):
            return self.fields.get(field)
        return super().read(field)

    def store(self) -> None:
        super().store()
        if self.changed:
            Desk.objects.filter(pk=self.desk.pk).update(unsent=self.values())


@transaction.atomic
def save_changes(
    kind: type[DraftSheet | DeskSheet], text: RoundText, member: Member, batch: SaveBatch
) -> list[dict[str, Any]]:
    sheet = kind(text, member, locked=True)
    answers = apply_batch(sheet, member, batch)
    sheet.store()
    return answers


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
