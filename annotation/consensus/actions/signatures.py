"""Signing a version, and taking a signature back."""

from annotation.common.errors import Conflict
from annotation.consensus.actions.acting import ActionInProgress
from annotation.consensus.actions.adoption import acting_as_creator
from annotation.consensus.actor import Actor
from annotation.consensus.models import Fate, RoundText
from annotation.consensus.reading.working_text import fingerprint, signers


def sign(text: RoundText, actor: Actor, version: int) -> None:
    with acting_as_creator(text, actor) as current:
        if not text.version:
            raise Conflict("The text can be signed once every segment has been agreed.")
        if version != text.version:
            raise Conflict(
                f"The text has changed, and is now version {text.version}. Read what is new, then sign."
            )
        if current.member.pk in signers(text):
            raise Conflict("You have signed this version already.")
        if own := text.proposals.filter(
            fate=Fate.OPEN, stances__member=current.member, stances__backs=True
        ).first():
            raise Conflict(
                f"You back an open proposal for segment {own.position}. Settle or retract that first."
            )
        text.signatures.create(member=current.member, version=version)
        way_in = "password" if current.member.user_id else "link"
        current.log(f"signed-by-{way_in}", text, note=fingerprint(text))


def unsign(text: RoundText, actor: Actor) -> None:
    with acting_as_creator(text, actor) as current:
        if not drop_signature(current, text):
            raise Conflict("You have not signed this version.")


def drop_signature(current: ActionInProgress, text: RoundText) -> bool:
    dropped, _ = text.signatures.filter(member=current.member, version=text.version).delete()
    if dropped:
        current.log("signature-withdrawn", text)
    return bool(dropped)
