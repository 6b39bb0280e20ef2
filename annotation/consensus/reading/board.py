"""A round as its coordinator sees it."""

from collections import Counter, defaultdict
from typing import TypedDict

from django.db.models import Count

from annotation.consensus.models import Desk, Ending, Fate, PanelRole, Proposal, Round, Stage
from annotation.consensus.reading.first_condition import lacking_independent_drafts
from annotation.consensus.reading.progress import TextProgress, progress_of
from annotation.consensus.reading.viewers import Viewer
from annotation.projects.members.standing import Standing, standing_of
from annotation.projects.models import Link


class AwaitedCreator(TypedDict):
    # Here and below, a member's id is their pseudonym.
    id: str
    name: str
    standing: Standing
    tasks: list[str]


class BoardDocument(TypedDict):
    id: int
    document: str
    stage: str
    # "dropped", "abandoned" or empty.
    ending: str
    optimal: bool | None
    # False once its drafts have turned out not to meet the first condition.
    can_be_optimal: bool
    version: int
    segments: int
    drafts_in: int
    drafts_wanted: int
    agreed: int
    signed: int
    creators: int
    open_proposals: int
    open_threads: int
    changes_per_pass: list[int]
    minutes: float
    waiting_for: list[AwaitedCreator]


class BoardSeat(TypedDict):
    id: str
    name: str
    part: str
    has_password: bool
    # By password, or by a link that has not been revoked.
    can_sign_in: bool
    standing: Standing
    # How many documents wait for them.
    holding: int
    minutes: float


class Board(TypedDict):
    id: int
    name: str
    is_abandoned: bool
    # How many documents are in each stage, without those that have ended.
    stages: dict[str, int]
    documents: list[BoardDocument]
    panel: list[BoardSeat]


def _changes_per_pass(round: Round) -> dict[int, Counter[int]]:
    """By text and pass, the number of proposals adopted."""
    changes: dict[int, Counter[int]] = defaultdict(Counter)
    adopted = Proposal.objects.filter(text__round=round, fate=Fate.ADOPTED, pass_number__gt=0)
    counts = adopted.values_list("text", "pass_number").annotate(Count("pk")).order_by()
    for text_id, pass_number, count in counts:
        changes[text_id][pass_number] = count
    return changes


def _document(
    viewer: Viewer, progress: TextProgress, changes: Counter[int], minutes: float, can_be_optimal: bool
) -> BoardDocument:
    text = progress.text
    members = {seat.member_id: seat.member for seat in viewer.seats}
    waiting_for: list[AwaitedCreator] = []
    for creator in sorted(progress.creators & viewer.names.keys()):
        if tasks := progress.tasks(creator):
            waiting_for.append(
                {
                    "id": viewer.pseudonyms[creator],
                    "name": viewer.names[creator],
                    "standing": standing_of(members[creator]),
                    "tasks": tasks,
                }
            )
    return {
        "id": text.pk,
        "document": text.document.name,
        "stage": text.stage,
        "ending": text.ending,
        "optimal": text.is_optimal,
        "can_be_optimal": can_be_optimal,
        "version": text.version,
        "segments": text.length,
        "drafts_in": progress.handed_in,
        "drafts_wanted": progress.drafts_wanted,
        "agreed": len(progress.agreed),
        "signed": progress.signed,
        "creators": progress.creator_count,
        "open_proposals": progress.open_proposals,
        "open_threads": len(progress.last_speakers),
        "changes_per_pass": [changes[number] for number in range(1, text.pass_number + 1)],
        "minutes": minutes,
        "waiting_for": waiting_for,
    }


def _panel(viewer: Viewer, documents: list[BoardDocument], minutes: dict[int, float]) -> list[BoardSeat]:
    """Someone who has left the panel is listed if they had spent time in the round."""
    holding = Counter(creator["id"] for document in documents for creator in document["waiting_for"])
    links = Link.objects.filter(member__seats__round=viewer.round, revoked_at=None)
    with_link = set(links.values_list("member", flat=True))
    return [
        {
            "id": seat.member.pseudonym,
            "name": viewer.names[seat.member_id],
            "part": seat.part,
            "has_password": seat.member.user_id is not None,
            "can_sign_in": seat.member.user_id is not None or seat.member_id in with_link,
            "standing": standing_of(seat.member),
            "holding": holding[seat.member.pseudonym],
            "minutes": minutes[seat.member_id],
        }
        for seat in viewer.seats
        if seat.part != PanelRole.NONE or minutes[seat.member_id]
    ]


def board_of(viewer: Viewer) -> Board:
    round = viewer.round
    changes = _changes_per_pass(round)
    minutes_by_text: dict[int, float] = defaultdict(float)
    minutes_by_member: dict[int, float] = defaultdict(float)
    desks = Desk.objects.filter(text__round=round)
    for text_id, member_id, seconds in desks.values_list("text", "member", "active_seconds"):
        minutes_by_text[text_id] += seconds / 60
        minutes_by_member[member_id] += seconds / 60
    lacking_drafts = lacking_independent_drafts(round.texts.all())
    documents = []
    for progress in progress_of(round.texts.all()):
        text_id = progress.text.pk
        can_be_optimal = text_id not in lacking_drafts
        documents.append(
            _document(viewer, progress, changes[text_id], minutes_by_text[text_id], can_be_optimal)
        )
    in_stage = Counter(document["stage"] for document in documents if not document["ending"])
    is_at_work = in_stage.total() > in_stage[Stage.PUBLISHED]
    return {
        "id": round.pk,
        "name": round.name,
        "is_abandoned": not is_at_work
        and any(document["ending"] == Ending.ABANDONED for document in documents),
        "stages": {stage: in_stage[stage] for stage in Stage.values},
        "documents": documents,
        "panel": _panel(viewer, documents, minutes_by_member),
    }
