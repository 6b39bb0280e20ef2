"""A round's history in words."""

from typing import TypedDict

from django.db.models import Q

from annotation.consensus.models import AT_OPENING, HistoryEntry, Stage
from annotation.consensus.reading.viewers import Viewer

SENTENCES = {
    "opened": "{actor} opened the round.",
    "seated-creator": "{actor} made {subject} a creator.",
    "seated-adviser": "{actor} made {subject} an adviser.",
    "seated-none": "{actor} took {subject} off the panel.",
    "draft-taken": "{actor} took an existing translation{translation} as a draft.",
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
    "discussion": "All drafts were in, and were unsealed.",
    "proposed": "{actor} proposed a text.",
    "backed": "{actor} backed a proposal.",
    "objected": "{actor} objected to a proposal.",
    "retracted": "{actor} retracted their stance on a proposal.",
    "adopted": "Every creator backed a proposal, and it became the working text of version {version}.",
    "superseded": "A proposal lapsed, since another was adopted.",
    "withdrawn": "A proposal lapsed, since no one backed it.",
    "commented": "{actor} commented.",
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
WITH_FINGERPRINT = ("signed-by-link", "signed-by-password", "converged", "published", "published-not-optimal")


class Notice(TypedDict):
    at: str
    text: str


def sentence(entry: HistoryEntry, viewer: Viewer) -> str:
    translation = viewer.translation_name(entry.translation)
    actor = viewer.names[entry.member_id] if entry.member_id else viewer.coordinator_name(entry.coordinator)
    return SENTENCES[entry.action].format(
        actor=actor,
        subject=viewer.names.get(entry.subject_id or 0),
        translation=f" ({translation})" if translation else "",
        version=max(1, entry.version or 0),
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


def notices(viewer: Viewer) -> list[Notice]:
    """Newest first, and without the seating that the round opened with."""
    of_round = Q(text=None, action__in=NOTICES) & ~Q(note=AT_OPENING)
    of_sources = Q(action="source-corrected") & ~Q(text__stage=Stage.PUBLISHED)
    entries = viewer.round.history.filter(of_round | of_sources).order_by("-id")
    return [_notice(entry, viewer) for entry in entries.select_related("translation", "text__document")]
