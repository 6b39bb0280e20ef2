"""What a round does when a source that it works on, or machine output that it has seen, is changed."""

from collections.abc import Collection, Mapping

from django.db.models import QuerySet

from annotation.consensus.actions.acting import acting
from annotation.consensus.actions.adoption import void_signatures
from annotation.consensus.actor import Actor
from annotation.consensus.models import PUBLICATIONS, HistoryEntry, RoundText, SeenOutput, Stage
from annotation.projects.models import Translation


def texts_shown_with(translation: Translation) -> QuerySet[RoundText]:
    """The round texts whose panels have the translation before them as machine output."""
    shown = RoundText.objects.filter(
        round__history__action="machine-shown", round__history__translation=translation
    )
    return shown.exclude(stage=Stage.DRAFTING)


def keep_output_as_seen(translation: Translation, document_ids: Collection[int]) -> None:
    """Call it, with the project's lock, before the translation's texts in these documents change."""
    for text in texts_shown_with(translation).exclude(seen_outputs__translation=translation):
        if text.document_id not in document_ids:
            continue
        in_document = translation.texts.filter(segment__document=text.document_id)
        wordings = list(in_document.order_by("segment__position").values_list("segment__position", "text"))
        # A panel that has seen none of it, sees it when it comes, unless a record says that it did not.
        if wordings or text.ending or text.history.filter(action__in=PUBLICATIONS).exists():
            SeenOutput.objects.create(text=text, translation=translation, wordings=wordings)


def note_corrected_sources(
    text: RoundText, old_sources: Mapping[int, str], coordinator: str, *, sign_again: bool
) -> None:
    """`old_sources` go by position. The history keeps them, and a published record goes on showing them."""
    # Not through `acting`, since a closed project's sources can be corrected too.
    HistoryEntry.objects.bulk_create(
        HistoryEntry(
            round=text.round,
            text=text,
            position=position,
            action="source-corrected",
            coordinator=coordinator,
            version=text.version,
            note=source,
        )
        for position, source in old_sources.items()
    )
    if sign_again and text.stage != Stage.PUBLISHED:
        with acting(text.round, Actor(coordinator=coordinator)) as action:
            void_signatures(action, text)
