"""What follows by itself from an action: adoption, new versions and passes, and the stage."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Max

from annotation.consensus.actions.acting import ActionInProgress, acting, check_open, on_proposal
from annotation.consensus.actor import Actor
from annotation.consensus.models import Adoption, Fate, PanelRole, Proposal, RoundText, Stage, Stance
from annotation.consensus.reading.working_text import (
    OPEN_STAGES,
    fingerprint,
    has_converged,
    signers,
    working_text,
)


def _close(action: ActionInProgress, text: RoundText, proposals: list[Proposal], fate: Fate) -> None:
    if proposals:
        Proposal.objects.filter(pk__in=[proposal.pk for proposal in proposals]).update(fate=fate)
    for proposal in proposals:
        action.log_consequence(fate, text, **on_proposal(proposal))


def _next_version(action: ActionInProgress, text: RoundText, adopted: list[Proposal]) -> None:
    """All that was proposed in one pass leads to the same next pass, unless someone has signed in between."""
    voided = signers(text)
    proposed_in = text.pass_number if voided else max(1, *(proposal.pass_number for proposal in adopted))
    for member_id in sorted(voided):
        action.log_consequence("signature-voided", text, subject_id=member_id)
    text.version += 1
    if proposed_in == text.pass_number:
        text.pass_number += 1
        action.log_consequence("pass", text, note=str(text.pass_number))


def version_in_the_making(text: RoundText) -> int:
    """The version that an adoption belongs to. For an unfinished text, it is the one that will come."""
    return text.version or text.adoptions.aggregate(last=Max("version", default=1))["last"]


def _open_proposal_backers(text: RoundText) -> dict[int, set[int]]:
    backers = defaultdict(set)
    backing = Stance.objects.filter(proposal__text=text, proposal__fate=Fate.OPEN, backs=True)
    for proposal_id, member_id in backing.values_list("proposal", "member"):
        backers[proposal_id].add(member_id)
    return backers


def _decide(action: ActionInProgress, text: RoundText) -> None:
    """Adopts the first proposals that all back, and closes those that overlap them or that none back."""
    proposals = list(text.proposals.filter(fate=Fate.OPEN))
    backers = _open_proposal_backers(text)
    adopted = []
    others = []
    decided: set[int] = set()
    for proposal in proposals:
        if backers[proposal.pk] >= action.creators and decided.isdisjoint(proposal.run.positions):
            adopted.append(proposal)
            decided.update(proposal.run.positions)
        else:
            others.append(proposal)
    superseded = []
    withdrawn = []
    for proposal in others:
        if not decided.isdisjoint(proposal.run.positions):
            superseded.append(proposal)
        elif not backers[proposal.pk]:
            withdrawn.append(proposal)

    if adopted and text.version:
        _next_version(action, text, adopted)
    if adopted:
        version = version_in_the_making(text)
        Adoption.objects.bulk_create(
            Adoption(text=text, proposal=proposal, version=version) for proposal in adopted
        )
    _close(action, text, adopted, Fate.ADOPTED)
    _close(action, text, superseded, Fate.SUPERSEDED)
    _close(action, text, withdrawn, Fate.WITHDRAWN)


def advance(action: ActionInProgress, text: RoundText) -> None:
    """Only unanimity decides anything here: there is no count of votes, and no clock."""
    if text.stage not in OPEN_STAGES or text.ending:
        return
    _decide(action, text)
    if not text.version and len(working_text(text)) == text.length:
        text.version = version_in_the_making(text)
        text.pass_number = 1
    if text.version:
        stage = Stage.CONVERGED if has_converged(text, action.creators) else Stage.EDITING
        if stage != text.stage:
            text.stage = stage
            action.log_consequence(stage, text, note=fingerprint(text) if stage == Stage.CONVERGED else "")
    text.save(update_fields=["stage", "version", "pass_number"])


def void_signatures(action: ActionInProgress, text: RoundText) -> None:
    """Begins a new version and pass with the same wordings, if anyone has signed."""
    if signers(text):
        _next_version(action, text, [])
        text.save(update_fields=["version", "pass_number"])
        advance(action, text)


@contextmanager
def acting_as_creator(text: RoundText, actor: Actor) -> Iterator[ActionInProgress]:
    """`acting` for a creator on an open text, which then advances as far as the action lets it."""
    with acting(text.round, actor, [PanelRole.CREATOR]) as action:
        check_open(text)
        yield action
        advance(action, text)
