"""Signing a version, and taking a signature back."""

from annotation.common.errors import Conflict
from annotation.consensus.actions.acting import ActionInProgress
from annotation.consensus.actions.adoption import acting_as_creator
from annotation.consensus.actor import Actor
from annotation.consensus.models import Fate, Proposal, RoundText
from annotation.consensus.reading.working_text import fingerprint, signers


def sign(text: RoundText, actor: Actor, version: int) -> None:
    with acting_as_creator(text, actor) as action:
        if not text.version:
            raise Conflict("The text can be signed once every segment has been agreed.")
        if version != text.version:
            raise Conflict(
                f"The text has changed, and is now version {text.version}. Read what is new, then sign."
            )
        if action.member.pk in signers(text):
            raise Conflict("You have signed this version already.")
        if proposal := backed_proposal(action, text):
            raise Conflict(
                f"You back an open proposal for segment {proposal.position}. Settle or retract that first."
            )
        add_signature(action, text)


def backed_proposal(action: ActionInProgress, text: RoundText) -> Proposal | None:
    """Whoever backs an open proposal has something better, and cannot sign."""
    return text.proposals.filter(fate=Fate.OPEN, stances__member=action.member, stances__backs=True).first()


def add_signature(action: ActionInProgress, text: RoundText) -> None:
    text.signatures.create(member=action.member, version=text.version)
    signed_in_by = "password" if action.member.user_id else "link"
    action.log(f"signed-by-{signed_in_by}", text, note=fingerprint(text))


def unsign(text: RoundText, actor: Actor) -> None:
    with acting_as_creator(text, actor) as action:
        if not drop_signature(action, text):
            raise Conflict("You have not signed this version.")


def drop_signature(action: ActionInProgress, text: RoundText) -> bool:
    dropped, _ = text.signatures.filter(member=action.member, version=text.version).delete()
    if dropped:
        action.log("signature-withdrawn", text)
    return bool(dropped)
