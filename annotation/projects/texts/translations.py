"""Describing and removing translations, documents and imported scores. Their texts come from imports."""

from collections.abc import Collection, Iterator

from django.db import transaction
from django.db.models import QuerySet, RestrictedError

from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.projects import signals
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_unless_closed
from annotation.projects.models import (
    NOT_OPTIMAL,
    STATED_KINDS,
    Document,
    JudgementSet,
    Kind,
    Member,
    Project,
    Translation,
)
from annotation.projects.texts.authors import add_authors
from annotation.projects.texts.blanks import set_kind

# Each translation is a column of the segments table, beside these.
RESERVED_NAMES = ("document", "segment", "source")


def clean_translation_name(name: str) -> str:
    name = clean_name(name)
    if name_key(name) in RESERVED_NAMES:
        raise Refused(f"A translation cannot be called {quoted(name)}: the exported tables use that name.")
    return name


def _changes_in_words(
    translation: Translation,
    name: str,
    kind: str,
    authors: Collection[Member],
    edited_from: Translation | None,
) -> Iterator[str]:
    if name != translation.name:
        yield f"Renamed the translation {translation.name} to {name}."
    if kind != translation.kind:
        yield f"Changed the kind of {name} from “{Kind(translation.kind).label}” to “{Kind(kind).label}”."
    if edited_from != translation.edited_from:
        if edited_from:
            yield f"Stated that {name} is edited from {edited_from.name}."
        else:
            yield f"No longer stated what {name} is edited from."
    former_authors = list(translation.authors.all())
    if added := [author.label for author in authors if author not in former_authors]:
        yield f"Named {listed(added, 100)} as author of {name}."
    if removed := [author.label for author in former_authors if author not in authors]:
        yield f"No longer named {listed(removed, 100)} as author of {name}."


def possible_origins(translation: Translation) -> QuerySet[Translation]:
    """The systems whose output it can have been post-edited from."""
    return translation.project.translations.filter(kind=Kind.MACHINE).exclude(pk=translation.pk)


def _check_origin(translation: Translation, kind: str, edited_from: Translation | None) -> None:
    if edited_from is None:
        return
    if kind != Kind.POST_EDITED:
        raise Refused("Only post-edited MT is made from a system's output.")
    if edited_from != translation.edited_from and edited_from not in possible_origins(translation):
        raise Refused(f"{quoted(edited_from.name)} is not the output of another system.")


@transaction.atomic
def describe_translation(
    translation: Translation,
    *,
    name: str,
    kind: str,
    authors: Collection[Member] = (),
    edited_from: Translation | None = None,
    actor: str = COMMAND,
) -> None:
    project = translation.project
    lock_unless_closed(project)
    name = clean_translation_name(name)
    others = project.translations.exclude(pk=translation.pk)
    if any(name_key(other.name) == name_key(name) for other in others):
        raise Refused(f"Another translation is called {quoted(name)}.")
    if translation.is_published:
        kind = translation.kind
        edited_from = translation.edited_from
        authors = {*authors, *translation.authors.all()}
        if kind == Kind.UNCONVERGED and not name.endswith(NOT_OPTIMAL):
            raise Refused(f"It did not converge, so its name must end with {quoted(NOT_OPTIMAL)}.")
    else:
        _check_origin(translation, kind, edited_from)
    changes = list(_changes_in_words(translation, name, kind, authors, edited_from))
    add_authors(translation, authors, actor)
    if changes:
        log_event(project, actor, " ".join(changes))
    translation.name = name
    set_kind(translation, kind)
    translation.edited_from = edited_from
    translation.save()
    translation.authors.set(authors)
    signals.data_changed.send(Project, project=project)


@transaction.atomic
def state_kind(
    project: Project, translations: Collection[Translation], kind: str, actor: str = COMMAND
) -> int:
    """Says how translations of no stated kind were made. Returns how many gaps have become empty outputs."""
    lock_unless_closed(project)
    if kind not in dict(STATED_KINDS):
        raise Refused(f"A kind is one of {listed(dict(STATED_KINDS))}.")
    chosen = [translation.pk for translation in translations]
    unstated = list(project.translations.filter(pk__in=chosen, kind=Kind.NOT_STATED))
    if not unstated:
        raise Refused("Tick a translation whose kind is not stated.")
    empty_outputs = sum(set_kind(translation, kind) for translation in unstated)
    log_event(project, actor, f"Stated the kind of {listed(unstated, 100)} as {kind}.")
    signals.data_changed.send(Project, project=project)
    return empty_outputs


@transaction.atomic
def remove_text(text: Translation | Document | JudgementSet, actor: str = COMMAND) -> None:
    project = text.project
    lock_unless_closed(project)
    signals.text_removing.send(type(text), text=text)
    try:
        text.delete()
    except RestrictedError:
        raise Refused(f"{quoted(text.name)} is used in work, judgements or a round, so it stays.") from None
    log_event(project, actor, f"Removed the {text._meta.verbose_name} {text.name}.")
    signals.data_changed.send(Project, project=project)
