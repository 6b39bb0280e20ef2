"""A participant's way from the practice to their code."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from annotation.common.errors import Refused
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_project, lock_unless_closed
from annotation.projects.members.leaving_out import set_left_out
from annotation.projects.members.links import new_link_token
from annotation.projects.models import Member
from annotation.rating.campaigns.pool import drawing
from annotation.rating.campaigns.pool.claims import settle_claims, take_up_again
from annotation.rating.exercises.expectations import expectations_met
from annotation.rating.models import Assignment, Ending, OpenLink, Participant, Purpose
from annotation.rating.open_links.saved_links import CODE_PLACEHOLDER, given_exercises

# Without those that are easily mistaken for each other.
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
CODE_LENGTH = 10
MOST_PERSONAL_LINKS = 5


@dataclass(frozen=True)
class Performance:
    """What a participant has submitted."""

    participant: Participant
    # Without practice and checks.
    passages: int
    # Whether each expectation was met.
    practice: Sequence[bool]
    checks: Sequence[bool]

    @property
    def practice_met(self) -> int:
        return sum(self.practice)

    @property
    def checks_passed(self) -> int:
        return sum(self.checks)

    @property
    def failure(self) -> Ending | None:
        link = self.participant.link
        if self.participant.is_excused:
            return None
        if 100 * self.practice_met < (link.practice_percent or 0) * len(self.practice):
            return Ending.FAILED_PRACTICE
        if link.failed_checks_to_stop and self.checks.count(False) >= link.failed_checks_to_stop:
            return Ending.FAILED_CHECKS
        return None


def with_details(participants: QuerySet[Participant]) -> QuerySet[Participant]:
    return participants.select_related("member__project", "link__campaign__project").order_by("pk")


def performances(participants: Sequence[Participant]) -> list[Performance]:
    work = Assignment.objects.filter(member__in=[participant.member_id for participant in participants])
    met = expectations_met(work)
    # Work that a coordinator has reopened was done once.
    done = work.filter(exercise=None).exclude(submitted_at=None)
    passages = dict(done.values_list("member").annotate(Count("pk")))
    return [
        Performance(
            participant,
            passages=passages.get(participant.member_id, 0),
            practice=met.get((participant.member_id, Purpose.PRACTICE), []),
            checks=met.get((participant.member_id, Purpose.CHECK), []),
        )
        for participant in participants
    ]


def passages_to_show(link: OpenLink) -> int | None:
    """How many a participant is told to expect. Checks are among them, or the count would give those away."""
    most = drawing.most_passages(link.campaign, link)
    return most and most + given_exercises(link.campaign, Purpose.CHECK).count()


def _code_for(participant: Participant, ending: Ending) -> str:
    link = participant.link
    if ending != Ending.FINISHED:
        return link.stop_code
    return link.completion_code or "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def _end(participant: Participant, ending: Ending) -> None:
    member = participant.member
    participant.ending = ending
    participant.ended_at = timezone.now()
    participant.code = _code_for(participant, ending)
    participant.save(update_fields=["ending", "ended_at", "code"])
    # Or they could take a passage back once they have been paid for it.
    member.assignments.update(retractable_until=None)
    if ending == Ending.FAILED_CHECKS:
        reason = f"They failed the attention checks of the open link {participant.link.name}."
        set_left_out(member, True, reason, COMMAND)


@transaction.atomic
def go_on(member: Member) -> Assignment | None:
    """A participant's next work, or None once they have finished or are stopped."""
    lock_project(member.project)
    participant = with_details(Participant.objects.filter(member=member)).get()
    member = participant.member
    campaign = participant.link.campaign
    if participant.ending:
        return None
    [performance] = performances([participant])
    if performance.failure:
        _end(participant, performance.failure)
        return None
    settle_claims(campaign)
    # The pool gives an exercise once, so leaving one to lapse would be a way round it.
    lapsed_exercise = member.assignments.open().filter(is_lapsed=True).exclude(exercise=None).first()
    if lapsed_exercise and campaign.is_open_pool:
        if take_up_again(lapsed_exercise, campaign):
            return lapsed_exercise
        _end(participant, Ending.FINISHED)
        return None
    if drawing.pool_standing(member, campaign).has_run_out:
        _end(participant, Ending.FINISHED)
        return None
    return drawing.draw(member, campaign)


def return_address(participant: Participant) -> str:
    """Empty if there is none for them. An address may hold the completion code, which not all are to see."""
    address = participant.link.return_address
    if CODE_PLACEHOLDER in address:
        return address.replace(CODE_PLACEHOLDER, participant.code) if participant.code else ""
    return address if participant.ending == Ending.FINISHED else ""


@transaction.atomic
def add_personal_link(member: Member) -> str:
    """The token with which a participant can go on in another browser."""
    lock_project(member.project)
    live = member.links.filter(revoked_at=None).count()
    if not 0 < live < MOST_PERSONAL_LINKS:
        raise Refused("You can have no more links. Use one that you have, or ask the coordinator.")
    return new_link_token(member)


@transaction.atomic
def excuse(participant: Participant, actor: str = COMMAND) -> None:
    """Lets someone who was stopped go on. No practice or check stops them again."""
    member = participant.member
    lock_unless_closed(member.project)
    participant.refresh_from_db(fields=["ending"])
    if not participant.is_stopped:
        raise Refused(f"{member.name} has not been stopped.")
    if participant.ending == Ending.FAILED_CHECKS:
        set_left_out(member, False, "", actor)
    Participant.objects.filter(pk=participant.pk).update(ending="", ended_at=None, code="", is_excused=True)
    log_event(member.project, actor, f"Let {member.label} go on, who had been stopped.")
