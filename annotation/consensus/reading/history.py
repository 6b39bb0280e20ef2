"""A round's history in words."""

from collections.abc import Sequence
from typing import TypedDict

from django.db.models import Q

from annotation.consensus.joins import JOINED_WORDING, positions_between, segments_in_words
from annotation.consensus.models import (
    AT_OPENING,
    PUBLICATIONS,
    SIGNINGS,
    Ending,
    HistoryEntry,
    RoundText,
    Stage,
)
from annotation.consensus.reading.sealed_drafts import machine_outputs_of
from annotation.consensus.reading.viewers import Viewer

SENTENCES = {
    "opened": "{actor} opened the round.",
    "seated-creator": "{actor} made {subject} a creator.",
    "seated-adviser": "{actor} made {subject} an adviser.",
    "seated-none": "{actor} took {subject} off the panel.",
    "draft-taken": "{actor} took an existing translation{translation} as a draft.",
    "advisers-may-rate": "{actor} let advisers rate what the round publishes.",
    "advisers-may-not-rate": "{actor} no longer let advisers rate what the round publishes.",
    "document-added": "{actor} added the document to the round.",
    "dropped": "{actor} dropped the document from the round.",
    "abandoned": "{actor} abandoned the round.",
    "brought-back": "{actor} brought the document back into the round.",
    "draft-passed-on": "{subject} was asked to fill the gaps in an existing translation{translation}.",
    "machine-shown": "{actor} showed machine output{translation} for comparison.",
    "errors-shown": "{actor} showed the errors that raters marked in the drafts.",
    "source-corrected": "{actor} corrected the source of segment {position}.",
    "link-issued": "{actor} made a new link for {subject}.",
    "password-set": "{subject} set a password. No link signs in as them now.",
    "account-reset": "{actor} removed the password of {subject}, and got a link that sets a new one.",
    "password-reset": "{actor} removed the password of {subject}. Links sign in as them again.",
    "term-added": "{actor} added a term.",
    "term-removed": "{actor} removed a term.",
    "handed-in": "{actor} handed in a draft.",
    "draft-taken-back": "{actor} took their draft back.",
    "discussion": "All drafts were in, and were unsealed.",
    "proposed": "{actor} made proposal {proposal}{extent}.",
    "backed": "{actor} backed proposal {proposal}.",
    "objected": "{actor} objected to proposal {proposal}.",
    "retracted": "{actor} retracted their stance on proposal {proposal}.",
    "adopted": "Every creator backed proposal {proposal}, and it became the working text{of_version}.",
    "undone": "{actor} undid {decision}.",
    "adoption-undone": "Proposal {proposal} was no longer the working text, since a backing was undone.",
    "revived": "Proposal {proposal}, which had lapsed, was open again.",
    "discussion-resumed": "A segment was no longer agreed, so the discussion went on.",
    "superseded": "Proposal {proposal} lapsed, since another was adopted.",
    "withdrawn": "Proposal {proposal} lapsed, since no one backed it.",
    "commented": "{actor} commented{extent}.",
    "resolved": "{actor} resolved a thread.",
    "editing": "Version {version} was open for editing.",
    "pass": "Pass {note} began.",
    "signed-by-link": "{actor}, signed in by link, had nothing better than version {version}.",
    "signed-by-password": "{actor}, signed in by password, had nothing better than version {version}.",
    "signature-withdrawn": "{actor} withdrew their signature of version {version}.",
    "signature-voided": "The signature of {subject} on version {version} was voided by a change.",
    "converged": "Version {version} converged.",
    "published": "{actor} published version {version} as optimal{translation}.",
    "published-not-optimal": "{actor} published the text as not optimal{translation}.",
    "reopened": "{actor} reopened the text.",
}
# What an "undone" entry has undone, by the action that it was.
UNDONE = {
    "proposed": "proposal {proposal}",
    "backed": "their backing of proposal {proposal}",
    "objected": "their objection to proposal {proposal}",
    "retracted": "the retraction of their stance on proposal {proposal}",
    "resolved": "their resolving a thread",
    **dict.fromkeys(SIGNINGS, "their signature"),
    "signature-withdrawn": "the withdrawal of their signature",
}
# The panel is shown these wherever it works, since they bear on who speaks for whom.
NOTICES = (
    "link-issued",
    "password-set",
    "password-reset",
    "account-reset",
    "seated-creator",
    "seated-adviser",
    "seated-none",
    "machine-shown",
)
WITH_FINGERPRINT = (*SIGNINGS, "converged", *PUBLICATIONS)
# Between the two sides of a term, in the note of its entry.
TERM_ARROW = " → "


class Notice(TypedDict):
    at: str
    text: str


def _extent(entry: HistoryEntry) -> str:
    """Empty for an entry on a single segment, under which it stands."""
    if not entry.last_position:
        return ""
    segments = segments_in_words(positions_between(entry.position, entry.last_position))
    if entry.action != "proposed" or entry.proposal is None:
        return f" on {segments}"
    is_one = set(entry.proposal.following) == {JOINED_WORDING}
    return f" for {segments} as one" if is_one else f" for {segments}"


class Narrator:
    """Words the entries of one text's history, which refer to each other."""

    def __init__(self, viewer: Viewer, entries: Sequence[HistoryEntry]) -> None:
        self.viewer = viewer
        # Rivals often differ in one word, so a quotation would not tell them apart.
        proposed = [entry.proposal_id for entry in entries if entry.action == "proposed"]
        self.proposal_numbers = {proposal_id: number for number, proposal_id in enumerate(proposed, 1)}
        # By step and proposal, the first action that could be undone.
        self.decisions: dict[tuple[int | None, int | None], str] = {}
        for entry in entries:
            if entry.action in UNDONE:
                self.decisions.setdefault((entry.step, entry.proposal_id), entry.action)

    def sentence(self, entry: HistoryEntry) -> str:
        viewer = self.viewer
        translation = viewer.translation_name(entry.translation)
        proposal = self.proposal_numbers.get(entry.proposal_id)
        actor = viewer.coordinator_name(entry.coordinator)
        if entry.member_id:
            actor = viewer.names[entry.member_id]
        decision = ""
        if entry.undone_step:
            decision = UNDONE[self.decisions[entry.undone_step, entry.proposal_id]].format(proposal=proposal)
        return SENTENCES[entry.action].format(
            actor=actor,
            subject=viewer.names.get(entry.subject_id or 0),
            translation=f" ({translation})" if translation else "",
            version=entry.version,
            of_version=f" of version {entry.version}" if entry.version else "",
            proposal=proposal,
            decision=decision,
            extent=_extent(entry),
            position=entry.position,
            note=entry.note,
        )


def remark(entry: HistoryEntry) -> str:
    """What the actor wrote with the action. Some actions keep other things in their note."""
    if entry.action == "draft-taken" and entry.note:
        return "Its author is not recorded; the coordinator confirmed that it is independent."
    if entry.action == "source-corrected":
        return f"It read “{entry.note}”"
    if entry.action in (*WITH_FINGERPRINT, "pass") or entry.note == AT_OPENING:
        return ""
    return entry.note


def _notice(entry: HistoryEntry, narrator: Narrator) -> Notice:
    document = f"{entry.text.document.name}:" if entry.text else ""
    addition = remark(entry)
    if addition and entry.action != "source-corrected":
        addition = f"Reason: “{addition}”"
    return {"at": entry.at.isoformat(), "text": f"{document} {narrator.sentence(entry)} {addition}".strip()}


def notices(viewer: Viewer, text: RoundText | None = None) -> list[Notice]:
    """Newest first, and without the seating that the round opened with.

    With a text, they tell of its being dropped or reopened, and only of machine output that stands beside it.
    """
    of_round = Q(text=None, action__in=NOTICES) & ~Q(note=AT_OPENING)
    of_sources = Q(action="source-corrected") & ~Q(text__stage=Stage.PUBLISHED)
    wanted = of_round | of_sources
    if text:
        outputs = [output.translation for output in machine_outputs_of(text)]
        wanted &= ~Q(action="machine-shown") | Q(translation__in=outputs)
        wanted |= Q(text=text, action__in=[*Ending.values, "brought-back"])
        if text.stage != Stage.PUBLISHED:
            wanted |= Q(text=text, action="reopened")
    wanted_entries = viewer.round.history.filter(wanted).order_by("-id")
    entries = list(wanted_entries.select_related("translation", "text__document"))
    narrator = Narrator(viewer, entries)
    return [_notice(entry, narrator) for entry in entries]
