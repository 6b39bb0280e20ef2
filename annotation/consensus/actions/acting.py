"""One action on one text: who takes it, under the lock, and what it writes into the history."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypedDict

from django.db import transaction

from annotation.common.cleaning import clean_text
from annotation.common.errors import Conflict, Forbidden, Refused
from annotation.consensus.actor import Actor
from annotation.consensus.models import HistoryEntry, PanelRole, Proposal, Round, RoundText, Stage
from annotation.consensus.reading.working_text import OPEN_STAGES
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_project, lock_unless_closed
from annotation.projects.models import Member, ProjectState

# How the project's audit log words a coordinator's action. The round's own history has the details.
AUDIT_LOG_PHRASES = {
    "opened": "Opened",
    **dict.fromkeys(["seated-creator", "seated-adviser", "seated-none"], "Changed the panel of"),
    **dict.fromkeys(
        ["advisers-may-rate", "advisers-may-not-rate"], "Changed whether advisers may rate the text of"
    ),
    **dict.fromkeys(["document-added", "brought-back"], "Added documents to"),
    "dropped": "Dropped documents from",
    "abandoned": "Abandoned",
    "machine-shown": "Showed machine output in",
    "errors-shown": "Showed the errors that raters marked in",
    "published": "Published a text of",
    "published-not-optimal": "Published, as not optimal, a text of",
    "reopened": "Reopened a text of",
}
NOT_IN_THIS_STAGE: dict[str, str] = {
    Stage.DRAFTING: "The drafts are sealed until all are handed in.",
    Stage.PUBLISHED: "The text has been published. A coordinator can reopen it.",
}


class Repeated(Conflict):
    """A request with the key of one that has succeeded, as after a double click."""

    particulars = {"repeated": True}


def required(text: str, what: str) -> str:
    """The cleaned text. `what` names it in the refusal if it is blank."""
    cleaned = clean_text(text)
    if not cleaned:
        raise Refused(f"Give {what}.")
    return cleaned


@dataclass
class ActionInProgress:
    """Gathers the entries that `acting` adds to the history when the action has succeeded."""

    round: Round
    actor: Actor
    # By id.
    creators: set[int]
    entries: list[HistoryEntry] = field(default_factory=list)

    @property
    def member(self) -> Member:
        if self.actor.member is None:
            raise Forbidden("Only the panel can do that. A coordinator cannot act for anyone.")
        return self.actor.member

    def log(self, action: str, text: RoundText | None = None, **details: Any) -> None:
        """Notes what the actor did."""
        self.log_consequence(
            action, text, member=self.actor.member, coordinator=self.actor.coordinator, **details
        )

    def log_consequence(self, action: str, text: RoundText | None = None, **details: Any) -> None:
        """Notes what followed by the rules, and so is no one's doing."""
        details = {"version": text.version if text else None, "key": self.actor.key, **details}
        self.entries.append(HistoryEntry(round=self.round, text=text, action=action, **details))


class ProposalDetails(TypedDict):
    position: int
    last_position: int | None
    proposal: Proposal


def on_proposal(proposal: Proposal) -> ProposalDetails:
    """The details of an entry that concerns the proposal."""
    last_position = proposal.run.positions[-1] if proposal.following else None
    return {"position": proposal.position, "last_position": last_position, "proposal": proposal}


def _check_may_act(action: ActionInProgress, seats: Mapping[int, str], parts: Collection[PanelRole]) -> None:
    if seats.get(action.member.pk) not in parts:
        if len(parts) == 1:
            raise Forbidden("Only the round's creators can do that.")
        raise Forbidden("You are not on the panel.")
    project = action.round.project
    project.refresh_from_db(fields=["state"])
    if project.state != ProjectState.OPEN:
        raise Conflict(project.halted)


def _write_history(action: ActionInProgress) -> None:
    steps = action.round.history.exclude(step=None).values_list("step", flat=True)
    step = (steps.last() or 0) + 1
    for entry in action.entries:
        entry.step = step
    HistoryEntry.objects.bulk_create(action.entries, 2000)
    by_coordinator = [entry for entry in action.entries if entry.coordinator]
    if by_coordinator and by_coordinator[0].action in AUDIT_LOG_PHRASES:
        phrase = AUDIT_LOG_PHRASES[by_coordinator[0].action]
        log_event(action.round.project, action.actor.coordinator, f"{phrase} the round {action.round.name}.")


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
        creators = {member_id for member_id, part in seats.items() if part == PanelRole.CREATOR}
        action = ActionInProgress(round, actor, creators)
        if parts:
            _check_may_act(action, seats, parts)
        else:
            lock_unless_closed(round.project)
        yield action
        _write_history(action)


def check_in_round(text: RoundText) -> None:
    """Reloads the text, since it may have moved on before the lock was had."""
    text.refresh_from_db()
    if text.ending:
        raise Conflict(text.why_ended)


def check_open(text: RoundText) -> None:
    check_in_round(text)
    if text.stage not in OPEN_STAGES:
        raise Conflict(NOT_IN_THIS_STAGE[text.stage])


def check_position(text: RoundText, position: int) -> None:
    if position not in text.positions:
        raise Refused(f"The document has segments 1 to {text.length}.")
