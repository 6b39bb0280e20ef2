"""Erasing who a member is, while their work and what it has cost stay."""

from collections.abc import Collection, Mapping

from django.db import transaction

from annotation.projects import revocations, signals
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.members.mentions import erase_mentions, names_of, without_labels
from annotation.projects.members.removing_accounts import part_from_account
from annotation.projects.models import Event, Member, Project, Revocation, Revoked
from annotation.projects.ownership import owned_models


def _erase_as_actor(member: Member) -> None:
    """A model that records who did something has their name in a column `actor`."""
    names = names_of(member)
    for model, path in owned_models().items():
        if hasattr(model, "actor"):
            model._base_manager.filter(actor__in=names, **{path: member.project_id}).update(
                actor=member.pseudonym
            )


def _erase_labels(member: Member) -> None:
    unlabelled = without_labels(member)
    events = list(member.project.events.filter(text__contains=f"({member.pseudonym})"))
    for event in events:
        event.text = unlabelled(event.text)
    Event.objects.bulk_update(events, ["text"], 200)


@transaction.atomic
def anonymise(
    member: Member,
    actor: str,
    choices: Mapping[str, bool] | None = None,
    other_spellings: Collection[str] = (),
) -> None:
    """`choices` and `other_spellings` are as for `erase_mentions`."""
    project = member.project
    lock_project(project)
    member.refresh_from_db()
    user = member.user
    names = names_of(member)
    _erase_as_actor(member)
    _erase_labels(member)
    kept = erase_mentions(member, choices or {}, other_spellings)
    log_event(project, member.pseudonym if actor in names else actor, f"Anonymised {member.pseudonym}.")
    revocations.note_member(Revoked.NAME, member, kept)
    part_from_account(member)
    # An account that has just been deleted has no id.
    if user and user.pk is None:
        Event.objects.filter(project=None, actor=user.name).update(actor="An erased account")
    member.links.all().delete()
    member.name = member.pseudonym
    member.former_names = []
    member.email = ""
    member.participant_id = ""
    member.roles = []
    member.is_revoked = False
    member.save()
    signals.member_anonymised.send(Member, member=member, names=names)
    signals.data_changed.send(Project, project=project)


def anonymised_among(members: Collection[Member]) -> list[Member]:
    nameless = {
        revocations.member_subject(member): member for member in members if member.name == member.pseudonym
    }
    erasures = Revocation.objects.filter(what=Revoked.NAME, subject__in=nameless)
    erased = set(erasures.values_list("subject", flat=True))
    return [member for subject, member in nameless.items() if subject in erased]
