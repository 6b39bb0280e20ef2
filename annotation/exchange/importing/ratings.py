"""Storing ratings from a file: as new assignments, or in the gaps of those that the project has."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from django.db.models import Max

from annotation.common.bulk_writes import insert_rows
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats.bundle import FileRating, at
from annotation.exchange.importing.context import ImportContext
from annotation.exchange.importing.merging import AssignmentMerge
from annotation.exchange.importing.placement import BATCH
from annotation.projects.members.anonymising import known_as
from annotation.projects.models import Member, TranslatedSegment
from annotation.projects.rubric import Rubric
from annotation.projects.save_protocol import Value
from annotation.rating.campaigns.handing_out import MOST_COLUMNS
from annotation.rating.grid.sheet import MOST_MINUTES
from annotation.rating.models import Assignment, AssignmentStatus, Column, Comment, SegmentRating


def _checked(scores: Mapping[str, float], rubric: Rubric) -> dict[str, float]:
    if unknown := scores.keys() - rubric.keys:
        raise Refused(f"The project's rubric has no category {listed(map(quoted, sorted(unknown)))}.")
    return {category: rubric.clean_score(score) for category, score in scores.items()}


class _Work:
    """The unsaved rows of one rater's work on one passage."""

    def __init__(
        self, context: ImportContext, rating: FileRating, member: Member, present: set[tuple[int, int]]
    ) -> None:
        segments = [context.placement.segment(each) for each in rating.document.segments]
        passage = (
            context.placement.passage(rating.document.name or "", rating.passage)
            if rating.passage is not None
            else segments
        )
        if len(rating.columns) > MOST_COLUMNS:
            raise Refused(
                f"It has {len(rating.columns)} translations side by side, and the limit is {MOST_COLUMNS}."
            )
        if not all(0 <= (each or 0) <= MOST_MINUTES for each in (rating.minutes, rating.active_minutes)):
            raise Refused(f"The time must be a number from 0 to {MOST_MINUTES:,}.")
        self.assignment = Assignment(
            member=member,
            document_id=passage[0].document_id,
            first_segment=passage[0].position,
            last_segment=passage[-1].position,
            status=AssignmentStatus.SUBMITTED if rating.status == "left-out" else rating.status,
            minutes=rating.minutes,
            active_seconds=rating.active_minutes and 60 * rating.active_minutes,
        )
        self.columns: list[Column] = []
        self.ratings: list[tuple[Column, int, dict[str, float], str | None]] = []
        for number, rated in enumerate(rating.columns, 1):
            translation = context.translation_called(rated.translation)
            with at(f"{rating.place}, document rating of {rated.translation}"):
                column = Column(assignment=self.assignment, number=number, translation=translation)
                column.scores = _checked(rated.scores, context.project.rubric)
            self.columns.append(column)
            shown = {each.position for each in passage if (translation.pk, each.pk) in present}
            for index, (segment, scores, edit) in enumerate(
                zip(segments, rated.segment_scores, rated.post_edits, strict=True)
            ):
                if index in rated.gaps:
                    shown.discard(segment.position)
                    continue
                with at(f"{rating.place}, segment {segment.position} of {rated.translation}"):
                    if segment.position not in shown:
                        raise Refused("The project has no such text.")
                    self.ratings.append(
                        (column, segment.position, _checked(scores, context.project.rubric), edit)
                    )
            column.gaps = [position for position in self.assignment.passage if position not in shown]
        if len({column.translation_id for column in self.columns}) < len(self.columns):
            raise Refused("Two of its translations are the same one in the project.")
        self.comments = {
            each.position: text for each, text in zip(segments, rating.comments, strict=False) if text
        }

    def fields(self, numbers: Mapping[int, int]) -> Iterator[tuple[str, Value]]:
        """For an assignment whose columns have these numbers, by translation."""
        yield "minutes", self.assignment.minutes
        yield from ((f"comment/{position}", text) for position, text in self.comments.items())
        for column in self.columns:
            yield from (
                (f"total/{numbers[column.translation_id]}/{key}", each) for key, each in column.scores.items()
            )
        for column, position, scores, edit in self.ratings:
            cell = f"{position}/{numbers[column.translation_id]}"
            yield f"edit/{cell}", edit
            yield from ((f"score/{cell}/{key}", score) for key, score in scores.items())


def _merge(context: ImportContext, work: _Work, assignment: Assignment) -> None:
    merge = AssignmentMerge(context.project, assignment, context.added)
    whose = f"{quoted(work.assignment.member.pseudonym)} on {assignment.document.name}"
    fits = all(column.translation_id in merge.numbers for column in work.columns)
    incoming = (
        {field: value for field, value in work.fields(merge.numbers) if value is not None} if fits else {}
    )
    if not fits or incoming.keys() - merge.sheet.fields.keys():
        raise Refused(f"The project has work by {whose} with other translations or another passage.")
    for field, stored in merge.differences(incoming).items():
        if stored is not None and not context.choices.overwrite:
            raise Refused(
                f"The project has other work by {whose}: {quoted(str(stored))} where the file has "
                f"{quoted(str(incoming[field]))}. It is replaced only if you say to overwrite."
            )
        merge.write(field, incoming[field])
    if assignment.active_seconds is None and work.assignment.active_seconds:
        merge.sheet.write("active", work.assignment.active_seconds)
    merge.store(submit=work.assignment.status == AssignmentStatus.SUBMITTED and bool(merge.changes))


def _raters(context: ImportContext) -> dict[str, Member]:
    erased = known_as(context.project, {rating.rater for rating in context.bundle.ratings})
    members = {name_key(name): member for name, member in erased.items()}
    members |= {name_key(member.pseudonym): member for member in context.project.members.all()}
    for rating in context.bundle.ratings:
        if name_key(rating.rater) not in members:
            members[name_key(rating.rater)] = context.project.members.create(
                name=rating.rater,
                pseudonym=rating.rater,
                expertise=rating.expertise,
                is_left_out=rating.status == "left-out",
            )
            context.added["rater"] += 1
    return {rating.rater: members[name_key(rating.rater)] for rating in context.bundle.ratings}


def store_ratings(context: ImportContext) -> None:
    if not context.bundle.ratings:
        return
    members = _raters(context)
    stored = Assignment.objects.filter(member__in=members.values())
    last_positions = Counter(dict(stored.values_list("member").annotate(Max("position"))))
    earlier: dict[tuple[int, int], dict[int, Assignment]] = defaultdict(dict)
    assignment: Assignment | None
    for assignment in stored.prefetch_related("columns").select_related("document"):
        earlier[assignment.member_id, assignment.document_id].update(
            (column.translation_id, assignment) for column in assignment.columns.all()
        )
    texts = TranslatedSegment.objects.filter(translation__project=context.project)
    present, new = set(texts.values_list("translation", "segment")), []
    for rating in context.bundle.ratings:
        with at(rating.place):
            work = _Work(context, rating, member := members[rating.rater], present)
            known = earlier[member.pk, work.assignment.document_id]
            assignment = next(
                (known[each.translation_id] for each in work.columns if each.translation_id in known), None
            )
            if assignment and assignment.pk is None:
                raise Refused(
                    f"{quoted(rating.rater)} has rated one of these translations earlier in the file."
                )
            if assignment:
                _merge(context, work, assignment)
                continue
        known.update((column.translation_id, work.assignment) for column in work.columns)
        work.assignment.position = last_positions[member.pk] = last_positions[member.pk] + 1
        new.append(work)
    if invited := sorted(
        {str(work.assignment.member.pseudonym) for work in new if work.assignment.member.roles}
    ):
        context.bundle.remarks.append(f"The new work goes to this project's own {listed(invited)}.")

    Assignment.objects.bulk_create([work.assignment for work in new], BATCH)
    columns = Column.objects.bulk_create([column for work in new for column in work.columns], BATCH)
    ratings = [rating for work in new for rating in work.ratings]
    rows = ((column.pk, position, json.dumps(scores), edit) for column, position, scores, edit in ratings)
    context.added["segment rating"] += insert_rows(
        SegmentRating, ["column_id", "position", "scores", "post_edit"], rows
    )
    comments = ((work.assignment.pk, *comment) for work in new for comment in work.comments.items())
    insert_rows(Comment, ["assignment_id", "position", "text"], comments)
    context.added["document rating"] += sum(bool(each.scores) for each in columns)
    context.added["score"] += sum(len(each[2]) for each in ratings) + sum(
        len(each.scores) for each in columns
    )
