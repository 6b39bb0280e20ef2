"""Describing and removing translations and documents. Their texts come from imports."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import RestrictedError

from annotation.projects import signals
from annotation.projects.errors import Refused
from annotation.projects.models import Document, Kind, Member, Project, Translation
from annotation.projects.projects import lock
from annotation.projects.text import clean_name, name_key
from annotation.projects.wording import quoted

# Each translation is a column of the segments table, beside these.
RESERVED_NAMES = ("document", "segment", "source")


def clean_translation_name(name: str) -> str:
    name = clean_name(name)
    if name_key(name) in RESERVED_NAMES:
        raise Refused(f"A translation cannot be called {quoted(name)}: the exported tables use that name.")
    return name


@transaction.atomic
def describe_translation(
    translation: Translation,
    *,
    name: str,
    kind: str,
    authors: Collection[Member] = (),
    edited_from: Translation | None = None,
) -> None:
    project = translation.project
    lock(project)
    name = clean_translation_name(name)
    if any(
        name_key(other.name) == name_key(name) for other in project.translations.exclude(pk=translation.pk)
    ):
        raise Refused(f"Another translation is called {quoted(name)}.")
    if edited_from and kind != Kind.POST_EDITED:
        raise Refused("Only post-edited MT is made from a system's output.")
    newcomers = set(authors) - set(translation.authors.all())
    signals.authors_adding.send(Translation, translation=translation, members=newcomers)
    translation.name, translation.kind, translation.edited_from = name, kind, edited_from
    translation.save()
    translation.authors.set(authors)
    signals.data_changed.send(Project, project=project)


@transaction.atomic
def remove_text(text: Translation | Document) -> None:
    project = text.project
    lock(project)
    signals.text_removing.send(type(text), text=text)
    try:
        text.delete()
    except RestrictedError:
        raise Refused(f"{quoted(text.name)} has been handed out, judged or set aside, so it stays.") from None
    signals.data_changed.send(Project, project=project)
