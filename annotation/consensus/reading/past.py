"""A text as it stood at one point of its history, worked out from that history alone."""

from dataclasses import dataclass, field

from django.db.models import Q
from django.http import Http404

from annotation.consensus.models import (
    PUBLICATIONS,
    SIGNINGS,
    Ending,
    HistoryEntry,
    PanelRole,
    RoundText,
    Stage,
)
from annotation.consensus.reading.working_text import AdoptionRow, after_adoptions, wordings_of

# In place of a publication's number: the text as it is now.
PRESENT = 0


@dataclass
class PastText:
    """Members are given by id."""

    # The history of the text and of its round, up to that point.
    entries: list[HistoryEntry] = field(default_factory=list)
    stage: str = Stage.DRAFTING
    version: int = 0
    pass_number: int = 0
    has_converged: bool = False
    # None unless it is published.
    is_optimal: bool | None = None
    ending: str = ""
    parts: dict[int, str] = field(default_factory=dict)
    _signed_versions: dict[int, int] = field(default_factory=dict)
    _adoptions: list[AdoptionRow] = field(default_factory=list)

    @property
    def signers(self) -> list[int]:
        return sorted(member for member, version in self._signed_versions.items() if version == self.version)

    @property
    def wordings(self) -> dict[int, str]:
        return wordings_of(after_adoptions(self._adoptions))

    def apply(self, entry: HistoryEntry) -> None:
        self.entries.append(entry)
        if entry.version is not None:
            self.version = entry.version
        self._follow_stage(entry)
        self._follow_people(entry)
        if entry.proposal and entry.action in ("adopted", "adoption-undone"):
            proposal = entry.proposal
            is_undoing = entry.action == "adoption-undone"
            self._adoptions.append(
                AdoptionRow(proposal.pk, is_undoing, proposal.position, proposal.wording, proposal.following)
            )

    def _follow_stage(self, entry: HistoryEntry) -> None:
        action = entry.action
        if action in PUBLICATIONS:
            self.stage = Stage.PUBLISHED
            self.is_optimal = action == "published"
        elif action in (Stage.DISCUSSION, "discussion-resumed"):
            self._enter(Stage.DISCUSSION, pass_number=0)
        elif action in (Stage.EDITING, Stage.CONVERGED):
            self._enter(Stage(action), max(1, self.pass_number))
        elif action == "reopened" and self.version:
            self._enter(Stage.EDITING, self.pass_number + 1)
        elif action == "reopened":
            self._enter(Stage.DISCUSSION, pass_number=0)
        elif action == "pass":
            self.pass_number += 1
        elif action in Ending.values:
            self.ending = action
        elif action == "brought-back":
            self.ending = ""

    def _enter(self, stage: Stage, pass_number: int) -> None:
        self.stage = stage
        self.pass_number = pass_number
        self.has_converged = stage == Stage.CONVERGED
        self.is_optimal = None

    def _follow_people(self, entry: HistoryEntry) -> None:
        if entry.member_id and entry.action in SIGNINGS:
            self._signed_versions[entry.member_id] = self.version
        elif entry.member_id and entry.action == "signature-withdrawn":
            self._signed_versions.pop(entry.member_id, None)
        elif entry.subject_id and entry.action.startswith("seated-"):
            self.parts[entry.subject_id] = entry.action.removeprefix("seated-")
            if self.parts[entry.subject_id] != PanelRole.CREATOR:
                self._signed_versions.pop(entry.subject_id, None)


class TextHistory:
    def __init__(self, text: RoundText) -> None:
        relevant = text.round.history.filter(Q(text=text) | Q(text=None))
        self.entries = list(relevant.select_related("translation", "proposal", "thread"))
        # Numbered from 1.
        self.publications = [entry for entry in self.entries if entry.action in PUBLICATIONS]
        turns = (*PUBLICATIONS, *Ending.values, "reopened", "brought-back")
        self._last_turn = next((entry for entry in reversed(self.entries) if entry.action in turns), None)

    @property
    def is_published(self) -> bool:
        return self._last_turn in self.publications

    def chosen(self, publication: int | None) -> int:
        """The publication's number, by default the latest. PRESENT is left only for an unpublished text."""
        if publication is None or (publication == PRESENT and self.is_published):
            return len(self.publications)
        if not PRESENT <= publication <= len(self.publications):
            raise Http404
        return publication

    def as_of(self, publication: int) -> PastText:
        """What the round did after a text was published or dropped is no part of how that text came about."""
        last_entry = None
        if publication != PRESENT:
            last_entry = self.publications[publication - 1]
        elif self._last_turn and self._last_turn.action in Ending.values:
            last_entry = self._last_turn
        past = PastText()
        for entry in self.entries:
            past.apply(entry)
            if entry is last_entry:
                break
        return past
