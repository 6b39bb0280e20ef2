"""Undoing a decision on which no one has built. The history keeps both."""

from annotation.common.errors import Conflict
from annotation.consensus.actions.acting import ActionInProgress, acting, check_open, on_proposal
from annotation.consensus.actions.adoption import advance, version_in_the_making
from annotation.consensus.actions.proposals import take_stance
from annotation.consensus.actions.signatures import add_signature, backed_proposal, drop_signature
from annotation.consensus.actions.threads import PANEL
from annotation.consensus.actor import Actor
from annotation.consensus.models import (
    SIGNINGS,
    Adoption,
    Fate,
    HistoryEntry,
    Proposal,
    RoundText,
    Stage,
    Stance,
)
from annotation.consensus.reading.steps import STANCE_ACTIONS, Step, decisions_of
from annotation.consensus.reading.working_text import fingerprint, signers, working_text


def _proposals_in(text: RoundText, step: Step, *actions: str) -> list[Proposal]:
    proposal_ids = [
        entry.proposal_id for entry in step.entries if entry.proposal_id and entry.action in actions
    ]
    return list(text.proposals.filter(pk__in=proposal_ids))


def _log_undoing(action: ActionInProgress, text: RoundText, step: Step) -> None:
    """Once for each proposal, so that each segment's history shows it."""
    proposals = _proposals_in(text, step, *STANCE_ACTIONS)
    for proposal in proposals:
        action.log("undone", text, **on_proposal(proposal), undone_step=step.number)
    if not proposals:
        first = step.entries[0]
        place = {
            "position": first.position,
            "last_position": first.last_position,
            "thread_id": first.thread_id,
        }
        action.log("undone", text, **place, undone_step=step.number)


def _undo_adoptions(action: ActionInProgress, text: RoundText, adopted: list[Proposal]) -> None:
    """The old wordings come back as a new version, so that no number ever means two texts."""
    if text.version:
        text.version += 1
    version = version_in_the_making(text)
    Adoption.objects.bulk_create(
        Adoption(text=text, proposal=proposal, version=version, is_undoing=True) for proposal in adopted
    )
    is_unfinished = text.version > 0 and len(working_text(text)) < text.length
    if is_unfinished:
        text.stage = Stage.DISCUSSION
        text.version = 0
        text.pass_number = 0
    for proposal in adopted:
        action.log_consequence("adoption-undone", text, **on_proposal(proposal))
    if is_unfinished:
        action.log_consequence("discussion-resumed", text)


def _open_again(action: ActionInProgress, text: RoundText, step: Step) -> None:
    adopted = _proposals_in(text, step, Fate.ADOPTED)
    lapsed = _proposals_in(text, step, Fate.SUPERSEDED, Fate.WITHDRAWN)
    if adopted:
        _undo_adoptions(action, text, adopted)
    for proposal in lapsed:
        action.log_consequence("revived", text, **on_proposal(proposal))
    text.proposals.filter(pk__in=[proposal.pk for proposal in [*adopted, *lapsed]]).update(fate=Fate.OPEN)


def _earlier_stances(action: ActionInProgress, text: RoundText, step: Step) -> dict[int | None, HistoryEntry]:
    """By proposal, the member's last word before the step. What they said in an earlier seat has lapsed."""
    seated = text.round.history.filter(action__startswith="seated-", subject=action.member).latest("pk")
    own = text.history.filter(member=action.member, pk__gt=seated.pk)
    undone = set(own.exclude(undone_step=None).values_list("undone_step", flat=True))
    earlier = own.filter(action__in=STANCE_ACTIONS, pk__lt=step.entries[0].id)
    return {entry.proposal_id: entry for entry in earlier if entry.step not in undone}


def _restore_stances(action: ActionInProgress, text: RoundText, step: Step) -> None:
    proposals = _proposals_in(text, step, *STANCE_ACTIONS)
    Stance.objects.filter(proposal__in=proposals, member=action.member).delete()
    earlier_stances = _earlier_stances(action, text, step)
    for proposal in proposals:
        earlier = earlier_stances.get(proposal.pk)
        if earlier and earlier.action == "objected":
            take_stance(action, text, [proposal], backs=False, reason=earlier.note)
        elif earlier and earlier.action != "retracted":
            take_stance(action, text, [proposal], backs=True)


def _restore_signature(action: ActionInProgress, text: RoundText, step: Step) -> None:
    """Only on the very wordings and sources that were signed, and if nothing better is backed."""
    began = step.entries[0].id
    signing = text.history.filter(member=action.member, action__in=SIGNINGS, pk__lt=began).latest("pk")
    is_corrected = text.history.filter(action="source-corrected", pk__gt=began).exists()
    is_same = signing.note == fingerprint(text) and not is_corrected
    if is_same and action.member.pk not in signers(text) and not backed_proposal(action, text):
        add_signature(action, text)


def undo(text: RoundText, actor: Actor, step: int) -> None:
    """`step` is one of the `decisions` in the text's state."""
    with acting(text.round, actor, PANEL) as action:
        check_open(text)
        decisions = {decision.number: decision for decision in decisions_of(text, action.member.pk)}
        decision = decisions.get(step)
        if decision is None:
            raise Conflict("That is no decision of yours that can still be undone.")
        if decision.is_built_on:
            raise Conflict(f"It is too late to undo {decision.description}: more has been decided since.")
        _log_undoing(action, text, decision)
        _open_again(action, text, decision)
        _restore_stances(action, text, decision)
        text.threads.filter(pk__in=decision.thread_ids).update(is_resolved=False)
        if decision.actions.intersection(SIGNINGS):
            drop_signature(action, text)
        if "signature-withdrawn" in decision.actions:
            _restore_signature(action, text, decision)
        advance(action, text)
