"""Storing finished ratings from a file as submitted assignments."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from django.db.models import Max

from annotation.exchange.formats.bundle import Bundle, FileRating, at
from annotation.exchange.importing.documents import BATCH, Placement
from annotation.projects.errors import Refused
from annotation.projects.models import Member, Project, Translation
from annotation.projects.rubric import Rubric
from annotation.projects.wording import listed, quoted
from annotation.rating.models import Assignment, Column, Comment, SegmentRating, Status


def _checked(scores: Mapping[str, float], rubric: Rubric) -> dict[str, float]:
    if unknown := scores.keys() - rubric.keys:
        raise Refused(f"The project's rubric has no category {listed(map(quoted, sorted(unknown)))}.")
    return {category: rubric.clean_score(score) for category, score in scores.items()}


class _Work:
    """The unsaved rows of one rater's work on one passage."""

    def __init__(
        self,
        rating: FileRating,
        assignment: Assignment,
        translations: Mapping[str, Translation],
        rubric: Rubric,
    ) -> None:
        self.assignment = assignment
        self.columns: list[Column] = []
        self.ratings: list[SegmentRating] = []
        for number, rated in enumerate(rating.columns, 1):
            with at(f"{rating.place}, document rating of {rated.translation}"):
                scores = _checked(rated.scores, rubric)
            column = Column(
                assignment=assignment,
                number=number,
                translation=translations[rated.translation],
                scores=scores,
            )
            self.columns.append(column)
            for line, (scores, post_edit) in enumerate(
                zip(rated.segment_scores, rated.post_edits, strict=True)
            ):
                with at(f"{rating.place}, line {line + 1}, {rated.translation}"):
                    scores = _checked(scores, rubric)
                position = assignment.first_segment + line
                self.ratings.append(
                    SegmentRating(column=column, position=position, scores=scores, post_edit=post_edit)
                )
        self.comments = [
            Comment(assignment=assignment, position=position, text=text)
            for position, text in enumerate(rating.comments, assignment.first_segment)
            if text
        ]


def _content(
    assignment: Assignment, columns: list[Column], ratings: list[SegmentRating], comments: list[Comment]
) -> Any:
    return (
        assignment.passage,
        assignment.minutes,
        {column.translation_id: column.scores for column in columns},
        {(each.column.translation_id, each.position): (each.scores, each.post_edit) for each in ratings},
        {comment.position: comment.text for comment in comments},
    )


def _is_stored(work: _Work, earlier: list[Assignment]) -> bool:
    """Whether the rater's work is there already. Different work is never overwritten."""
    translations = {column.translation_id for column in work.columns}
    for assignment in earlier:
        columns = list(assignment.columns.all())
        if translations.isdisjoint(column.translation_id for column in columns):
            continue
        ratings = [rating for column in columns for rating in column.ratings.all()]
        stored = _content(assignment, columns, ratings, list(assignment.comments.all()))
        if stored != _content(work.assignment, work.columns, work.ratings, work.comments):
            raise Refused(
                f"The project has other work by {quoted(assignment.member.pseudonym)} "
                f"on {assignment.document.name}, and an import never overwrites ratings."
            )
        return True
    return False


def _raters(project: Project, bundle: Bundle, added: Counter[str]) -> dict[str, Member]:
    members = {member.pseudonym: member for member in project.members.all()}
    for rating in bundle.ratings:
        if rating.rater not in members:
            members[rating.rater] = project.members.create(
                name=rating.rater, pseudonym=rating.rater, expertise=rating.expertise
            )
            added["rater"] += 1
    return members


def store_ratings(
    project: Project,
    bundle: Bundle,
    placement: Placement,
    translations: Mapping[str, Translation],
    added: Counter[str],
) -> None:
    if not bundle.ratings:
        return
    members = _raters(project, bundle, added)
    raters = {members[rating.rater] for rating in bundle.ratings}
    stored = Assignment.objects.filter(member__in=raters)
    last_positions = Counter(dict(stored.values_list("member").annotate(Max("position"))))
    earlier = defaultdict(list)
    for assignment in stored.prefetch_related("columns__ratings", "comments"):
        earlier[assignment.member_id, assignment.document_id].append(assignment)

    new = []
    for rating in bundle.ratings:
        member = members[rating.rater]
        first, last = (
            placement.segment(rating.document.segments[0]),
            placement.segment(rating.document.segments[-1]),
        )
        assignment = Assignment(
            member=member,
            document_id=first.document_id,
            first_segment=first.position,
            last_segment=last.position,
            position=last_positions[member.pk] + 1,
            status=Status.SUBMITTED,
            minutes=rating.minutes,
        )
        work = _Work(rating, assignment, translations, project.rubric)
        with at(rating.place):
            if not _is_stored(work, earlier[member.pk, first.document_id]):
                last_positions[member.pk] += 1
                new.append(work)

    Assignment.objects.bulk_create([work.assignment for work in new], BATCH)
    columns = Column.objects.bulk_create([column for work in new for column in work.columns], BATCH)
    ratings = SegmentRating.objects.bulk_create([rating for work in new for rating in work.ratings], BATCH)
    Comment.objects.bulk_create([comment for work in new for comment in work.comments], BATCH)
    added["segment rating"] += len(ratings)
    added["document rating"] += len(columns)
    added["score"] += sum(len(each.scores) for each in ratings) + sum(len(each.scores) for each in columns)
