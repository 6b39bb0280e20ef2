"""Commenting in threads, and resolving them."""

from annotation.common.cleaning import clean_text
from annotation.common.errors import Conflict, Forbidden, Refused
from annotation.consensus.actions.acting import ActionInProgress, acting, check_open, check_position, required
from annotation.consensus.actions.adoption import advance
from annotation.consensus.actor import Actor
from annotation.consensus.models import PanelRole, RoundText, Thread

PANEL = (PanelRole.CREATOR, PanelRole.ADVISER)


def _thread(text: RoundText, thread_id: int) -> Thread:
    if thread := text.threads.filter(pk=thread_id).first():
        return thread
    raise Refused("This text has no such thread.")


def _log_on_thread(action: ActionInProgress, what: str, thread: Thread, note: str = "") -> None:
    action.log(
        what,
        thread.text,
        position=thread.position,
        last_position=thread.last_position,
        thread=thread,
        note=note,
    )


def comment(
    text: RoundText,
    actor: Actor,
    body: str,
    position: int | None = None,
    quote: str = "",
    thread: int | None = None,
    last_position: int | None = None,
) -> None:
    """Opens a thread, or adds to one, which opens it again if it was resolved."""
    with acting(text.round, actor, PANEL) as action:
        check_open(text)
        body = required(body, "your comment")
        if position is not None:
            check_position(text, position)
        if last_position is not None:
            check_position(text, last_position)
            if position is None or last_position < position:
                raise Refused("The last segment must come after the first.")
        if thread is None:
            discussion = Thread(text=text, position=position, quote=clean_text(quote), opener=action.member)
            if last_position != position:
                discussion.last_position = last_position
        else:
            discussion = _thread(text, thread)
        discussion.last_speaker = action.member
        discussion.is_resolved = False
        discussion.save()
        _log_on_thread(action, "commented", discussion, note=body)
        advance(action, text)


def resolve(text: RoundText, actor: Actor, thread: int, last_comment: int | None = None) -> None:
    """With `last_comment`, only if no one has said more since."""
    with acting(text.round, actor, PANEL) as action:
        check_open(text)
        discussion = _thread(text, thread)
        if action.member.pk not in {*action.creators, discussion.opener_id}:
            raise Forbidden("Advisers resolve only their own threads.")
        if discussion.is_resolved:
            raise Conflict("That thread has been resolved already.")
        comments = text.history.filter(thread=discussion, action="commented")
        if last_comment and comments.filter(pk__gt=last_comment).exists():
            raise Conflict("Someone has just added to that thread. Read it first.")
        discussion.is_resolved = True
        discussion.save(update_fields=["is_resolved"])
        _log_on_thread(action, "resolved", discussion)
        advance(action, text)
