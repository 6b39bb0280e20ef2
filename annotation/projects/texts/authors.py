"""Naming a translation's authors. What they have said of it does not count while they are named."""

from collections.abc import Collection

from django.db.models import Q

from annotation.common.phrasing import counted, listed
from annotation.projects import signals
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.models import Judgement, Member, Project, Translation


def ratings_by(translation: Translation, members: Collection[Member]) -> str:
    """How much of theirs would count if they were not its authors, in words. Empty for nothing."""
    columns = translation.columns.filter(assignment__member__in=members, is_repeat=False).of_counted_work()
    judgements = Judgement.objects.filter(translation=translation, rater__in=members, is_outdated=False)
    counts = {
        "segment rating": columns.ratings().count(),
        "document rating": columns.exclude(scores={}).count(),
        "imported judgement": judgements.exclude(
            Q(rater__is_left_out=True) | Q(segment__document__is_retired=True)
        ).count(),
    }
    return listed(counted(count, noun) for noun, count in counts.items() if count)


def effects_of_naming(translation: Translation, members: Collection[Member]) -> list[str]:
    """What would become of the ratings and the work of those who are not yet its authors."""
    authors = set(translation.authors.all())
    effects = []
    for member in members:
        if member in authors:
            continue
        if ratings := ratings_by(translation, [member]):
            effects.append(
                f"{member.label} has rated {translation.name}. "
                f"With them as author, these stop counting: {ratings}."
            )
        if unstarted := member.assignments.filter(columns__translation=translation).unstarted().count():
            assignments = counted(unstarted, "unstarted assignment")
            effects.append(
                f"Taken back from {member.label}, since it shows {translation.name}: {assignments}."
            )
    return effects


def effects_of_unnaming(translation: Translation, remaining: Collection[Member]) -> list[str]:
    if translation.is_published:
        # Its authors stay.
        return []
    return [
        f"{author.label} is no longer an author of {translation.name}, so these count again: {ratings}."
        for author in translation.authors.all()
        if author not in remaining and (ratings := ratings_by(translation, [author]))
    ]


def add_authors(translation: Translation, authors: Collection[Member], actor: str = COMMAND) -> None:
    """The caller holds the project's lock."""
    newcomers = set(authors) - set(translation.authors.all())
    for effect in effects_of_naming(translation, authors):
        log_event(translation.project, actor, effect)
    translation.authors.add(*newcomers)
    signals.authors_added.send(Translation, translation=translation, members=newcomers)
    if newcomers:
        signals.data_changed.send(Project, project=translation.project)
