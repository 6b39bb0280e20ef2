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


def _published_from(translation: Translation) -> list[Translation]:
    """What rounds have published from it as a draft. Those hold its authors' sentences too."""
    editions = Translation.objects.filter(
        edition__round__texts__drafts__origin=translation,
        edition__round__texts__drafts__began_empty=False,
    )
    return list(editions.distinct())


def effects_of_naming(translation: Translation, members: Collection[Member]) -> list[str]:
    """What would become of the ratings and the work of those who are not yet its authors."""
    return [
        effect
        for written in [translation, *_published_from(translation)]
        for effect in _own_effects(written, members)
    ]


def _own_effects(translation: Translation, members: Collection[Member]) -> list[str]:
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
        work = member.assignments.filter(columns__translation=translation)
        unstarted = work.unstarted().count()
        if begun := work.open().count() - unstarted:
            effects.append(
                f"{member.label} has begun to rate {translation.name} in {counted(begun, 'assignment')}. "
                f"They can finish, but their ratings of {translation.name} will not count."
            )
        if unstarted:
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
    for written in [translation, *_published_from(translation)]:
        newcomers = set(authors) - set(written.authors.all())
        for effect in _own_effects(written, authors):
            log_event(written.project, actor, effect)
        written.authors.add(*newcomers)
        signals.authors_added.send(Translation, translation=written, members=newcomers)
        if newcomers:
            signals.data_changed.send(Project, project=written.project)
