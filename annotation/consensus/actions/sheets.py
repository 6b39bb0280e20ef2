"""What a draft and a desk share as sheets of the save protocol."""

from collections.abc import Callable

from django.db import transaction

from annotation.common.cleaning import check_text
from annotation.common.errors import Refused
from annotation.consensus.models import Desk, RoundText
from annotation.projects.models import Member
from annotation.projects.save_protocol import ACTIVE, Answer, SaveBatch, Value, apply_batch, clean_seconds


class RoundTextSheet:
    """Its fields hold texts. The seconds worked, in `active`, go to the member's desk."""

    def __init__(
        self, name: str, text: RoundText, member: Member, fields: dict[str, Value], closed: str = ""
    ) -> None:
        self.name = name
        self.text = text
        self.member = member
        self.fields = fields
        self.closed = closed
        self.changed: set[str] = set()
        self.seconds = 0.0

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
    desk, _ = Desk.objects.select_for_update().get_or_create(text=text, member=member)
    return desk


@transaction.atomic
def save_changes(
    sheet_class: Callable[..., RoundTextSheet], text: RoundText, member: Member, batch: SaveBatch
) -> list[Answer]:
    sheet = sheet_class(text, member, locked=True)
    answers = apply_batch(sheet, member, batch)
    sheet.store()
    return answers
