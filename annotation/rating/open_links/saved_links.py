"""Making, changing, revoking and deleting open links."""

import re
import secrets
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from annotation.common.cleaning import check_text, clean_name
from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import name_key
from annotation.common.token_hashing import hash_token
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_project, lock_unless_closed
from annotation.projects.models import Project, Revocation, Revoked
from annotation.rating.campaigns.design import budget_of
from annotation.rating.models import STOPPED, BudgetUnit, Campaign, Ending, Exercise, OpenLink, Purpose
from annotation.rating.open_links.questions import read_questions

# What a coordinator sets, and can change.
TERMS = (
    "name",
    "places",
    "expires_at",
    "passages",
    "consent",
    "questions",
    "needs_id",
    "practice_percent",
    "failed_checks_to_stop",
    "completion_code",
    "stop_code",
    "return_address",
    "expertise",
    "rate",
    "pay_unit",
    "joins_per_network",
)
CODE_PATTERN = re.compile(r"[A-Za-z0-9_-]*")
CODE_PLACEHOLDER = "{code}"


def links_of(project: Project) -> QuerySet[OpenLink]:
    return OpenLink.objects.filter(campaign__project=project).select_related("campaign__project")


def counted_links(project: Project) -> QuerySet[OpenLink]:
    """Each with how many have `joined`, have `finished` and were `stopped`."""
    links: QuerySet[OpenLink] = links_of(project).annotate(
        joined=Count("participants"),
        finished=Count("participants", filter=Q(participants__ending=Ending.FINISHED)),
        stopped=Count("participants", filter=Q(participants__ending__in=STOPPED)),
    )
    return links.order_by("pk")


def given_exercises(campaign: Campaign, purpose: Purpose) -> QuerySet[Exercise]:
    return Exercise.objects.filter(
        document__project=campaign.project_id,
        document__is_retired=False,
        protocol=campaign.protocol,
        purpose=purpose,
        is_draft=False,
    )


def has_exercise(campaign: Campaign, purpose: Purpose) -> bool:
    """Whether the campaign's raters get one in which something is expected of them."""
    expectations = given_exercises(campaign, purpose).values_list(
        "expectations__ranges", "expectations__spans"
    )
    return any(ranges or spans for ranges, spans in expectations)


def _check_return_address(address: str) -> None:
    try:
        parts = urlsplit(check_text(address))
        is_web_address = parts.scheme in ("http", "https") and bool(parts.hostname)
    except ValueError:
        is_web_address = False
    if not is_web_address or not address.isprintable() or " " in address:
        raise Refused(f"The return address {quoted(address)} is not one like https://example.org/done.")


def _check_ending(link: OpenLink) -> None:
    for code in (link.completion_code, link.stop_code):
        if not CODE_PATTERN.fullmatch(code):
            raise Refused(f"The code {quoted(code)} may have only letters from A to Z, digits, - and _.")
    if link.stop_code and link.stop_code == link.completion_code:
        raise Refused("The code for those who are stopped must differ from the completion code.")
    if link.return_address:
        _check_return_address(link.return_address)


def _check_exercises(link: OpenLink, changed: list[str]) -> None:
    where = "Give one out for this campaign's protocol first, under Practice and checks."
    needs_practice = "practice_percent" in changed and link.practice_percent is not None
    if needs_practice and not has_exercise(link.campaign, Purpose.PRACTICE):
        raise Refused(f"There is no practice with expected scores or errors to pass. {where}")
    needs_check = "failed_checks_to_stop" in changed and link.failed_checks_to_stop is not None
    if needs_check and not has_exercise(link.campaign, Purpose.CHECK):
        raise Refused(f"There is no attention check to fail. {where}")


def _check_terms(link: OpenLink, changed: list[str]) -> None:
    others = links_of(link.campaign.project).exclude(pk=link.pk)
    if name_key(link.name) in map(name_key, others.values_list("name", flat=True)):
        raise Refused(f"Another open link is called {quoted(link.name)}.")
    if "expires_at" in changed and link.expires_at <= timezone.now():
        raise Refused("The expiry is in the past. To admit no one from now on, revoke the link.")
    if link.pk and link.places < (joined := link.participants.count()):
        raise Refused(f"{counted(joined, 'place is', 'places are')} taken already.")
    budget = budget_of(link.campaign)
    if budget and budget.unit == BudgetUnit.MONEY and link.rate is None:
        raise Refused(
            f"The budget of {link.campaign.name} is in money, so give a rate. It is 0 for volunteers."
        )
    check_text(link.consent)
    read_questions(link.questions)
    _check_exercises(link, changed)
    _check_ending(link)


def _new_token(link: OpenLink) -> str:
    """Only its hash is kept, so it can be shown just this once."""
    token = secrets.token_hex(32)
    link.token_hash = hash_token(token)
    link.save(update_fields=["token_hash"])
    return token


@transaction.atomic
def create_link(link: OpenLink, actor: str = COMMAND) -> str:
    """Stores a new link, and returns the token of its address."""
    campaign = link.campaign
    lock_unless_closed(campaign.project)
    if not Campaign.objects.filter(pk=campaign.pk, is_pool=True).exists():
        raise Refused(f"{campaign.name} has no pool, so no one could draw work from it.")
    link.name = clean_name(link.name)
    _check_terms(link, changed=list(TERMS))
    link.save()
    places = counted(link.places, "place")
    log_event(campaign.project, actor, f"Made the open link {link.name}, with {places} in {campaign.name}.")
    return _new_token(link)


@transaction.atomic
def change_link(link: OpenLink, actor: str = COMMAND) -> None:
    """Those who have joined keep their consent, answers and rate, and any code that they have been given."""
    project = link.campaign.project
    lock_unless_closed(project)
    stored = OpenLink.objects.get(pk=link.pk)
    link.name = clean_name(link.name)
    changed = [name for name in TERMS if getattr(link, name) != getattr(stored, name)]
    _check_terms(link, changed)
    if changed:
        link.save(update_fields=changed)
        in_words = listed((name.replace("_", " ") for name in changed), len(TERMS))
        log_event(project, actor, f"In the open link {link.name}, changed: {in_words}.")


@transaction.atomic
def revoke_link(link: OpenLink, actor: str = COMMAND) -> None:
    """Ends its address. Those who have joined go on."""
    lock_project(link.campaign.project)
    link.refresh_from_db(fields=["token_hash"])
    if link.token_hash is None:
        return
    Revocation.objects.create(what=Revoked.LINK, subject=link.token_hash)
    link.token_hash = None
    link.save(update_fields=["token_hash"])
    log_event(link.campaign.project, actor, f"Revoked the address of the open link {link.name}.")


@transaction.atomic
def renew_address(link: OpenLink, actor: str = COMMAND) -> str:
    """Ends any address that it has, and returns the token of a new one."""
    lock_unless_closed(link.campaign.project)
    revoke_link(link, actor)
    log_event(link.campaign.project, actor, f"Made a new address for the open link {link.name}.")
    return _new_token(link)


@transaction.atomic
def delete_link(link: OpenLink, actor: str = COMMAND) -> None:
    lock_unless_closed(link.campaign.project)
    if link.participants.exists():
        raise Refused(f"People have joined by {link.name}, so it stays. Revoke it instead.")
    revoke_link(link, actor)
    log_event(link.campaign.project, actor, f"Deleted the open link {link.name}, by which no one had joined.")
    link.delete()
