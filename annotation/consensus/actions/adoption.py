"""What follows by itself from an action: adoption, new versions and passes, and the stage."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from annotation.consensus.actions.acting import ActionInProgress, acting, check_open
from annotation.consensus.actor import Actor
from annotation.consensus.models import Adoption, Fate, PanelRole, Proposal, RoundText, Stage, Stance
from annotation.consensus.reading.working_text import OPEN_STAGES, fingerprint, has_converged, signers


def _close(sitting: ActionInProgress, text: RoundText, proposals: list[Proposal], fate: Fate) -> None:
    if proposals:
        Proposal.objects.filter(pk__in=[each.pk for each in proposals]).update(fate=fate)
    for each in proposals:
        sitting.note(fate, text, position=each.position, proposal=each)


def _next_version(sitting: ActionInProgress, text: RoundText, adopted: list[Proposal]) -> None:
    """All that was proposed in one pass leads to the same next pass, unless someone has signed in between."""
    voided = signers(text)
    proposed_in = text.pass_number if voided else max(1, *(each.pass_number for each in adopted))
    for member in sorted(voided):
        sitting.note("signature-voided", text, subject_id=member)
    text.version += 1
    if proposed_in == text.pass_number:
        text.pass_number += 1
        sitting.note("pass", text, note=str(text.pass_number))


def _decide(sitting: ActionInProgress, text: RoundText) -> None:
    proposals = list(text.proposals.filter(fate=Fate.OPEN))
    backers = defaultdict(set)
    backing = Stance.objects.filter(proposal__text=text, proposal__fate=Fate.OPEN, backs=True)
    for key, member in backing.values_list("proposal", "member"):
        backers[key].add(member)
    winners: dict[int, Proposal] = {}
    for proposal in proposals:
        if backers[proposal.pk] >= sitting.creators:
            winners.setdefault(proposal.position, proposal)
    if winners and text.version:
        _next_version(sitting, text, list(winners.values()))
    Adoption.objects.bulk_create(
        Adoption(text=text, proposal=each, version=max(1, text.version)) for each in winners.values()
    )
    _close(sitting, text, list(winners.values()), Fate.ADOPTED)
    _close(
        sitting,
        text,
        [each for each in proposals if winners.get(each.position, each) != each],
        Fate.SUPERSEDED,
    )
    _close(
        sitting,
        text,
        [each for each in proposals if each.position not in winners and not backers[each.pk]],
        Fate.WITHDRAWN,
    )


def advance(sitting: ActionInProgress, text: RoundText) -> None:
    """Only unanimity decides anything here: there is no count of votes, and no clock."""
    if text.stage not in OPEN_STAGES:
        return
    _decide(sitting, text)
    if not text.version and text.adoptions.values("proposal__position").distinct().count() == text.length:
        text.version = text.pass_number = 1
    if text.version:
        stage = Stage.CONVERGED if has_converged(text, sitting.creators) else Stage.EDITING
        if stage != text.stage:
            text.stage = stage
            sitting.note(stage, text, note=fingerprint(text) if stage == Stage.CONVERGED else "")
    text.save(update_fields=["stage", "version", "pass_number"])


@contextmanager
def acting_as_creator(text: RoundText, actor: Actor) -> Iterator[ActionInProgress]:
    with acting(text.round, actor, [PanelRole.CREATOR]) as current:
        check_open(text)
        yield current
        advance(current, text)
