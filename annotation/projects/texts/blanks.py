"""What a blank line or cell means. From a system it is an empty output, and from anyone else a gap."""

from django.db.models import Q

from annotation.common.bulk_writes import insert_rows
from annotation.projects.models import Blank, Judgement, Kind, OutsidePostEdit, TranslatedSegment, Translation


def _blanks_to_empty_outputs(translation: Translation) -> int:
    unfilled = translation.blanks.exclude(segment__in=translation.texts.values("segment"))
    rows = [(translation.pk, segment_id, "") for segment_id in unfilled.values_list("segment", flat=True)]
    translation.blanks.all().delete()
    return insert_rows(TranslatedSegment, ["translation_id", "segment_id", "text"], rows)


def _empty_outputs_to_blanks(translation: Translation) -> None:
    """Those that raters have been given or have judged stay."""
    if translation.columns.exists() or translation.exercises.exists():
        return
    judged = Judgement.objects.filter(translation=translation).values("segment")
    edited = OutsidePostEdit.objects.filter(translation=translation).values("segment")
    empty_outputs = translation.texts.filter(text="", is_joined=False)
    unused = empty_outputs.exclude(Q(segment__in=judged) | Q(segment__in=edited))
    rows = [(translation.pk, segment_id) for segment_id in unused.values_list("segment", flat=True)]
    unused.delete()
    insert_rows(Blank, ["translation_id", "segment_id"], rows)


def set_kind(translation: Translation, kind: str) -> int:
    """Returns how many gaps have become empty outputs. The caller holds the project's lock."""
    was_system = translation.kind == Kind.MACHINE
    translation.kind = kind
    translation.save(update_fields=["kind"])
    if kind == Kind.MACHINE:
        return _blanks_to_empty_outputs(translation)
    if was_system:
        _empty_outputs_to_blanks(translation)
    return 0
