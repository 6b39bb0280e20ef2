"""The record of one text: whether the method's three conditions were met, and the evidence."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import TypedDict

from django.db.models import Q

from annotation.common.phrasing import counted, listed
from annotation.consensus.models import ERRORS_SHOWN, HistoryEntry, RoundText, Stage
from annotation.consensus.reading import history
from annotation.consensus.reading.provenance import provenance
from annotation.consensus.reading.sealed_drafts import DraftOrOutput, drafts_of, machine_outputs_of
from annotation.consensus.reading.viewers import Viewer
from annotation.consensus.reading.working_text import fingerprint, signers, working_text


class Condition(TypedDict):
    condition: str
    is_met: bool
    evidence: str


class HistoryLine(TypedDict):
    at: datetime
    action: str
    sentence: str
    remark: str
    quote: str
    wording: str
    fingerprint: str


class RecordSeat(TypedDict):
    name: str
    part: str
    expertise: str


class RecordDraft(TypedDict):
    label: str
    wording: str


class RecordPart(TypedDict):
    text: str
    origins: list[str]


class RecordSegment(TypedDict):
    position: int
    source: str
    drafts: list[RecordDraft]
    # The final wording, cut up by where it came from.
    parts: list[RecordPart]
    history: list[HistoryLine]


class Record(TypedDict):
    document: str
    stage: str
    optimal: bool | None
    version: int
    fingerprint: str
    conditions: list[Condition]
    machine_outputs: list[str]
    # Whether the panel was shown what raters marked in the drafts.
    marked_errors_shown: bool
    panel: list[RecordSeat]
    # What concerns no single segment.
    history: list[HistoryLine]
    segments: list[RecordSegment]


def _drafts_condition(viewer: Viewer, drafts: list[DraftOrOutput]) -> Condition:
    evidence = "The drafts are not all in."
    if drafts:
        author_ids = [shown.draft.author_id for shown in drafts if shown.draft]
        writers = [viewer.names.get(author_id or 0, "someone outside the panel") for author_id in author_ids]
        existing = sum(1 for draft in drafts if draft.translation)
        how = f"{existing} existed before the round" if existing else "each was sealed until all were in"
        evidence = f"{counted(len(drafts), 'draft')}, by {listed(writers, 30)}; {how}."
    return {
        "condition": "Two or more translations by different translators at the start",
        "is_met": len(drafts) >= 2,
        "evidence": evidence,
    }


def _discussion_condition(text: RoundText, entries: list[HistoryEntry]) -> Condition:
    agreed = len(working_text(text))
    actions = Counter(entry.action for entry in entries)
    discussion = [
        counted(actions["proposed"], "proposal"),
        counted(actions["objected"], "objection"),
        counted(actions["commented"], "comment"),
    ]
    return {
        "condition": "Discussion among experts that ends in consensus",
        "is_met": agreed == text.length,
        "evidence": f"{agreed} of {counted(text.length, 'segment')} adopted with the backing of every "
        f"creator at the time, after {listed(discussion)}.",
    }


def _editing_condition(viewer: Viewer, text: RoundText) -> Condition:
    evidence = "Editing has not begun."
    if text.version:
        names = [viewer.names[member_id] for member_id in sorted(signers(text))]
        signed_by = listed(names, 30) or "no one"
        evidence = f"Version {text.version}, in pass {text.pass_number}, is signed by {signed_by}."
    return {
        "condition": "Editing until no creator has anything better",
        "is_met": text.stage == Stage.CONVERGED or bool(text.is_optimal),
        "evidence": evidence,
    }


def _entries(viewer: Viewer, text: RoundText) -> list[HistoryEntry]:
    """The history of the text and of the round as a whole."""
    relevant = viewer.round.history.filter(Q(text=text) | Q(text=None))
    entries = list(relevant.select_related("translation", "proposal", "thread"))
    if text.stage == Stage.PUBLISHED:
        # What the round did later is no part of how this text came about.
        while entries[-1].text_id is None or entries[-1].action == "source-corrected":
            entries.pop()
    return entries


def _history_line(viewer: Viewer, entry: HistoryEntry) -> HistoryLine:
    return {
        "at": entry.at,
        "action": entry.action,
        "sentence": history.sentence(entry, viewer),
        "remark": history.remark(entry),
        "quote": entry.thread.quote if entry.thread else "",
        "wording": entry.proposal.wording if entry.proposal else "",
        "fingerprint": entry.note if entry.action in history.WITH_FINGERPRINT else "",
    }


def _panel(viewer: Viewer, entries: list[HistoryEntry]) -> list[RecordSeat]:
    """The panel as it stood at the last of the entries."""
    parts = {
        entry.subject_id: entry.action.removeprefix("seated-")
        for entry in entries
        if entry.action.startswith("seated-")
    }
    return [
        {
            "name": viewer.names[seat.member_id],
            "part": parts[seat.member_id],
            "expertise": seat.member.expertise,
        }
        for seat in viewer.seats
        if seat.member_id in parts
    ]


def _sources(text: RoundText, last_entry: HistoryEntry) -> dict[int, str]:
    """By position, as they read when the record ends."""
    segments = text.document.segments.filter(position__lte=text.length).order_by("position")
    sources = dict(segments.values_list("position", "source"))
    if text.stage == Stage.PUBLISHED:
        for entry in text.history.filter(action="source-corrected", pk__gt=last_entry.pk).order_by("-id"):
            sources[entry.position or 0] = entry.note
    return sources


def _segments(
    text: RoundText,
    sources: dict[int, str],
    drafts: list[DraftOrOutput],
    lines: dict[int | None, list[HistoryLine]],
) -> list[RecordSegment]:
    parts = provenance(text)
    return [
        {
            "position": position,
            "source": source,
            "drafts": [
                {"label": draft.label, "wording": draft.wordings.get(position, "")} for draft in drafts
            ],
            "parts": [{"text": part.text, "origins": part.origins} for part in parts.get(position, [])],
            "history": lines[position],
        }
        for position, source in sources.items()
    ]


def record_of(viewer: Viewer, text: RoundText) -> Record:
    entries = _entries(viewer, text)
    lines: dict[int | None, list[HistoryLine]] = defaultdict(list)
    for entry in entries:
        lines[entry.position].append(_history_line(viewer, entry))
    drafts = drafts_of(text)
    # Machine output that was shown after the text was published had no part in it.
    outputs_shown = sum(entry.action == "machine-shown" for entry in entries)
    outputs = machine_outputs_of(text)[:outputs_shown]
    return {
        "document": text.document.name,
        "stage": text.stage,
        "optimal": text.is_optimal,
        "version": text.version,
        "fingerprint": fingerprint(text),
        "conditions": [
            _drafts_condition(viewer, drafts),
            _discussion_condition(text, entries),
            _editing_condition(viewer, text),
        ],
        "machine_outputs": [output.label for output in outputs],
        "marked_errors_shown": any(entry.action == ERRORS_SHOWN for entry in entries),
        "panel": _panel(viewer, entries),
        "history": lines[None],
        "segments": _segments(text, _sources(text, entries[-1]), [*drafts, *outputs], lines),
    }
