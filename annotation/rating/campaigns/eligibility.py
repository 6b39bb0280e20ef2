"""Who may rate what: no one rates their own translation, or the same text twice."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from annotation.common.errors import Refused
from annotation.projects.models import Member, Project, Translation
from annotation.rating.models import OPEN_STATUSES, Assignment


class Eligibility:
    """The rule for new assignments. Raters, documents and translations are given by id.

    The caller must tell `note_given` of every assignment, earlier or new. Withdrawn ones count too.
    """

    def __init__(self, project: Project) -> None:
        self._written: dict[int, set[int]] = defaultdict(set)
        authorships = Translation.authors.through.objects.filter(translation__project=project)
        for member, translation in authorships.values_list("member", "translation"):
            self._written[member].add(translation)
        # Translations by rater and document.
        self._given: dict[tuple[int, int], set[int]] = defaultdict(set)

    def note_given(self, rater: int, document: int, translations: Iterable[int]) -> None:
        self._given[rater, document].update(translations)

    def wrote(self, rater: int, translation: int) -> bool:
        return translation in self._written[rater]

    def was_given(self, rater: int, document: int) -> bool:
        return (rater, document) in self._given

    def allowed(self, rater: int, document: int, translations: Collection[int]) -> set[int]:
        """Those of the translations that the rater may still be given in this document."""
        return set(translations) - self._written[rater] - self._given.get((rater, document), set())


def check_may_resume(assignment: Assignment) -> None:
    """The rater may have been named as an author since the work was closed."""
    member = assignment.member
    if assignment.columns.filter(translation__authors=member).exists():
        raise Refused(f"{member.name} wrote one of these translations.")


def check_may_become_authors(translation: Translation, members: Collection[Member]) -> None:
    held = Assignment.objects.filter(member__in=members, columns__translation=translation)
    if assignment := held.filter(status__in=OPEN_STATUSES).first():
        raise Refused(
            f"{assignment.member.name} has open work with this translation in it. "
            "Take it back under Assignments, name the author, and hand it out again."
        )
