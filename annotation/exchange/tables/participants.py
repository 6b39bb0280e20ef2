"""The table of those who came by open links, by which they are approved and paid."""

from collections.abc import Iterator

from annotation.exchange.tables.registry import Row, Selection, Table
from annotation.rating.campaigns.pay import pay_for
from annotation.rating.campaigns.progress import MemberWork, work_by_member
from annotation.rating.models import Participant
from annotation.rating.open_links.participation import Performance, performances, with_details
from annotation.rating.open_links.platforms import SUBMISSION_PARAMETERS

COLUMNS = [
    "link",
    "campaign",
    "rater",
    "participant_id",
    *SUBMISSION_PARAMETERS,
    "joined_at",
    "consent",
    "status",
    "ended_at",
    "code",
    "passages",
    "practice_met",
    "practice",
    "checks_passed",
    "checks",
    "minutes",
    "pay",
]


def _row(performance: Performance, work: MemberWork | None) -> Row:
    participant = performance.participant
    owed = pay_for(work) if work else None
    return [
        participant.link.name,
        participant.link.campaign.name,
        participant.member.pseudonym,
        participant.member.participant_id or None,
        *map(participant.submission.get, SUBMISSION_PARAMETERS),
        participant.joined_at.isoformat(timespec="seconds"),
        participant.consent or None,
        participant.ending or "working",
        participant.ended_at.isoformat(timespec="seconds") if participant.ended_at else None,
        participant.code or None,
        performance.passages,
        performance.practice_met,
        len(performance.practice),
        performance.checks_passed,
        len(performance.checks),
        round(work.minutes, 2) if work else 0,
        None if owed is None else float(owed),
    ]


def participants(selection: Selection) -> Iterator[Row]:
    joined = list(with_details(Participant.objects.filter(member__project=selection.project)))
    questions = list(dict.fromkeys(question for participant in joined for question in participant.answers))
    yield [*COLUMNS, *(f"answer: {question}" for question in questions)]
    if not joined:
        return
    work_of = {work.member.pk: work for work in work_by_member(selection.project)}
    for performance in performances(joined):
        participant = performance.participant
        yield [
            *_row(performance, work_of.get(participant.member_id)),
            *map(participant.answers.get, questions),
        ]


PARTICIPANTS = Table(
    "participants",
    "Who came by an open link, with their id, answers, checks, code and pay. For coordinators only.",
    participants,
    is_detail=True,
    has_names=True,
)
