"""Proposing wordings, backing them and objecting to them."""

from collections.abc import Collection, Mapping

from annotation.common.cleaning import clean_text
from annotation.common.errors import Conflict, Refused
from annotation.common.sameness import comparable
from annotation.consensus.actions.acting import ActionInProgress, check_position, required
from annotation.consensus.actions.adoption import acting_as_creator
from annotation.consensus.actions.signatures import drop_signature
from annotation.consensus.actor import Actor
from annotation.consensus.models import Fate, Proposal, RoundText, Stance
from annotation.consensus.reading.sealed_drafts import drafts_of
from annotation.consensus.reading.working_text import working_text

TOO_LATE: dict[str, str] = {
    Fate.ADOPTED: "That proposal for segment {} has been adopted already.",
    Fate.SUPERSEDED: "Another proposal for segment {} was adopted first.",
    Fate.WITHDRAWN: "That proposal for segment {} has been withdrawn.",
}


def _take_stance(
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
        action.log("backed", text, position=proposal.position, proposal=proposal)
    if new:
        _take_stance(action, text, new, backs=True)
    return len(new)


def _put_forward(action: ActionInProgress, text: RoundText, wordings: Mapping[int, str], reason: str) -> int:
    """Proposes each wording, or backs it if it has been proposed already. Counts what that changed."""
    open_proposals = text.proposals.filter(fate=Fate.OPEN)
    existing = {(proposal.position, proposal.wording): proposal for proposal in open_proposals}
    new = Proposal.objects.bulk_create(
        Proposal(
            text=text,
            position=position,
            author=action.member,
            wording=wording,
            reason=reason,
            pass_number=text.pass_number,
        )
        for position, wording in wordings.items()
        if (position, wording) not in existing
    )
    for proposal in new:
        action.log("proposed", text, position=proposal.position, proposal=proposal, note=reason)
    if new:
        _take_stance(action, text, new, backs=True)
    repeated = [existing[offer] for offer in wordings.items() if offer in existing]
    return len(new) + _back(action, text, repeated)


def propose(
    text: RoundText, actor: Actor, position: int, wording: str, reason: str, replaces: int | None
) -> None:
    """`replaces` is the adopted proposal that the proposer saw as the working text, if there was one."""
    with acting_as_creator(text, actor) as action:
        check_position(text, position)
        wording = required(wording, "the text that you propose")
        reason = clean_text(reason)
        adopted = working_text(text).get(position)
        adopted_id = adopted.proposal_id if adopted else None
        if adopted_id != replaces:
            raise Conflict(
                f"The working text of segment {position} changed while you wrote. Read it, "
                "then send yours again."
            )
        if adopted and wording == adopted.wording:
            raise Refused("That is the working text already.")
        if not reason:
            same = [draft for draft in drafts_of(text) if draft.wordings[position] == wording]
            if not same:
                raise Refused("Give your reason.")
            reason = f"{same[0].label} as it stands."
        if not _put_forward(action, text, {position: wording}, reason):
            raise Conflict("You back that text already.")


def take_draft(text: RoundText, actor: Actor, label: str, positions: Collection[int]) -> None:
    """One step for a run of segments. Those that have a working text are passed over."""
    with acting_as_creator(text, actor) as action:
        draft = next((draft for draft in drafts_of(text) if draft.label == label), None)
        if draft is None:
            raise Refused("There is no such draft.")
        for position in positions:
            check_position(text, position)
        working = working_text(text)
        wordings = {
            position: draft.wordings[position]
            for position in sorted(set(positions))
            if position not in working
        }
        if not _put_forward(action, text, wordings, f"{label} as it stands."):
            raise Conflict("Those segments are agreed already, or you back that draft in them.")


def agree_identical(text: RoundText, actor: Actor) -> None:
    with acting_as_creator(text, actor) as action:
        drafts = drafts_of(text)
        working = working_text(text)
        wordings = {}
        for position in text.positions:
            if position in working:
                continue
            variants = {comparable(draft.wordings[position]) for draft in drafts}
            if len(variants) == 1:
                wordings[position] = drafts[0].wordings[position]
        if not _put_forward(action, text, wordings, "All drafts have it."):
            raise Conflict("No segment with identical drafts is waiting for you.")


def _open_proposals(text: RoundText, ids: Collection[int]) -> list[Proposal]:
    proposals = list(text.proposals.filter(pk__in=ids))
    if not ids or len(proposals) < len(set(ids)):
        raise Refused("This text has no such proposal.")
    for proposal in proposals:
        if proposal.fate != Fate.OPEN:
            raise Conflict(TOO_LATE[proposal.fate].format(proposal.position))
    return proposals


def back(text: RoundText, actor: Actor, proposals: Collection[int]) -> None:
    with acting_as_creator(text, actor) as action:
        if not _back(action, text, _open_proposals(text, proposals)):
            raise Conflict("You back that already.")


def object_to(text: RoundText, actor: Actor, proposal: int, reason: str) -> None:
    with acting_as_creator(text, actor) as action:
        [open_proposal] = _open_proposals(text, [proposal])
        reason = required(reason, "the reason for your objection")
        _take_stance(action, text, [open_proposal], backs=False, reason=reason)
        action.log("objected", text, position=open_proposal.position, proposal=open_proposal, note=reason)


def retract(text: RoundText, actor: Actor, proposal: int) -> None:
    """Takes back one's backing or objection. A proposal that no one backs is withdrawn."""
    with acting_as_creator(text, actor) as action:
        [open_proposal] = _open_proposals(text, [proposal])
        deleted, _ = open_proposal.stances.filter(member=action.member).delete()
        if not deleted:
            raise Conflict("You neither back that proposal nor object to it.")
        action.log("retracted", text, position=open_proposal.position, proposal=open_proposal)
