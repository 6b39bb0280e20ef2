"""Threads, and the round's list of terms."""

from annotation.consensus.models import Part, Round, Text, Thread
from annotation.consensus.settling import settle
from annotation.consensus.sitting import Actor, check_open, check_position, required, sitting
from annotation.consensus.words import Phrase
from annotation.projects.errors import Conflict, Forbidden, Refused
from annotation.projects.text import clean_name, clean_text, name_key
from annotation.projects.wording import quoted

PANEL = (Part.CREATOR, Part.ADVISER)
MOST_TERMS = 500


def _thread(text: Text, key: int) -> Thread:
    if found := text.threads.filter(pk=key).first():
        return found
    raise Refused("This text has no such thread.")


def comment(
    text: Text,
    actor: Actor,
    body: str,
    position: int | None = None,
    quote: str = "",
    thread: int | None = None,
) -> None:
    """Opens a thread, or adds to one, which opens it again if it was resolved."""
    with sitting(text.round, actor, PANEL) as current:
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
        settle(current, text)


def resolve(text: Text, actor: Actor, thread: int, last_comment: int | None = None) -> None:
    """With `last_comment`, only if no one has said more since."""
    with sitting(text.round, actor, PANEL) as current:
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
        settle(current, text)


def add_term(round: Round, actor: Actor, source: str, target: str) -> None:
    with sitting(round, actor, [Part.CREATOR]) as current:
        source, target = (
            clean_name(required(source, "the term")),
            clean_name(required(target, "its translation")),
        )
        if not (Phrase(source).forms and Phrase(target).forms):
            raise Refused("Give the term and its translation.")
        known = {name_key(term.source): term for term in round.terms.all()}
        if decided := known.get(name_key(source)):
            raise Conflict(
                f"{quoted(source)} has been decided as {quoted(decided.target)}. Remove that first."
            )
        if len(known) >= MOST_TERMS:
            raise Refused(f"A round has at most {MOST_TERMS} terms.")
        round.terms.create(source=source, target=target)
        current.log("term-added", note=f"{source} → {target}")


def remove_term(round: Round, actor: Actor, term: int) -> None:
    with sitting(round, actor, [Part.CREATOR]) as current:
        found = round.terms.filter(pk=term).first()
        if found is None:
            raise Conflict("That term is no longer in the list.")
        current.log("term-removed", note=f"{found.source} → {found.target}")
        found.delete()
