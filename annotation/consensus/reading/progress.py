"""How far each round text has come, and who has what to do in it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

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
from annotation.consensus.reading.working_text import OPEN_STAGES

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


@dataclass
class TextProgress:
    text: RoundText
    agreed: set[int] = field(default_factory=set)
    signers: set[int] = field(default_factory=set)
    creators: set[int] = field(default_factory=set)
    proposals: dict[int, dict[int, dict[int, bool]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(dict))
    )
    last_speakers: list[int] = field(default_factory=list)
    # Whether each draft is handed in, by its author.
    drafts: list[tuple[int | None, bool]] = field(default_factory=list)

    @property
    def open_proposals(self) -> int:
        return sum(map(len, self.proposals.values()))

    @property
    def signed(self) -> int:
        return len(self.signers)

    @property
    def handed_in(self) -> int:
        return sum(is_in for _, is_in in self.drafts)

    @property
    def drafts_wanted(self) -> int:
        return sum(is_in or author in self.creators for author, is_in in self.drafts)

    def is_to_draft(self, member: int) -> bool:
        return (
            self.text.stage == Stage.DRAFTING and member in self.creators and (member, False) in self.drafts
        )

    def tasks(self, member: int) -> list[str]:
        if self.is_to_draft(member):
            return ["Your draft"]
        if self.text.stage not in OPEN_STAGES:
            return []
        due = Counter({"thread": sum(speaker != member for speaker in self.last_speakers)})
        if member in self.creators:
            segments = {at: list(each.values()) for at, each in self.proposals.items()}
            due.update(
                task_in_segment(member, at in self.agreed, segments.get(at, [])) for at in self.text.positions
            )
        tasks = [counted(due[name], *wording) for name, wording in TASKS.items() if due[name]]
        backs_a_change = any(
            each.get(member) for proposals in self.proposals.values() for each in proposals.values()
        )
        if self.text.version and member in self.creators - self.signers and not backs_a_change:
            tasks.append(f"Read pass {self.text.pass_number}, then sign or propose a change")
        if not tasks and member in self.last_speakers and self.signers >= self.creators:
            tasks.append("Everyone has signed, and only a thread of yours is open")
        return tasks


def progress_of(texts: QuerySet[RoundText]) -> list[TextProgress]:
    found = {text.pk: TextProgress(text) for text in texts.select_related("document", "round")}
    keys = texts.values("pk")

    def known(rows: Iterable[tuple[int, ...]]) -> Iterable[tuple[TextProgress, tuple[int, ...]]]:
        return ((found[row[0]], row[1:]) for row in rows if row[0] in found)

    creators = Seat.objects.filter(part=PanelRole.CREATOR, round__texts__in=keys)
    for each, (member,) in known(creators.values_list("round__texts", "member")):
        each.creators.add(member)
    for each, (position,) in known(
        Adoption.objects.filter(text__in=keys).values_list("text", "proposal__position")
    ):
        each.agreed.add(position)
    for each, (member,) in known(
        Signature.objects.filter(text__in=keys, version=F("text__version")).values_list("text", "member")
    ):
        each.signers.add(member)
    stances = Stance.objects.filter(proposal__text__in=keys, proposal__fate=Fate.OPEN)
    for each, (position, proposal, member, backs) in known(
        stances.values_list("proposal__text", "proposal__position", "proposal", "member", "backs")
    ):
        each.proposals[position][proposal][member] = bool(backs)
    for each, (speaker,) in known(
        Thread.objects.filter(text__in=keys, is_resolved=False).values_list("text", "last_speaker")
    ):
        each.last_speakers.append(speaker)
    for text, author, handed_in_at in Draft.objects.filter(text__in=keys).values_list(
        "text", "author", "handed_in_at"
    ):
        if text in found:
            found[text].drafts.append((author, handed_in_at is not None))
    return list(found.values())
