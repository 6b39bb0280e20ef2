"""The one way in which a source or a text gets another wording."""

from collections.abc import Collection

from django.db import transaction

from annotation.common.bulk_writes import update_rows
from annotation.common.phrasing import counted, listed
from annotation.corrections.changes import BATCH, TextChange, TextCorrection
from annotation.corrections.effects import CorrectionSummary, Effects
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_unless_closed
from annotation.projects.models import Correction, Project, Segment, TranslatedSegment
from annotation.projects.signals import data_changed


def preview_corrections(
    project: Project, corrections: Collection[TextCorrection], *, rate_again: bool = False
) -> CorrectionSummary:
    """What `correct_texts` would return. It changes nothing."""
    return Effects(project, corrections, lock=False).summary(rate_again=rate_again)


def _store_wordings(changes: list[TextChange]) -> None:
    sources = [
        Segment(pk=change.segment.pk, source=change.new) for change in changes if not change.translation
    ]
    update_rows(Segment, sources, ["source"])
    texts = (
        TranslatedSegment(translation=change.translation, segment=change.segment, text=change.new)
        for change in changes
        if change.translation
    )
    TranslatedSegment.objects.bulk_create(
        texts, BATCH, update_conflicts=True, unique_fields=["translation", "segment"], update_fields=["text"]
    )


def _store_history(changes: list[TextChange], actor: str, *, rate_again: bool) -> None:
    corrections = (
        Correction(
            segment=change.segment,
            translation=change.translation,
            old=change.old,
            new=change.new,
            rate_again=rate_again,
            actor=actor,
        )
        for change in changes
    )
    Correction.objects.bulk_create(corrections, BATCH)


def _log(project: Project, effects: Effects, actor: str, *, rate_again: bool) -> None:
    event = f"Corrected {listed((change.label for change in effects.changes), 5)}."
    if rate_again:
        given_back = counted(len(effects.ratings.to_give_back), "assignment")
        event += f" Asked for new ratings, and gave back {given_back}."
    log_event(project, actor, event)


@transaction.atomic
def correct_texts(
    project: Project,
    corrections: Collection[TextCorrection],
    *,
    rate_again: bool = False,
    actor: str = COMMAND,
) -> CorrectionSummary:
    """Ratings of the old wordings are kept unless `rate_again`. Doing it twice changes nothing more."""
    lock_unless_closed(project)
    effects = Effects(project, corrections, lock=True)
    summary = effects.summary(rate_again=rate_again)
    if not effects.changes:
        return summary
    effects.rounds.store(actor, sign_again=rate_again)
    _store_wordings(effects.changes)
    _store_history(effects.changes, actor, rate_again=rate_again)
    effects.imports.store(rate_again=rate_again)
    effects.ratings.store(effects.new_wordings, rate_again=rate_again)
    _log(project, effects, actor, rate_again=rate_again)
    data_changed.send(Project, project=project)
    return summary
