"""How far each round text has come, and who has what to do in it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from annotation.common.phrasing import counted
from annotation.consensus.models import (
    Adoption,
    Draft,
    Fate,
    PanelRole,
    RoundText,
    Seat,
    Signature,
    Stage,
    Stance,
    Thread,
)
from annotation.consensus.reading.working_text import (
    ADOPTION_COLUMNS,
    OPEN_STAGES,
    AdoptionRow,
    after_adoptions,
)

# By creator, whether they back the proposal or object to it.
Stances = Mapping[int, bool]
TASKS = {
    "propose": ("segment needs a proposal", "segments need a proposal"),
    "respond": ("segment has a proposal to answer", "segments have proposals to answer"),
    "objection": ("objection to consider", "objections to consider"),
    "thread": ("open thread to answer", "open threads to answer"),
}


def task_in_segment(creator: int, is_agreed: bool, proposals: Collection[Stances]) -> str:
    """What a segment with these open proposals needs from the creator, if anything."""
    if any(creator not in stances for stances in proposals):
        return "respond"
    if any(stances[creator] and not all(stances.values()) for stances in proposals):
        return "objection"
    return "" if is_agreed or any(stances[creator] for stances in proposals) else "propose"


class DraftStatus(NamedTuple):
    author_id: int | None
    is_handed_in: bool


@dataclass
class TextProgress:
    """Members are given by id, and segments by position."""

    text: RoundText
    agreed: set[int] = field(default_factory=set)
    signers: set[int] = field(default_factory=set)
    creators: set[int] = field(default_factory=set)
    # The stances on open proposals, by position and proposal.
    proposals: dict[int, dict[int, dict[int, bool]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(dict))
    )
    # One for each open thread.
    last_speakers: list[int] = field(default_factory=list)
    drafts: list[DraftStatus] = field(default_factory=list)

    @property
    def open_proposals(self) -> int:
        return len({proposal_id for in_segment in self.proposals.values() for proposal_id in in_segment})

    @property
    def creator_count(self) -> int:
        """The panel may have changed since a text was published."""
        is_published = self.text.stage == Stage.PUBLISHED
        return self.text.creators_at_publication if is_published else len(self.creators)

    @property
    def signed(self) -> int:
        return len(self.signers)

    @property
    def handed_in(self) -> int:
        return sum(draft.is_handed_in for draft in self.drafts)

    @property
    def drafts_wanted(self) -> int:
        return sum(draft.is_handed_in or draft.author_id in self.creators for draft in self.drafts)

    def is_to_draft(self, member: int) -> bool:
        is_awaited = DraftStatus(member, is_handed_in=False) in self.drafts
        return self.text.stage == Stage.DRAFTING and member in self.creators and is_awaited

    def backs_a_change(self, member: int) -> bool:
        return any(stances.get(member) for segment in self.proposals.values() for stances in segment.values())

    def tasks(self, member: int) -> list[str]:
        """What the text needs from the member, in words."""
        if self.text.ending:
            return []
        if self.is_to_draft(member):
            return ["Your draft"]
        if self.text.stage not in OPEN_STAGES:
            return []
        due = Counter({"thread": sum(speaker != member for speaker in self.last_speakers)})
        if member in self.creators:
            segments = {position: proposals.values() for position, proposals in self.proposals.items()}
            due.update(
                task_in_segment(member, position in self.agreed, segments.get(position, ()))
                for position in self.text.positions
            )
        tasks = [counted(due[name], *wording) for name, wording in TASKS.items() if due[name]]
        if self.text.version and member in self.creators - self.signers and not self.backs_a_change(member):
            tasks.append(f"Read pass {self.text.pass_number}, then sign or propose a change")
        if not tasks and member in self.last_speakers and self.signers >= self.creators:
            tasks.append("Everyone has signed, and only a thread of yours is open")
        return tasks


def _adoptions_in_discussion(text_ids: QuerySet[RoundText, Any]) -> dict[int, list[AdoptionRow]]:
    """By text, for those that have no version yet."""
    by_text = defaultdict(list)
    adoptions = Adoption.objects.filter(text__in=text_ids, text__version=0).order_by("id")
    for text_id, *columns in adoptions.values_list("text", *ADOPTION_COLUMNS):
        by_text[text_id].append(AdoptionRow._make(columns))
    return by_text


def progress_of(texts: QuerySet[RoundText]) -> list[TextProgress]:
    """The number of queries is constant. A text that appears between them is passed over."""
    progress = {text.pk: TextProgress(text) for text in texts.select_related("document", "round")}
    text_ids = texts.values("pk")

    seats = Seat.objects.filter(part=PanelRole.CREATOR, round__texts__in=text_ids)
    for text_id, member_id in seats.values_list("round__texts", "member"):
        if text_id in progress:
            progress[text_id].creators.add(member_id)

    adoptions = _adoptions_in_discussion(text_ids)
    for text_id, of_text in progress.items():
        is_whole = of_text.text.version > 0
        of_text.agreed.update(of_text.text.positions if is_whole else after_adoptions(adoptions[text_id]))

    signatures = Signature.objects.filter(text__in=text_ids, version=F("text__version"))
    for text_id, member_id in signatures.values_list("text", "member"):
        if text_id in progress:
            progress[text_id].signers.add(member_id)

    stances = Stance.objects.filter(proposal__text__in=text_ids, proposal__fate=Fate.OPEN)
    rows = stances.values_list(
        "proposal__text", "proposal__position", "proposal__following", "proposal", "member", "backs"
    )
    for text_id, first, following, proposal_id, member_id, backs in rows:
        if text_id in progress:
            for position in range(first, first + len(following) + 1):
                progress[text_id].proposals[position][proposal_id][member_id] = backs

    threads = Thread.objects.filter(text__in=text_ids, is_resolved=False)
    for text_id, member_id in threads.values_list("text", "last_speaker"):
        if text_id in progress:
            progress[text_id].last_speakers.append(member_id)

    drafts = Draft.objects.filter(text__in=text_ids, is_passed_on=False)
    for text_id, author_id, handed_in_at in drafts.values_list("text", "author", "handed_in_at"):
        if text_id in progress:
            progress[text_id].drafts.append(DraftStatus(author_id, handed_in_at is not None))

    return list(progress.values())
