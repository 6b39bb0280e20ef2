"""Renaming and retiring documents."""

from django.db import transaction

from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import name_key
from annotation.projects import signals
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_unless_closed
from annotation.projects.models import Document, Judgement, Project


def _without(names: list[str], name: str) -> list[str]:
    return [other for other in names if name_key(other) != name_key(name)]


@transaction.atomic
def rename_document(document: Document, name: str, actor: str = COMMAND) -> None:
    """Files that use the old name go on finding the document, until another is given that name."""
    project = document.project
    lock_unless_closed(project)
    document.refresh_from_db()
    name = clean_name(name)
    if name == document.name:
        return
    for other in project.documents.exclude(pk=document.pk):
        if name_key(other.name) == name_key(name):
            raise Refused(f"Another document is called {quoted(other.name)}.")
        if _without(other.former_names, name) != other.former_names:
            other.former_names = _without(other.former_names, name)
            other.save(update_fields=["former_names"])
    log_event(project, actor, f"Renamed the document {document.name} to {name}.")
    document.former_names = _without([*document.former_names, document.name], name)
    document.name = name
    document.save(update_fields=["name", "former_names"])
    signals.data_changed.send(Project, project=project)


def effects_of_retiring(document: Document) -> list[str]:
    """In sentences."""
    columns = document.assignments.columns().counted()
    judgements = Judgement.objects.filter(segment__document=document).counted()
    counts = {
        "segment rating": columns.ratings().count(),
        "document rating": columns.exclude(scores={}).count(),
        "imported score": judgements.count(),
    }
    effects = ["It is no longer handed out, and is in no result or table of ratings."]
    if lost := listed(counted(count, noun) for noun, count in counts.items() if count):
        effects.append(f"No longer counted: {lost}.")
    if open_work := document.assignments.open().count():
        effects.append(f"Taken from their raters: {counted(open_work, 'open assignment')}.")
    if rounds := listed(document.round_texts.values_list("round__name", flat=True)):
        effects.append(f"It stays in the consensus of {rounds}.")
    effects.append("Its texts and ratings are kept, work done stays paid, and you can bring it back.")
    return effects


@transaction.atomic
def set_retired(document: Document, is_retired: bool, actor: str = COMMAND) -> None:
    project = document.project
    lock_unless_closed(project)
    document.is_retired = is_retired
    if not Document.objects.filter(pk=document.pk, is_retired=not is_retired).update(is_retired=is_retired):
        return
    log_event(project, actor, f"{'Retired' if is_retired else 'Brought back'} the document {document.name}.")
    if is_retired:
        signals.document_retired.send(Document, document=document, actor=actor)
    signals.data_changed.send(Project, project=project)
