"""A round as its coordinator sees it."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import Count

from annotation.consensus.models import Desk, Fate, PanelRole, Proposal, Stage
from annotation.consensus.reading.progress import progress_of
from annotation.consensus.reading.viewers import Viewer


def board_of(viewer: Viewer) -> dict[str, Any]:
    round = viewer.round
    changes: dict[int, Counter[int]] = defaultdict(Counter)
    adopted = Proposal.objects.filter(text__round=round, fate=Fate.ADOPTED, pass_number__gt=0)
    for text, number, count in adopted.values_list("text", "pass_number").annotate(Count("pk")).order_by():
        changes[text][number] = count
    by_text, by_member = defaultdict[int, float](float), defaultdict[int, float](float)
    for text, member, seconds in Desk.objects.filter(text__round=round).values_list(
        "text", "member", "active_seconds"
    ):
        by_text[text] += seconds / 60
        by_member[member] += seconds / 60
    documents: list[dict[str, Any]] = [
        {
            "id": each.text.pk,
            "document": each.text.document.name,
            "stage": each.text.stage,
            "optimal": each.text.is_optimal,
            "version": each.text.version,
            "segments": each.text.length,
            "drafts_in": each.handed_in,
            "drafts_wanted": each.drafts_wanted,
            "agreed": len(each.agreed),
            "signed": each.signed,
            "creators": len(each.creators),
            "open_proposals": each.open_proposals,
            "open_threads": len(each.last_speakers),
            "changes_per_pass": [
                changes[each.text.pk][number] for number in range(1, each.text.pass_number + 1)
            ],
            "minutes": by_text[each.text.pk],
            "waiting_for": [
                {"id": viewer.pseudonyms[member], "name": viewer.names[member], "tasks": tasks}
                for member in sorted(each.creators & viewer.names.keys())
                if (tasks := each.tasks(member))
            ],
        }
        for each in progress_of(round.texts.all())
    ]
    holding = Counter(person["id"] for document in documents for person in document["waiting_for"])
    return {
        "id": round.pk,
        "name": round.name,
        "stages": {stage: sum(each["stage"] == stage for each in documents) for stage in Stage.values},
        "documents": documents,
        "panel": [
            {
                "id": seat.member.pseudonym,
                "name": viewer.names[seat.member_id],
                "part": seat.part,
                "has_password": seat.member.user_id is not None,
                "holding": holding[seat.member.pseudonym],
                "minutes": by_member[seat.member_id],
            }
            for seat in viewer.seats
            if seat.part != PanelRole.NONE or by_member[seat.member_id]
        ],
    }
