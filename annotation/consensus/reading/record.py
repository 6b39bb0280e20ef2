"""The record of one text: whether the method's three conditions were met, and the evidence."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import Q

from annotation.common.phrasing import counted, listed
from annotation.consensus.models import HistoryEntry, RoundText, Stage
from annotation.consensus.reading import history
from annotation.consensus.reading.provenance import provenance
from annotation.consensus.reading.sealed_drafts import drafts_of, machine_outputs_of
from annotation.consensus.reading.viewers import Viewer
from annotation.consensus.reading.working_text import fingerprint, signers, working_text


def _conditions(viewer: Viewer, text: RoundText, entries: list[HistoryEntry]) -> list[dict[str, Any]]:
    drafts, agreed, counts = (
        drafts_of(text),
        len(working_text(text)),
        Counter(entry.action for entry in entries),
    )
    writers = [
        viewer.names.get(each.draft.author_id or 0, "someone outside the panel")
        for each in drafts
        if each.draft
    ]
    existing = sum(1 for each in drafts if each.translation)
    how = f"{existing} existed before the round" if existing else "each was sealed until all were in"
    talk = [
        (counts["proposed"], "proposal"),
        (counts["objected"], "objection"),
        (counts["commented"], "comment"),
    ]
    signed = listed((viewer.names[member] for member in sorted(signers(text))), 30)
    return [
        {
            "condition": "Two or more translations by different translators at the start",
            "is_met": len(drafts) >= 2,
            "evidence": f"{counted(len(drafts), 'draft')}, by {listed(writers, 30)}; {how}."
            if drafts
            else "The drafts are not all in.",
        },
        {
            "condition": "Discussion among experts that ends in consensus",
            "is_met": agreed == text.length,
            "evidence": f"{agreed} of {counted(text.length, 'segment')} adopted with the backing of every "
            "creator at the time, "
            f"after {listed(counted(*each) for each in talk)}.",
        },
        {
            "condition": "Editing until no creator has anything better",
            "is_met": text.stage == Stage.CONVERGED or bool(text.is_optimal),
            "evidence": f"Version {text.version}, in pass {text.pass_number}, "
            f"is signed by {signed or 'no one'}."
            if text.version
            else "Editing has not begun.",
        },
    ]


def record_of(viewer: Viewer, text: RoundText) -> dict[str, Any]:
    found = viewer.round.history.filter(Q(text=text) | Q(text=None))
    entries = list(found.select_related("translation", "proposal", "thread"))
    if text.stage == Stage.PUBLISHED:
        # What the round did later is no part of how this text came about.
        entries = entries[: max(index for index, entry in enumerate(entries, 1) if entry.text_id)]
    parts = {
        entry.subject_id: entry.action.removeprefix("seated-")
        for entry in entries
        if entry.action.startswith("seated-")
    }
    lines: dict[int | None, list[dict[str, Any]]] = defaultdict(list)
    for entry in entries:
        lines[entry.position].append(
            {
                "at": entry.at,
                "action": entry.action,
                "sentence": history.sentence(entry, viewer),
                "remark": history.remark(entry),
                "quote": entry.thread.quote if entry.thread else "",
                "wording": entry.proposal.wording if entry.proposal else "",
                "fingerprint": entry.note if entry.action in history.WITH_FINGERPRINT else "",
            }
        )
    drafts, machines, origins = drafts_of(text), machine_outputs_of(text), provenance(text)
    machines = machines[: sum(entry.action == "machine-shown" for entry in entries)]
    sources = text.document.segments.filter(position__lte=text.length).order_by("position")
    return {
        "document": text.document.name,
        "stage": text.stage,
        "optimal": text.is_optimal,
        "version": text.version,
        "fingerprint": fingerprint(text),
        "conditions": _conditions(viewer, text, entries),
        "machine_outputs": [each.label for each in machines],
        "panel": [
            {
                "name": viewer.names[seat.member_id],
                "part": parts[seat.member_id],
                "expertise": seat.member.expertise,
            }
            for seat in viewer.seats
            if seat.member_id in parts
        ],
        "history": lines[None],
        "segments": [
            {
                "position": position,
                "source": source,
                "drafts": [
                    {"label": each.label, "wording": each.wordings.get(position, "")}
                    for each in (*drafts, *machines)
                ],
                "parts": [vars(each) for each in origins.get(position, [])],
                "history": lines[position],
            }
            for position, source in sources.values_list("position", "source")
        ],
    }
