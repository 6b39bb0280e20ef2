"""Proposing wordings, backing them and objecting to them."""

from collections.abc import Collection, Sequence

from annotation.common.cleaning import clean_text
from annotation.common.errors import Conflict, Refused
from annotation.consensus.actions.acting import ActionInProgress, check_position, on_proposal, required
from annotation.consensus.actions.adoption import acting_as_creator
from annotation.consensus.actions.signatures import drop_signature
from annotation.consensus.actor import Actor
from annotation.consensus.joins import Run, segments_in_words, whole_ranges, widened
from annotation.consensus.models import Fate, Proposal, RoundText, Stance
from annotation.consensus.reading.identical_drafts import identical_runs
from annotation.consensus.reading.sealed_drafts import drafts_of
from annotation.consensus.reading.working_text import wordings_of, working_text

TOO_LATE: dict[str, str] = {
    Fate.ADOPTED: "That proposal for {} has been adopted already.",
    Fate.SUPERSEDED: "Another proposal for {} was adopted first.",
    Fate.WITHDRAWN: "That proposal for {} has been withdrawn.",
}


def take_stance(
    action: ActionInProgress, text: RoundText, proposals: Collection[Proposal], backs: bool, reason: str = ""
) -> None:
    Stance.objects.bulk_create(
        [
            Stance(proposal=proposal, member=action.member, backs=backs, reason=reason)
            for proposal in proposals
        ],
        update_conflicts=True,
        unique_fields=["proposal", "member"],
        update_fields=["backs", "reason"],
    )
    if backs:
        # Whoever backs a change has something better.
        drop_signature(action, text)


def _back(action: ActionInProgress, text: RoundText, proposals: Collection[Proposal]) -> int:
    """Returns how many of the proposals the creator did not back before."""
    backed = Stance.objects.filter(proposal__in=proposals, member=action.member, backs=True)
    backed_ids = set(backed.values_list("proposal", flat=True))
    new = [proposal for proposal in proposals if proposal.pk not in backed_ids]
    for proposal in new:
        action.log("backed", text, **on_proposal(proposal))
    if new:
        take_stance(action, text, new, backs=True)
    return len(new)


def _put_forward(action: ActionInProgress, text: RoundText, runs: Collection[Run], reason: str) -> int:
    """Proposes each run, or backs it if it has been proposed already. Counts what that changed."""
    existing = {proposal.run: proposal for proposal in text.proposals.filter(fate=Fate.OPEN)}
    new = Proposal.objects.bulk_create(
        Proposal(
            text=text,
            position=run.position,
            author=action.member,
            wording=run.wordings[0],
            following=list(run.wordings[1:]),
            reason=reason,
            pass_number=text.pass_number,
        )
        for run in runs
        if run not in existing
    )
    for proposal in new:
        action.log("proposed", text, **on_proposal(proposal), note=reason)
    if new:
        take_stance(action, text, new, backs=True)
    repeated = [existing[run] for run in runs if run in existing]
    return len(new) + _back(action, text, repeated)


def _check_replaces(text: RoundText, run: Run, replaces: Collection[int]) -> None:
    """A run takes the place of what its proposer saw, and never of a part of a join."""
    working = working_text(text)
    segments = segments_in_words(run.positions)
    if {working[position].proposal_id for position in run.positions if position in working} != set(replaces):
        raise Conflict(
            f"The working text of {segments} changed while you wrote. Read it, then send yours again."
        )
    wordings = wordings_of(working)
    whole = widened(run.positions, wordings)
    if whole != run.positions:
        raise Conflict(
            f"The working text has a join, so a proposal must cover all of {segments_in_words(whole)}."
        )
    if tuple(map(wordings.get, run.positions)) == run.wordings:
        raise Refused("That is the working text already.")


def _reason_for_taking(text: RoundText, run: Run) -> str:
    for draft in drafts_of(text):
        is_whole = widened(run.positions, draft.wordings) == run.positions
        if is_whole and Run.cut_from(draft.wordings, run.positions) == run:
            return f"{draft.label} as it stands."
    raise Refused("Give your reason.")


def propose(
    text: RoundText,
    actor: Actor,
    position: int,
    wording: str,
    reason: str,
    replaces: int | Collection[int] | None,
    following: Sequence[str] = (),
) -> None:
    """`following` are the wordings of the next segments, of which an empty one is joined to the one before.

    `replaces` is the adopted proposal, or several, that the proposer saw as the working text of them all.
    """
    with acting_as_creator(text, actor) as action:
        check_position(text, position)
        check_position(text, position + len(following))
        run = Run(position, (required(wording, "the text that you propose"), *map(clean_text, following)))
        _check_replaces(text, run, [replaces] if isinstance(replaces, int) else replaces or [])
        reason = clean_text(reason) or _reason_for_taking(text, run)
        if not _put_forward(action, text, [run], reason):
            raise Conflict("You back that text already.")


def take_draft(text: RoundText, actor: Actor, label: str, positions: Collection[int]) -> None:
    """One step for many segments, with all that the draft joins to them. What is agreed is passed over."""
    with acting_as_creator(text, actor) as action:
        draft = next((draft for draft in drafts_of(text) if draft.label == label), None)
        if draft is None:
            raise Refused("There is no such draft.")
        for position in positions:
            check_position(text, position)
        agreed = working_text(text).keys()
        runs = [
            Run.cut_from(draft.wordings, whole)
            for whole in whole_ranges(positions, draft.wordings)
            if agreed.isdisjoint(whole)
        ]
        if not _put_forward(action, text, runs, f"{label} as it stands."):
            raise Conflict("Those segments are agreed already, or you back that draft in them.")


def agree_identical(text: RoundText, actor: Actor) -> None:
    with acting_as_creator(text, actor) as action:
        runs = identical_runs(text, action.member.pk, drafts_of(text), working_text(text))
        if not _put_forward(action, text, runs, "All drafts have it."):
            raise Conflict("No segment with identical drafts is waiting for you.")


def _open_proposals(text: RoundText, ids: Collection[int]) -> list[Proposal]:
    proposals = list(text.proposals.filter(pk__in=ids))
    if not ids or len(proposals) < len(set(ids)):
        raise Refused("This text has no such proposal.")
    for proposal in proposals:
        if proposal.fate != Fate.OPEN:
            raise Conflict(TOO_LATE[proposal.fate].format(segments_in_words(proposal.run.positions)))
    return proposals


def back(text: RoundText, actor: Actor, proposals: Collection[int]) -> None:
    with acting_as_creator(text, actor) as action:
        if not _back(action, text, _open_proposals(text, proposals)):
            raise Conflict("You back that already.")


def object_to(text: RoundText, actor: Actor, proposal: int, reason: str) -> None:
    with acting_as_creator(text, actor) as action:
        [open_proposal] = _open_proposals(text, [proposal])
        reason = required(reason, "the reason for your objection")
        take_stance(action, text, [open_proposal], backs=False, reason=reason)
        action.log("objected", text, **on_proposal(open_proposal), note=reason)


def retract(text: RoundText, actor: Actor, proposal: int) -> None:
    """Takes back one's backing or objection. A proposal that no one backs is withdrawn."""
    with acting_as_creator(text, actor) as action:
        [open_proposal] = _open_proposals(text, [proposal])
        deleted, _ = open_proposal.stances.filter(member=action.member).delete()
        if not deleted:
            raise Conflict("You neither back that proposal nor object to it.")
        action.log("retracted", text, **on_proposal(open_proposal))
