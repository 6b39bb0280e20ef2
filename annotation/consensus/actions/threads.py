"""Threads, and the round's list of terms."""

from annotation.common.cleaning import clean_text
from annotation.common.errors import Conflict, Forbidden, Refused
from annotation.consensus.actions.acting import acting, check_open, check_position, required
from annotation.consensus.actions.adoption import advance
from annotation.consensus.actor import Actor
from annotation.consensus.models import PanelRole, RoundText, Thread

PANEL = (PanelRole.CREATOR, PanelRole.ADVISER)


def _thread(text: RoundText, key: int) -> Thread:
    if found := text.threads.filter(pk=key).first():
        return found
    raise Refused("This text has no such thread.")


def comment(
    text: RoundText,
    actor: Actor,
    body: str,
    position: int | None = None,
    quote: str = "",
    thread: int | None = None,
) -> None:
    """Opens a thread, or adds to one, which opens it again if it was resolved."""
    with acting(text.round, actor, PANEL) as current:
        check_open(text)
        body = required(body, "your comment")
        if position is not None:
            check_position(text, position)
        if thread is None:
            found = Thread(text=text, position=position, quote=clean_text(quote), opener=current.member)
        else:
            found = _thread(text, thread)
        found.last_speaker, found.is_resolved = current.member, False
        found.save()
        current.log("commented", text, position=found.position, thread=found, note=body)
        advance(current, text)


def resolve(text: RoundText, actor: Actor, thread: int, last_comment: int | None = None) -> None:
    """With `last_comment`, only if no one has said more since."""
    with acting(text.round, actor, PANEL) as current:
        check_open(text)
        found = _thread(text, thread)
        if current.member.pk not in {*current.creators, found.opener_id}:
            raise Forbidden("Advisers resolve only their own threads.")
        if found.is_resolved:
            raise Conflict("That thread has been resolved already.")
        if (
            last_comment
            and text.history.filter(thread=found, action="commented", pk__gt=last_comment).exists()
        ):
            raise Conflict("Someone has just added to that thread. Read it first.")
        found.is_resolved = True
        found.save(update_fields=["is_resolved"])
        current.log("resolved", text, position=found.position, thread=found)
        advance(current, text)
