"""The round's list of terms."""

from annotation.common.cleaning import clean_name
from annotation.common.errors import Conflict, Refused
from annotation.common.phrasing import quoted
from annotation.common.sameness import name_key
from annotation.consensus.actions.acting import acting, required
from annotation.consensus.actor import Actor
from annotation.consensus.models import PanelRole, Round
from annotation.consensus.reading.history import TERM_ARROW
from annotation.consensus.reading.term_matching import Phrase

MOST_TERMS = 500


def add_term(round: Round, actor: Actor, source: str, target: str) -> None:
    with acting(round, actor, [PanelRole.CREATOR]) as action:
        source = clean_name(required(source, "the term"))
        target = clean_name(required(target, "its translation"))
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
        action.log("term-added", note=source + TERM_ARROW + target)


def remove_term(round: Round, actor: Actor, term: int) -> None:
    with acting(round, actor, [PanelRole.CREATOR]) as action:
        listed_term = round.terms.filter(pk=term).first()
        if listed_term is None:
            raise Conflict("That term is no longer in the list.")
        action.log("term-removed", note=listed_term.source + TERM_ARROW + listed_term.target)
        listed_term.delete()
