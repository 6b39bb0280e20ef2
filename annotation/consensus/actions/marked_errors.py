"""Letting a panel see the errors that raters marked in its drafts."""

from collections.abc import Collection

from annotation.common.errors import Conflict
from annotation.consensus.actions.acting import acting
from annotation.consensus.actor import Actor
from annotation.consensus.models import ERRORS_SHOWN, Round, Stage


def show_marked_errors(round: Round, actor: Actor, documents: Collection[int]) -> int:
    """For good, in those of the documents that are not published. Returns how many those are."""
    with acting(round, actor) as action:
        unpublished = round.texts.filter(document__in=documents, ending="").exclude(stage=Stage.PUBLISHED)
        texts = list(unpublished.exclude(history__action=ERRORS_SHOWN))
        if not texts:
            raise Conflict("No rater has marked an error in a draft that the panel is not shown already.")
        for text in texts:
            action.log(ERRORS_SHOWN, text)
    return len(texts)
