"""Adding documents to a round and dropping them, and abandoning the round. Nothing is deleted."""

from collections.abc import Collection

from django.db.models import Count

from annotation.common.errors import Conflict, Refused
from annotation.common.phrasing import listed
from annotation.consensus.actions.acting import ActionInProgress, acting, required
from annotation.consensus.actions.adoption import advance
from annotation.consensus.actions.existing_drafts import take_same_drafts
from annotation.consensus.actions.owed_drafts import settle_drafts
from annotation.consensus.actor import Actor
from annotation.consensus.models import Ending, Round, RoundText, Stage
from annotation.projects.models import Document


def create_texts(round: Round, documents: Collection[Document]) -> list[RoundText]:
    chosen = round.project.documents.filter(pk__in=[document.pk for document in documents])
    with_lengths = chosen.annotate(length=Count("segments")).order_by("position")
    return RoundText.objects.bulk_create(
        RoundText(round=round, document=document, length=document.length) for document in with_lengths
    )


def add_documents(round: Round, actor: Actor, documents: Collection[Document]) -> None:
    """One that was dropped or abandoned goes on where it stood, with the present panel."""
    with acting(round, actor) as action:
        if not documents:
            raise Refused("Choose at least one document.")
        known = list(round.texts.filter(document__in=documents).select_related("document"))
        if present := [text.document.name for text in known if not text.ending]:
            raise Conflict(f"The round has {listed(present)} already.")
        for text in known:
            text.ending = ""
            text.save(update_fields=["ending"])
            action.log("brought-back", text)
        new = create_texts(round, set(documents) - {text.document for text in known})
        for text in new:
            action.log("document-added", text)
        take_same_drafts(round, new)
        settle_drafts(action, [*known, *new])
        for text in known:
            advance(action, text)


def _end(action: ActionInProgress, texts: list[RoundText], ending: Ending, reason: str) -> None:
    reason = required(reason, "the reason. The panel sees it, and it stands in the record")
    RoundText.objects.filter(pk__in=[text.pk for text in texts]).update(ending=ending)
    for text in texts:
        action.log(ending, text, note=reason)


def drop_documents(round: Round, actor: Actor, documents: Collection[Document], reason: str) -> None:
    with acting(round, actor) as action:
        if not documents:
            raise Refused("Choose at least one document.")
        at_work = round.texts.filter(document__in=documents, ending="").exclude(stage=Stage.PUBLISHED)
        texts = list(at_work.select_related("document"))
        if others := set(documents) - {text.document for text in texts}:
            names = listed(sorted(document.name for document in others))
            raise Conflict(f"Only what the panel is working on can be dropped, and not {names}.")
        _end(action, texts, Ending.DROPPED, reason)


def abandon(round: Round, actor: Actor, reason: str) -> None:
    """Ends the work on every text that is not published. Sealed drafts stay sealed."""
    with acting(round, actor) as action:
        texts = list(round.texts.filter(ending="").exclude(stage=Stage.PUBLISHED))
        if not texts:
            raise Conflict("The panel is working on nothing, so there is nothing to abandon.")
        _end(action, texts, Ending.ABANDONED, reason)
