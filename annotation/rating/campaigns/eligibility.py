"""Who may rate what: only someone who can work, never their own translation, and no text twice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db.models import Q, Value

from annotation.common.errors import Refused
from annotation.projects.members.standing import Standing, standing_of
from annotation.projects.models import Member, Project, Translation
from annotation.rating.campaigns.given_work import GivenWork
from annotation.rating.models import BY_RUBRIC, Assignment

NOTHING = frozenset[int]()


def is_same_task(protocol: str, other: str) -> bool:
    """Someone who has scored a text by the rubric may still be asked for its MQM errors."""
    return protocol == other or (protocol in BY_RUBRIC and other in BY_RUBRIC)


def _acquaintances(project: Project) -> list[tuple[int, int, bool]]:
    """A rater, a translation, and whether they wrote it or only read it on the panel that made it."""
    authorships = Translation.authors.through.objects.filter(translation__project=project)
    seats = project.rounds.filter(
        Q(advisers_may_rate=False) | Q(seats__part="creator"), editions__isnull=False
    )
    written = authorships.values_list("member", "translation", Value(True))
    read = seats.order_by().values_list("seats__member", "editions__translation", Value(False))
    return list(written.union(read, all=True))


class Eligibility:
    """Raters, documents and translations are given by id. Withdrawn work has been seen too."""

    def __init__(
        self, project: Project, given: Mapping[int, Sequence[GivenWork]], only: Member | None = None
    ) -> None:
        self.given = given
        members = project.members.filter(pk=only.pk) if only else project.members.all()
        self.members = {member.pk: member for member in members}
        self.standings = {pk: standing_of(member) for pk, member in self.members.items()}
        # Whoever came by an open link is never among “every translator”. Their pool asks about them alone.
        considered = [pk for pk, member in self.members.items() if only or not member.is_participant]
        self.available = [rater for rater in considered if self.standings[rater] == Standing.AVAILABLE]
        # By rater.
        self.written: dict[int, frozenset[int]] = defaultdict(frozenset)
        # With what they have read on a panel, unless its round lets advisers rate.
        self.known: dict[int, frozenset[int]] = defaultdict(frozenset)
        for rater, translation, is_author in _acquaintances(project):
            self.known[rater] |= {translation}
            if is_author:
                self.written[rater] |= {translation}

    def seen(self, document: int, passage: range, protocol: str) -> dict[int, frozenset[int]]:
        """By rater, the translations of which they have had a text in the passage, for the same task."""
        seen: dict[int, frozenset[int]] = {}
        for work in self.given.get(document, ()):
            if is_same_task(work.protocol, protocol) and (shown := work.shown_in(passage)):
                seen[work.rater] = shown | seen[work.rater] if work.rater in seen else shown
        return seen

    def allowed(self, rater: int, seen: frozenset[int], translations: frozenset[int]) -> frozenset[int]:
        """Those of the translations that a rater may be given, in a passage where they have `seen` some."""
        return translations - self.known[rater] - seen


def check_can_work(member: Member) -> None:
    if member.is_participant:
        raise Refused(f"{member.name} came by an open link, and gets work from its pool alone.")
    standing = standing_of(Member.objects.get(pk=member.pk))
    if standing != Standing.AVAILABLE:
        raise Refused(f"{member.name} can be given no work: {standing.label.lower()}.")


def check_may_resume(assignment: Assignment) -> None:
    """The rater may have been named as an author since the work was closed."""
    member = assignment.member
    if assignment.columns.filter(translation__authors=member).exists():
        raise Refused(f"{member.name} wrote one of these translations.")
