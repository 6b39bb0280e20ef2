"""Completing the rounds that format 1 stored with what it did not keep.

A migration runs this too, so it takes its models from a registry and uses none of their methods.
"""

from django.apps.registry import Apps
from django.db.models import Exists, F, OuterRef


def complete_rounds(apps: Apps, project_id: int) -> None:
    """Notes which drafts began empty, and makes those who wrote the others authors of what was published."""
    drafts = apps.get_model("consensus", "Draft").objects.filter(text__round__project=project_id)
    texts = apps.get_model("projects", "TranslatedSegment").objects
    in_origin = texts.filter(translation=OuterRef("origin"), segment__document=OuterRef("text__document"))
    drafts.exclude(origin=None).filter(~Exists(in_origin)).update(began_empty=True)

    publications = apps.get_model("consensus", "HistoryEntry").objects.filter(
        round__project=project_id, action__startswith="published"
    )
    for edition in apps.get_model("consensus", "Edition").objects.filter(round__project=project_id):
        # An edition carries on the documents of those before it.
        until_then = publications.filter(
            round=edition.round_id,
            translation__lte=edition.translation_id,
            translation__kind=edition.translation.kind,
        )
        used = drafts.filter(text__in=until_then.values("text"), began_empty=False).exclude(handed_in_at=None)
        writers = used.annotate(writer=F("origin__authors")).values_list("writer", flat=True)
        edition.translation.authors.add(*filter(None, writers))
