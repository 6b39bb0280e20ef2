"""What creators do: propose, back, object and sign."""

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
    current: ActionInProgress, text: RoundText, proposals: Collection[Proposal], backs: bool, reason: str = ""
) -> None:
    Stance.objects.bulk_create(
        [Stance(proposal=each, member=current.member, backs=backs, reason=reason) for each in proposals],
        update_conflicts=True,
        unique_fields=["proposal", "member"],
        update_fields=["backs", "reason"],
    )
    if backs:
        # Whoever backs a change has something better.
        drop_signature(current, text)


def _back(current: ActionInProgress, text: RoundText, proposals: Collection[Proposal]) -> int:
    backed = Stance.objects.filter(proposal__in=proposals, member=current.member, backs=True)
    known = set(backed.values_list("proposal", flat=True))
    new = [each for each in proposals if each.pk not in known]
    for each in new:
        current.log("backed", text, position=each.position, proposal=each)
    if new:
        _take_stance(current, text, new, backs=True)
    return len(new)


def _put_forward(current: ActionInProgress, text: RoundText, wordings: Mapping[int, str], reason: str) -> int:
    """Proposes each wording, or backs it if it has been proposed already. Counts what that changed."""
    standing = {(each.position, each.wording): each for each in text.proposals.filter(fate=Fate.OPEN)}
    new = Proposal.objects.bulk_create(
        Proposal(
            text=text,
            position=at,
            author=current.member,
            wording=wording,
            reason=reason,
            pass_number=text.pass_number,
        )
        for at, wording in wordings.items()
        if (at, wording) not in standing
    )
    for each in new:
        current.log("proposed", text, position=each.position, proposal=each, note=reason)
    if new:
        _take_stance(current, text, new, backs=True)
    return len(new) + _back(current, text, [standing[each] for each in wordings.items() if each in standing])


def propose(
    text: RoundText, actor: Actor, position: int, wording: str, reason: str, replaces: int | None
) -> None:
    """`replaces` is the adopted proposal that the proposer saw as the working text, if there was one."""
    with acting_as_creator(text, actor) as current:
        check_position(text, position)
        wording, reason = required(wording, "the text that you propose"), clean_text(reason)
        adopted, working = working_text(text).get(position, (None, ""))
        if adopted != replaces:
            raise Conflict(
                f"The working text of segment {position} changed while you wrote. Read it, "
                "then send yours again."
            )
        if wording == working:
            raise Refused("That is the working text already.")
        draft = next((each for each in drafts_of(text) if each.wordings[position] == wording), None)
        reason = reason or (f"{draft.label} as it stands." if draft else required(reason, "your reason"))
        if not _put_forward(current, text, {position: wording}, reason):
            raise Conflict("You back that text already.")


def take_draft(text: RoundText, actor: Actor, label: str, positions: Collection[int]) -> None:
    """One step for a run of segments. Those that have a working text are passed over."""
    with acting_as_creator(text, actor) as current:
        draft = next((each for each in drafts_of(text) if each.label == label), None)
        if draft is None:
            raise Refused("There is no such draft.")
        for position in positions:
            check_position(text, position)
        working = working_text(text)
        wordings = {at: draft.wordings[at] for at in sorted(set(positions)) if at not in working}
        if not _put_forward(current, text, wordings, f"{label} as it stands."):
            raise Conflict("Those segments are agreed already, or you back that draft in them.")


def agree_identical(text: RoundText, actor: Actor) -> None:
    with acting_as_creator(text, actor) as current:
        drafts, working = drafts_of(text), working_text(text)
        wordings = {
            at: drafts[0].wordings[at]
            for at in text.positions
            if at not in working and len({comparable(draft.wordings[at]) for draft in drafts}) == 1
        }
        if not _put_forward(current, text, wordings, "All drafts have it."):
            raise Conflict("No segment with identical drafts is waiting for you.")


def _open_proposals(text: RoundText, ids: Collection[int]) -> list[Proposal]:
    proposals = list(text.proposals.filter(pk__in=ids))
    if not ids or len(proposals) < len(set(ids)):
        raise Refused("This text has no such proposal.")
    if closed := next((each for each in proposals if each.fate != Fate.OPEN), None):
        raise Conflict(TOO_LATE[closed.fate].format(closed.position))
    return proposals


def back(text: RoundText, actor: Actor, proposals: Collection[int]) -> None:
    with acting_as_creator(text, actor) as current:
        if not _back(current, text, _open_proposals(text, proposals)):
            raise Conflict("You back that already.")


def object_to(text: RoundText, actor: Actor, proposal: int, reason: str) -> None:
    with acting_as_creator(text, actor) as current:
        [found], reason = _open_proposals(text, [proposal]), required(reason, "the reason for your objection")
        _take_stance(current, text, [found], backs=False, reason=reason)
        current.log("objected", text, position=found.position, proposal=found, note=reason)


def retract(text: RoundText, actor: Actor, proposal: int) -> None:
    """Takes back one's backing or objection. A proposal that no one backs is withdrawn."""
    with acting_as_creator(text, actor) as current:
        [found] = _open_proposals(text, [proposal])
        if not found.stances.filter(member=current.member).delete()[0]:
            raise Conflict("You neither back that proposal nor object to it.")
        current.log("retracted", text, position=found.position, proposal=found)
