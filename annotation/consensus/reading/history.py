"""A round's history in words."""

from typing import TypedDict

from django.db.models import Q

from annotation.consensus.joins import JOINED, positions_between, segments_in_words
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
    "proposed": "{actor} proposed a text{extent}.",
    "backed": "{actor} backed a proposal.",
    "objected": "{actor} objected to a proposal.",
    "retracted": "{actor} retracted their stance on a proposal.",
    "adopted": "Every creator backed a proposal, and it became the working text{of_version}.",
    "undone": "{actor} undid a decision of theirs.",
    "adoption-undone": "A proposal was no longer the working text, since a backing was undone.",
    "revived": "A proposal that had lapsed was open again.",
    "discussion-resumed": "A segment was no longer agreed, so the discussion went on.",
    "superseded": "A proposal lapsed, since another was adopted.",
    "withdrawn": "A proposal lapsed, since no one backed it.",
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
    is_one = set(entry.proposal.following) == {JOINED}
    return f" for {segments} as one" if is_one else f" for {segments}"


def sentence(entry: HistoryEntry, viewer: Viewer) -> str:
    translation = viewer.translation_name(entry.translation)
    actor = viewer.names[entry.member_id] if entry.member_id else viewer.coordinator_name(entry.coordinator)
    return SENTENCES[entry.action].format(
        actor=actor,
        subject=viewer.names.get(entry.subject_id or 0),
        translation=f" ({translation})" if translation else "",
        version=entry.version,
        of_version=f" of version {entry.version}" if entry.version else "",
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


def _notice(entry: HistoryEntry, viewer: Viewer) -> Notice:
    document = f"{entry.text.document.name}:" if entry.text else ""
    return {
        "at": entry.at.isoformat(),
        "text": f"{document} {sentence(entry, viewer)} {remark(entry)}".strip(),
    }


def notices(viewer: Viewer, text: RoundText | None = None) -> list[Notice]:
    """Newest first, and without the seating that the round opened with.

    With a text, they tell of its being dropped, and only of machine output that stands beside it.
    """
    of_round = Q(text=None, action__in=NOTICES) & ~Q(note=AT_OPENING)
    of_sources = Q(action="source-corrected") & ~Q(text__stage=Stage.PUBLISHED)
    wanted = of_round | of_sources
    if text:
        outputs = [output.translation for output in machine_outputs_of(text)]
        wanted &= ~Q(action="machine-shown") | Q(translation__in=outputs)
        wanted |= Q(text=text, action__in=[*Ending.values, "brought-back"])
    entries = viewer.round.history.filter(wanted).order_by("-id")
    return [_notice(entry, viewer) for entry in entries.select_related("translation", "text__document")]
