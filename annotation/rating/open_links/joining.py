"""Admitting someone by an open link, as a new member who is known by a pseudonym alone."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from annotation.common.errors import Conflict, Refused
from annotation.common.sameness import name_key
from annotation.common.token_hashing import hash_token
from annotation.projects.lifecycle import lock_project
from annotation.projects.members.inviting import free_pseudonyms
from annotation.projects.members.links import new_link_token
from annotation.projects.models import Link, Member, Role
from annotation.projects.throttles import WINDOW_MINUTES, Throttled, is_over, network_of
from annotation.rating.campaigns.pool.drawing import pool_standing
from annotation.rating.models import OpenLink, Participant, Purpose
from annotation.rating.open_links.platforms import ID_PATTERN
from annotation.rating.open_links.questions import checked_answers, read_questions
from annotation.rating.open_links.saved_links import has_exercise


@dataclass(frozen=True)
class Application:
    # The `wording_digest` of the link, as it was when they read it.
    wording_seen: str
    consents: bool = False
    # By the question's wording.
    answers: Mapping[str, str] = field(default_factory=dict)
    participant_id: str = ""
    submission: Mapping[str, str] = field(default_factory=dict)


def find_open_link(token: str) -> OpenLink | None:
    return OpenLink.objects.select_related("campaign__project").filter(token_hash=hash_token(token)).first()


def wording_digest(link: OpenLink) -> str:
    return hash_token(repr((link.consent, link.questions)))


def why_closed(link: OpenLink) -> str:
    """Why no one can join now, in words for whoever tries. Empty if they can."""
    campaign = link.campaign
    if link.token_hash is None:
        return "This link has been revoked."
    if link.expires_at <= timezone.now():
        return "This link has expired."
    if link.participants.count() >= link.places:
        return "All places are taken."
    if campaign.project.halted:
        return campaign.project.halted
    if not campaign.is_open_pool:
        return "This study has ended." if campaign.is_finished else "This study has not been opened yet."
    if link.practice_percent is not None and not has_exercise(campaign, Purpose.PRACTICE):
        return "The practice that this study begins with is not ready."
    return ""


def _same_id(first: str, second: str) -> bool:
    return name_key(first) == name_key(second)


def returning_link(link: OpenLink, held: Collection[int], participant_id: str) -> Link | None:
    """Of the personal links that a browser holds, by id, the newest of a participant in this campaign.

    An id opens nothing. It only tells someone else from them, on a computer that they share.
    """
    candidates = Link.objects.filter(
        pk__in=held, revoked_at=None, member__participant__link__campaign=link.campaign_id
    )
    for personal_link in candidates.select_related("member__project").order_by("-pk"):
        their_id = personal_link.member.participant_id
        if not participant_id or not their_id or _same_id(participant_id, their_id):
            return personal_link
    return None


def _check_id(link: OpenLink, participant_id: str) -> None:
    if not participant_id:
        if link.needs_id:
            raise Refused("Please give your participant id.")
        return
    if not ID_PATTERN.fullmatch(participant_id):
        raise Refused("That does not look like a participant id. It has letters and digits, and no spaces.")
    # In the whole campaign, or someone who was stopped could come back by another of its links.
    in_campaign = Member.objects.filter(participant__link__campaign=link.campaign_id)
    if any(_same_id(participant_id, taken) for taken in in_campaign.values_list("participant_id", flat=True)):
        raise Conflict(
            "Someone has joined with this id already. If that was you, open this link in the browser "
            "that you began in, or ask the coordinator for a personal link."
        )


def _add_member(link: OpenLink, participant_id: str) -> Member:
    project = link.campaign.project
    # The pseudonym is their name too, and no two members share one.
    names = [name_key(name) for name in project.members.values_list("name", flat=True)]
    [pseudonym] = free_pseudonyms(project, 1, reserved=names)
    return Member.objects.create(
        project=project,
        name=pseudonym,
        pseudonym=pseudonym,
        roles=[Role.TRANSLATOR],
        expertise=link.expertise,
        rate=link.rate,
        pay_unit=link.pay_unit,
        is_participant=True,
        participant_id=participant_id,
    )


@transaction.atomic
def _admit(seen: OpenLink, application: Application) -> Link:
    lock_project(seen.campaign.project)
    as_it_stands = OpenLink.objects.select_related("campaign__project")
    link = as_it_stands.filter(pk=seen.pk, token_hash=seen.token_hash).first()
    if link is None:
        raise Conflict("This link has been revoked.")
    if reason := why_closed(link):
        raise Conflict(reason)
    if application.wording_seen != wording_digest(link):
        raise Conflict("This page has just been changed. Please read it again.")
    if link.consent and not application.consents:
        raise Refused("You can take part only if you agree.")
    answers = checked_answers(read_questions(link.questions), application.answers)
    _check_id(link, application.participant_id)
    member = _add_member(link, application.participant_id)
    Participant.objects.create(
        link=link, member=member, consent=link.consent, answers=answers, submission=application.submission
    )
    if pool_standing(member, link.campaign).obstacle:
        raise Conflict("This study has no work to give just now, so you have not joined.")
    new_link_token(member)
    member.links.update(accepted_at=timezone.now())
    return member.links.get()


def join(link: OpenLink, application: Application, address: str) -> Link:
    """Returns the new member's personal link, to sign their browser in by. `address` is their network's."""
    # A refused try counts too, or ids could be tried freely.
    if is_over(link.joins_per_network, "join", link.pk, network_of(address)):
        raise Throttled(
            f"Too many have just joined from your network. Try again in {WINDOW_MINUTES} minutes."
        )
    return _admit(link, application)
