"""A member's decisions in a text, and whether anyone has built on them. Only then is it too late to undo."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Q

from annotation.common.phrasing import counted
from annotation.consensus.joins import positions_between, segments_in_words
from annotation.consensus.models import PUBLICATIONS, SIGNINGS, Ending, RoundText

STANCE_ACTIONS = ("proposed", "backed", "objected", "retracted")
SIGNATURE_ACTIONS = (*SIGNINGS, "signature-withdrawn")
# How a step is named, by its first entry. No other step can be undone.
DECISIONS = {
    "proposed": "your proposal for {segments}",
    "backed": "your backing in {segments}",
    "objected": "your objection in {segments}",
    "retracted": "your retraction in {segments}",
    "resolved": "your resolving a thread",
    **dict.fromkeys(SIGNINGS, "your signature"),
    "signature-withdrawn": "the withdrawal of your signature",
}
# A coordinator's actions that rest on all that was decided before them.
TURNING_POINTS = (
    *PUBLICATIONS,
    *Ending.values,
    "reopened",
    "seated-creator",
    "seated-adviser",
    "seated-none",
)


class StepEntry(NamedTuple):
    """Some columns of HistoryEntry, under their names there."""

    id: int
    step: int | None
    undone_step: int | None
    action: str
    member_id: int | None
    position: int | None
    last_position: int | None
    proposal_id: int | None
    thread_id: int | None


@dataclass
class Step:
    """One action with all that followed from it."""

    number: int | None
    entries: list[StepEntry]
    is_built_on: bool = False

    def __post_init__(self) -> None:
        self.actions = {entry.action for entry in self.entries}
        self.member_id = self.entries[0].member_id
        self.thread_ids = {entry.thread_id for entry in self.entries if entry.thread_id}
        # Those of its proposals, also of rivals that lapsed.
        self.positions = {
            position
            for entry in self.entries
            if entry.proposal_id
            for position in positions_between(entry.position, entry.last_position)
        }

    @property
    def description(self) -> str:
        if self.positions and max(self.positions) - min(self.positions) < len(self.positions):
            segments = segments_in_words(positions_between(min(self.positions), max(self.positions)))
        else:
            segments = counted(len(self.positions), "segment")
        return DECISIONS[self.entries[0].action].format(segments=segments)


@dataclass
class _LaterSteps:
    """What has been done after a step, and not undone."""

    actions: set[str] = field(default_factory=set)
    member_ids: set[int | None] = field(default_factory=set)
    positions: set[int] = field(default_factory=set)
    thread_ids: set[int] = field(default_factory=set)

    def add(self, step: Step) -> None:
        self.actions |= step.actions
        self.positions |= step.positions
        self.thread_ids |= step.thread_ids
        if step.positions or step.actions.intersection(SIGNATURE_ACTIONS):
            self.member_ids.add(step.member_id)

    def build_on(self, step: Step) -> bool:
        if self.positions & step.positions or self.thread_ids & step.thread_ids:
            return True
        if step.entries[0].action in SIGNATURE_ACTIONS:
            has_text_changed = bool(self.actions & {"adopted", "source-corrected"})
            return has_text_changed or step.member_id in self.member_ids
        if "adopted" not in step.actions:
            return False
        # A signature rests on every segment, and so does editing as a whole.
        has_begun_editing = "editing" in step.actions and bool(self.positions)
        return has_begun_editing or bool(self.actions & {*SIGNINGS, "editing"})


def _steps_newest_first(text: RoundText, member_id: int) -> Iterator[Step]:
    """Back to the last turning point, without undone steps and their undoings."""
    # Comments are most of a history, and build on nothing but the resolving of their thread.
    resolved = text.history.filter(action="resolved", member=member_id).values("thread")
    may_matter = ~Q(action="commented") | Q(thread__in=resolved)
    entries = text.round.history.filter(Q(text=text) | Q(text=None), may_matter).order_by("-id")
    rows = map(StepEntry._make, entries.values_list(*StepEntry._fields))
    undone = set()
    for number, newest_first in groupby(rows, attrgetter("step")):
        step = Step(number, list(newest_first)[::-1])
        if step.actions.intersection(TURNING_POINTS):
            return
        if undone_step := step.entries[0].undone_step:
            undone.add(undone_step)
        elif number not in undone:
            yield step


def decisions_of(text: RoundText, member_id: int) -> list[Step]:
    """Newest first."""
    later = _LaterSteps()
    decisions = []
    for step in _steps_newest_first(text, member_id):
        if step.number and step.member_id == member_id and step.entries[0].action in DECISIONS:
            step.is_built_on = later.build_on(step)
            decisions.append(step)
        later.add(step)
    return decisions
