"""The record of one version of a text: whether the method's three conditions were met, and the evidence."""

from collections import defaultdict
from datetime import datetime
from typing import TypedDict

from django.db.models import prefetch_related_objects

from annotation.common.joins import as_one
from annotation.common.words import words_of
from annotation.consensus.joins import JOINED_WORDING
from annotation.consensus.models import ERRORS_SHOWN, HistoryEntry, PanelRole, RoundText, Stage
from annotation.consensus.reading import history
from annotation.consensus.reading.conditions import Condition, conditions_of
from annotation.consensus.reading.first_condition import MACHINE_KINDS, is_by_machine
from annotation.consensus.reading.past import PastText, TextHistory
from annotation.consensus.reading.provenance import provenance
from annotation.consensus.reading.sealed_drafts import DraftOrOutput, drafts_of, machine_outputs_of
from annotation.consensus.reading.term_matching import Phrase
from annotation.consensus.reading.viewers import Viewer
from annotation.consensus.reading.working_text import fingerprint_of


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
    joined: bool


class RecordPart(TypedDict):
    text: str
    origins: list[str]


class RecordSegment(TypedDict):
    position: int
    source: str
    drafts: list[RecordDraft]
    # Whether the final text has it with the segment before.
    joined: bool
    # The final wording, cut up by where it came from.
    parts: list[RecordPart]
    history: list[HistoryLine]


class Publication(TypedDict):
    number: int
    version: int
    optimal: bool
    at: datetime


class Record(TypedDict):
    round: str
    document: str
    # Which of the publications this is the record of, or 0 for a text that is not published as it stands.
    publication: int
    publications: list[Publication]
    # Whether the text has been reopened since its last publication.
    is_reopened: bool
    stage: str
    ending: str
    optimal: bool | None
    version: int
    fingerprint: str
    conditions: list[Condition]
    machine_outputs: list[str]
    # The drafts that have turned out to be a machine's, and the outputs that have turned out not to be.
    machine_drafts: list[str]
    human_outputs: list[str]
    # Whether the panel was shown what raters marked in the drafts.
    marked_errors_shown: bool
    panel: list[RecordSeat]
    # What concerns no single segment.
    history: list[HistoryLine]
    segments: list[RecordSegment]


def _history_line(narrator: history.Narrator, entry: HistoryEntry) -> HistoryLine:
    return {
        "at": entry.at,
        "action": entry.action,
        "sentence": narrator.sentence(entry),
        "remark": history.remark(entry),
        "quote": entry.thread.quote if entry.thread else "",
        "wording": as_one(entry.proposal.run.wordings) if entry.proposal else "",
        "fingerprint": entry.note if entry.action in history.WITH_FINGERPRINT else "",
    }


def _people(past: PastText) -> set[int]:
    """The ids of those who sat on the panel while the document was in the round."""
    seated: set[int] = set()
    people: set[int] = set()
    for entry in past.entries:
        if entry.action == "document-added":
            people = set(seated)
        elif entry.subject_id and entry.action == f"seated-{PanelRole.NONE}":
            seated.discard(entry.subject_id)
        elif entry.subject_id and entry.action.startswith("seated-"):
            seated.add(entry.subject_id)
            people.add(entry.subject_id)
    return people


def _own_entries(past: PastText, sources: dict[int, str], shown: list[DraftOrOutput]) -> list[HistoryEntry]:
    """Without what the round did about other documents' drafts, outputs, terms and people."""
    translation_ids = {
        draft.translation.pk
        for draft in shown
        if draft.translation and not (draft.draft and draft.draft.began_empty)
    }
    people = _people(past)
    source_words = words_of(as_one(sources.values()).casefold())

    def concerns_it(entry: HistoryEntry) -> bool:
        if entry.text_id:
            return True
        if entry.translation_id:
            return entry.translation_id in translation_ids
        if entry.action in ("term-added", "term-removed"):
            return Phrase(entry.note.partition(history.TERM_ARROW)[0]).is_in(source_words)
        return entry.subject_id is None or entry.subject_id in people

    return list(filter(concerns_it, past.entries))


def _panel(viewer: Viewer, past: PastText) -> list[RecordSeat]:
    people = _people(past)
    return [
        {
            "name": viewer.names[seat.member_id],
            "part": past.parts[seat.member_id],
            "expertise": seat.member.expertise,
        }
        for seat in viewer.seats
        if seat.member_id in people
    ]


def _sources(text: RoundText, later_entries: list[HistoryEntry]) -> dict[int, str]:
    """By position, as they read before the later entries."""
    segments = text.document.segments.filter(position__lte=text.length).order_by("position")
    sources = dict(segments.values_list("position", "source"))
    for entry in reversed(later_entries):
        if entry.position and entry.action == "source-corrected":
            sources[entry.position] = entry.note
    return sources


def _outputs(text: RoundText, past: PastText) -> list[DraftOrOutput]:
    shown_ids = {entry.translation_id for entry in past.entries if entry.action == "machine-shown"}
    outputs = machine_outputs_of(text)
    return [output for output in outputs if output.translation and output.translation.pk in shown_ids]


def _record_draft(shown: DraftOrOutput, position: int) -> RecordDraft:
    wording = shown.wordings.get(position)
    return {
        "label": shown.label,
        "wording": wording or "",
        "joined": bool(shown.draft) and wording == JOINED_WORDING,
    }


def _segments(
    wordings: dict[int, str],
    sources: dict[int, str],
    shown: list[DraftOrOutput],
    lines: dict[int | None, list[HistoryLine]],
) -> list[RecordSegment]:
    parts = provenance(wordings, shown)
    return [
        {
            "position": position,
            "source": source,
            "drafts": [_record_draft(draft, position) for draft in shown],
            "joined": wordings.get(position) == JOINED_WORDING,
            "parts": [{"text": part.text, "origins": part.origins} for part in parts.get(position, [])],
            "history": lines[position],
        }
        for position, source in sources.items()
    ]


def _publications(text_history: TextHistory) -> list[Publication]:
    return [
        {
            "number": number,
            "version": entry.version or 0,
            "optimal": entry.action == "published",
            "at": entry.at,
        }
        for number, entry in enumerate(text_history.publications, 1)
    ]


def record_of(viewer: Viewer, text: RoundText, publication: int | None = None) -> Record:
    """Of the publication with that number, by default the latest, or with 0 of the text as it is now."""
    text_history = TextHistory(text)
    publication = text_history.chosen(publication)
    past = text_history.as_of(publication)
    wordings = past.wordings
    sources = _sources(text, text_history.entries[len(past.entries) :])
    is_sealed = past.stage == Stage.DRAFTING
    drafts = [] if is_sealed else drafts_of(text)
    outputs = [] if is_sealed else _outputs(text, past)
    stored_drafts = [shown.draft for shown in drafts if shown.draft]
    prefetch_related_objects(stored_drafts, "origin__authors")
    lines: dict[int | None, list[HistoryLine]] = defaultdict(list)
    narrator = history.Narrator(viewer, past.entries)
    for entry in _own_entries(past, sources, [*drafts, *outputs]):
        lines[entry.position].append(_history_line(narrator, entry))
    return {
        "round": viewer.round.name,
        "document": text.document.name,
        "publication": publication,
        "publications": _publications(text_history),
        "is_reopened": bool(text_history.publications) and not text_history.is_published,
        "stage": past.stage,
        "ending": past.ending,
        "optimal": past.is_optimal,
        "version": past.version,
        "fingerprint": fingerprint_of(wordings, text.positions),
        "conditions": conditions_of(viewer, text, past, stored_drafts),
        "machine_outputs": [output.label for output in outputs],
        "machine_drafts": [shown.label for shown in drafts if shown.draft and is_by_machine(shown.draft)],
        "human_outputs": [
            output.label
            for output in outputs
            if output.translation and output.translation.kind not in MACHINE_KINDS
        ],
        "marked_errors_shown": any(entry.action == ERRORS_SHOWN for entry in past.entries),
        "panel": _panel(viewer, past),
        "history": lines[None],
        "segments": _segments(wordings, sources, [*drafts, *outputs], lines),
    }
