"""One action on one text: who takes it, under the lock, and what it writes into the history."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from annotation.common.cleaning import clean_text
from annotation.common.errors import Conflict, Forbidden, Refused
from annotation.consensus.actor import Actor
from annotation.consensus.models import HistoryEntry, PanelRole, Round, RoundText, Stage
from annotation.consensus.reading.working_text import OPEN_STAGES
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.models import Member, ProjectState

# For the project's record. The round's own history has the details.
DEEDS = {
    "opened": "Opened",
    **dict.fromkeys(["seated-creator", "seated-adviser", "seated-none"], "Changed the panel of"),
    "machine-shown": "Showed machine output in",
    "published": "Published a text of",
    "published-not-optimal": "Published, as not optimal, a text of",
    "reopened": "Reopened a text of",
}
NOT_IN_THIS_STAGE: dict[str, str] = {
    Stage.DRAFTING: "The drafts are sealed until all are handed in.",
    Stage.PUBLISHED: "The text has been published. A coordinator can reopen it.",
}


class Repeated(Conflict):
    particulars = {"repeated": True}


def required(typed: str, what: str) -> str:
    if not (cleaned := clean_text(typed)):
        raise Refused(f"Give {what}.")
    return cleaned


@dataclass
class ActionInProgress:
    round: Round
    actor: Actor
    creators: set[int]
    entries: list[HistoryEntry] = field(default_factory=list)

    @property
    def member(self) -> Member:
        if self.actor.member is None:
            raise Forbidden("Only the panel can do that. A coordinator cannot act for anyone.")
        return self.actor.member

    def log(self, action: str, text: RoundText | None = None, **details: Any) -> None:
        """What the actor did."""
        self.note(action, text, member=self.actor.member, coordinator=self.actor.coordinator, **details)

    def note(self, action: str, text: RoundText | None = None, **details: Any) -> None:
        """What followed from it."""
        details = {"version": text.version if text else None, "key": self.actor.key, **details}
        self.entries.append(HistoryEntry(round=self.round, text=text, action=action, **details))


@contextmanager
def acting(round: Round, actor: Actor, parts: Collection[PanelRole] = ()) -> Iterator[ActionInProgress]:
    """With `parts`, the actor must have one of them on the panel.

    Without, the caller has checked their role.
    """
    with transaction.atomic():
        # One lock for all of a round makes its history a true order of events.
        lock_project(round.project)
        if actor.key and round.history.exclude(key="").filter(key=actor.key, member=actor.member).exists():
            raise Repeated("That has been done already.")
        seats = dict(round.seats.values_list("member", "part"))
        current = ActionInProgress(
            round, actor, {member for member, part in seats.items() if part == PanelRole.CREATOR}
        )
        if parts:
            if seats.get(current.member.pk) not in parts:
                raise Forbidden(
                    "Only the round's creators can do that."
                    if len(parts) == 1
                    else "You are not on the panel."
                )
            round.project.refresh_from_db(fields=["state"])
            if round.project.state != ProjectState.OPEN:
                raise Conflict(round.project.halted)
        yield current
        HistoryEntry.objects.bulk_create(current.entries, 2000)
        if deed := next((DEEDS.get(each.action) for each in current.entries if each.coordinator), None):
            log_event(round.project, actor.coordinator, f"{deed} the round {round.name}.")


def check_open(text: RoundText) -> None:
    """Reloads the text, since it may have moved on before the lock was had."""
    text.refresh_from_db()
    if text.stage not in OPEN_STAGES:
        raise Conflict(NOT_IN_THIS_STAGE[text.stage])


def check_position(text: RoundText, position: int) -> None:
    if position not in text.positions:
        raise Refused(f"The document has segments 1 to {text.length}.")
