"""A person's desk: what they have typed about a round text but not yet sent."""

from annotation.consensus.actions.sheets import RoundTextSheet, locked_desk
from annotation.consensus.models import Desk, RoundText
from annotation.consensus.sheet_keys import UNSENT_PREFIX, desk_sheet_name
from annotation.projects.models import Member
from annotation.projects.save_protocol import Value

MOST_UNSENT = 2000


class DeskSheet(RoundTextSheet):
    """It never closes: what someone has typed is theirs to keep, whatever becomes of the text."""

    def __init__(self, text: RoundText, member: Member, *, locked: bool = False) -> None:
        if locked:
            self.desk = locked_desk(text, member)
        else:
            self.desk = text.desks.filter(member=member).first() or Desk()
        super().__init__(desk_sheet_name(self.desk.pk), text, member, dict(self.desk.unsent))

    def read(self, field: str) -> Value:
        is_unsent = field.startswith(UNSENT_PREFIX) and field.isascii() and field.isprintable()
        if is_unsent and len(self.fields) < MOST_UNSENT:
            return self.fields.get(field)
        return super().read(field)

    def store(self) -> None:
        super().store()
        if self.changed:
            Desk.objects.filter(pk=self.desk.pk).update(unsent=self.values())
