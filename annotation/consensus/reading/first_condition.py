"""The method's first condition, by what the project knows now of who made the drafts, and how."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from django.db.models import QuerySet

from annotation.consensus.models import Draft, RoundText
from annotation.consensus.reading.sealed_drafts import unsealed
from annotation.projects.models import Kind

MACHINE_KINDS = (Kind.MACHINE, Kind.POST_EDITED)


def with_origins(drafts: QuerySet[Draft]) -> QuerySet[Draft]:
    return drafts.select_related("origin").prefetch_related("origin__authors")


def earlier_writers(draft: Draft) -> set[int]:
    """The ids of those who are known to have written the translation that the draft began as."""
    if draft.origin is None or draft.began_empty:
        return set()
    return {author.pk for author in draft.origin.authors.all()}


def writers(draft: Draft) -> set[int]:
    if draft.author_id is None:
        return earlier_writers(draft)
    return {*earlier_writers(draft), draft.author_id}


def is_by_machine(draft: Draft) -> bool:
    return draft.origin is not None and not draft.began_empty and draft.origin.kind in MACHINE_KINDS


def has_two_independent(drafts: Iterable[Draft]) -> bool:
    by_people = [writers(draft) for draft in drafts if not is_by_machine(draft)]
    return any(first.isdisjoint(second) for first, second in combinations(by_people, 2))


def lacking_independent_drafts(texts: QuerySet[RoundText]) -> set[int]:
    """The ids of those of the texts whose drafts are in, and have turned out not to meet the condition."""
    by_text = defaultdict(list)
    for draft in with_origins(unsealed(Draft.objects.filter(text__in=texts))):
        by_text[draft.text_id].append(draft)
    return {text_id for text_id, drafts in by_text.items() if not has_two_independent(drafts)}
