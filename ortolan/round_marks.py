"""Showing a panel the errors that raters marked in its drafts, which draws on rating and on rounds."""

from annotation.consensus.actions.marked_errors import show_marked_errors
from annotation.consensus.actor import Actor
from annotation.consensus.models import Draft, Round
from annotation.rating.judgements import marked_texts


def _documents_with_marks(round: Round) -> set[int]:
    """Only a draft that was an existing translation can have been rated."""
    drafts = Draft.objects.filter(text__round=round).exclude(origin=None)
    documents = {
        (name, origin): pk
        for pk, name, origin in drafts.values_list("text__document", "text__document__name", "origin")
    }
    rated = {
        (judged.document, judged.translation_id) for judged in marked_texts(round.project) if judged.spans
    }
    return {documents[key] for key in rated & documents.keys()}


def show_marks(round: Round, actor: Actor) -> int:
    """Returns in how many documents the panel now sees them."""
    return show_marked_errors(round, actor, _documents_with_marks(round))
