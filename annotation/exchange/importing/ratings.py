"""Storing ratings from a file: as new assignments, or in the gaps of those that the project has."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db.models import Max, QuerySet

from annotation.common.bulk_writes import insert_rows
from annotation.common.errors import Refused
from annotation.common.joins import passage_in_words, run_at, with_their_runs
from annotation.common.phrasing import counted, listed, quoted
from annotation.exchange.formats.bundle import FileRating, FileSegment, RatedColumn, RatedWording, at
from annotation.exchange.formats.runs import whole_source, whole_text
from annotation.exchange.importing.context import ImportContext
from annotation.exchange.importing.merging import AssignmentMerge
from annotation.exchange.importing.placement import BATCH, ProjectSegment
from annotation.projects.models import Member
from annotation.projects.rubric import Rubric
from annotation.projects.save_protocol import ACTIVE, Value
from annotation.projects.texts.stored_joins import wordings_of_run
from annotation.projects.texts.wordings import PRESENT, EarlierWording, Seen, TextKey, WordingHistory
from annotation.rating.campaigns.design import MOST_COLUMNS
from annotation.rating.grid.field_keys import MINUTES_KEY, comment_key, edit_key, score_key, total_key
from annotation.rating.grid.sheet import MOST_MINUTES
from annotation.rating.models import (
    BY_RUBRIC,
    Assignment,
    AssignmentStatus,
    Column,
    Comment,
    OutdatedRating,
    SegmentRating,
)


def _checked(scores: Mapping[str, float], rubric: Rubric) -> dict[str, float]:
    if unknown := scores.keys() - rubric.keys:
        raise Refused(f"The project's rubric has no category {listed(map(quoted, sorted(unknown)))}.")
    return {category: rubric.clean_score(score) for category, score in scores.items()}


class _NewRating(NamedTuple):
    """A SegmentRating without the cost of a model."""

    column: Column
    position: int
    scores: dict[str, float]
    post_edit: str | None
    seen: Seen


def _new_assignment(rating: FileRating, member: Member, passage: list[ProjectSegment]) -> Assignment:
    if len(rating.columns) > MOST_COLUMNS:
        raise Refused(
            f"It has {len(rating.columns)} translations side by side, and the limit is {MOST_COLUMNS}."
        )
    if not all(0 <= (minutes or 0) <= MOST_MINUTES for minutes in (rating.minutes, rating.active_minutes)):
        raise Refused(f"The time must be a number from 0 to {MOST_MINUTES:,}.")
    return Assignment(
        member=member,
        document_id=passage[0].document_id,
        first_segment=passage[0].position,
        last_segment=passage[-1].position,
        status=AssignmentStatus.SUBMITTED if rating.status == "left-out" else rating.status,
        minutes=rating.minutes,
        active_seconds=rating.active_minutes and 60 * rating.active_minutes,
    )


def _earlier_wording(
    history: WordingHistory, key: TextKey, in_file: str | None, rated: str | None
) -> EarlierWording | None:
    """`rated` is what the file says was seen in place of its own wording. The project may not know it."""
    if rated is None:
        return None if in_file is None else history.reading_as(key, in_file)
    if history.is_present(key, rated):
        return None
    return history.reading_as(key, rated) or EarlierWording(rated, is_outdated=False)


class _RaterWork:
    """The unsaved rows of one rater's work on one passage."""

    def __init__(self, context: ImportContext, rating: FileRating, member: Member) -> None:
        self.context = context
        self.place = rating.place
        self.file_segments: list[FileSegment] = rating.document.segments
        self.segments = [context.placement.segment(segment) for segment in rating.document.segments]
        self.passage = self.segments
        if rating.passage is not None:
            self.passage = context.placement.passage(rating.document.name or "", rating.passage)
        self.assignment = _new_assignment(rating, member, self.passage)
        self.assignment.joined = self._joined(rating)
        self.history = context.history_for(self.assignment)
        self.columns: list[Column] = []
        self.ratings: list[_NewRating] = []
        # Of wordings that a coordinator has since asked to be rated again.
        self.outdated: list[OutdatedRating] = []
        for rated in rating.columns:
            self._add_column(rated)
        if len({column.translation_id for column in self.columns}) < len(self.columns):
            raise Refused("Two of its translations are the same one in the project.")
        self.comments = {
            segment.position: text
            for segment, text in zip(self.segments, rating.comments, strict=False)
            if text and segment.position not in self.assignment.joined
        }

    def _joined(self, rating: FileRating) -> list[int]:
        """A rating of half of what a translation has as one would be set beside ratings of other words."""
        passage = self.assignment.passage
        joined = {self.segments[index].position for index in rating.joined}
        for rated in rating.columns:
            translation = self.context.translation_called(rated.translation)
            own = self.context.joins.among([translation.pk], self.assignment.document_id)
            if not self.segments:
                joined |= own.intersection(passage[1:])
            for index, segment in enumerate(self.segments):
                run = run_at(segment.position, own)
                if index not in rated.gaps and not joined.issuperset(run[1:]):
                    raise Refused(
                        f"{translation.name} has segments {passage_in_words(run)} as one, "
                        "so they cannot be rated apart."
                    )
        return sorted(joined)

    def _seen(self, rated: RatedColumn, index: int, key: TextKey) -> Seen:
        history = self.history
        if not history.corrections and not rated.rated_wordings:
            return PRESENT
        row = run_at(self.segments[index].position, self.assignment.joined)
        in_file = self.file_segments[index : index + len(row)]
        text = whole_text([segment.texts.get(rated.translation) for segment in in_file])
        wording = rated.rated_wordings.get(index, RatedWording())
        return Seen.of(
            _earlier_wording(history, TextKey(key.segment_id), whole_source(in_file) or None, wording.source),
            _earlier_wording(history, key, text, wording.text),
        )

    def _add_rating(self, rating: _NewRating, segment: ProjectSegment) -> None:
        column, position, scores, post_edit, seen = rating
        if not seen.is_outdated:
            self.ratings.append(rating)
            return
        row = run_at(position, self.assignment.joined)
        present = wordings_of_run(segment.document_id, row, column.translation_id)
        text = present.text if seen.text is None else seen.text
        source = present.source if seen.source is None else seen.source
        column.outdated.append(position)
        self.outdated.append(
            OutdatedRating(
                column=column, position=position, scores=scores, post_edit=post_edit, source=source, text=text
            )
        )

    def _add_column(self, rated: RatedColumn) -> None:
        rubric = self.context.project.rubric
        translation = self.context.translation_called(rated.translation)
        column = Column(assignment=self.assignment, number=len(self.columns) + 1, translation=translation)
        with at(f"{self.place}, document rating of {rated.translation}"):
            column.scores = _checked(rated.scores, rubric)
        self.columns.append(column)
        rows = zip(self.segments, rated.segment_scores, rated.post_edits, strict=True)
        for index, (segment, scores, post_edit) in enumerate(rows):
            if index in rated.gaps:
                continue
            with at(f"{self.place}, segment {segment.position} of {rated.translation}"):
                self.context.require_text(translation, segment.pk)
                if segment.position in self.assignment.joined:
                    continue
                seen = self._seen(rated, index, TextKey(segment.pk, translation.pk))
                self._add_rating(
                    _NewRating(column, segment.position, _checked(scores, rubric), post_edit, seen), segment
                )
        existing_texts = self.context.existing_texts
        shown = {
            segment.position for segment in self.passage if (translation.pk, segment.pk) in existing_texts
        }
        shown -= {self.segments[index].position for index in rated.gaps}
        lacking = (position for position in self.assignment.passage if position not in shown)
        column.gaps = sorted(with_their_runs(lacking, self.assignment.joined))

    def values(self, column_numbers: Mapping[int, int]) -> dict[str, Value]:
        """By field key, for an assignment whose columns have these numbers, by translation id."""
        values: dict[str, Value] = {MINUTES_KEY: self.assignment.minutes}
        for position, text in self.comments.items():
            values[comment_key(position)] = text
        for column in self.columns:
            for category, score in column.scores.items():
                values[total_key(column_numbers[column.translation_id], category)] = score
        for rating in self.ratings:
            number = column_numbers[rating.column.translation_id]
            values[edit_key(rating.position, number)] = rating.post_edit
            for category, score in rating.scores.items():
                values[score_key(rating.position, number, category)] = score
        return {key: value for key, value in values.items() if value is not None}


def _take_rows(work: _RaterWork, assignment: Assignment) -> bool:
    """Whether both have the same rows. Work that came with document ratings alone gets the file's."""
    in_file = work.assignment
    has_runs = in_file.joined or assignment.joined
    if not work.segments or not has_runs or set(in_file.rows) <= set(assignment.rows):
        return True
    has_ratings = SegmentRating.objects.filter(column__assignment=assignment).exists()
    if has_ratings or assignment.is_open or in_file.passage != assignment.passage:
        return False
    assignment.joined = in_file.joined
    assignment.save(update_fields=["joined"])
    return True


def _merge(context: ImportContext, work: _RaterWork, assignment: Assignment) -> None:
    has_same_rows = _take_rows(work, assignment)
    merge = AssignmentMerge(context.project, assignment, context.added)
    whose = f"{quoted(work.assignment.member.name)} on {assignment.document.name}"
    fits = has_same_rows and all(column.translation_id in merge.column_numbers for column in work.columns)
    incoming = work.values(merge.column_numbers) if fits else {}
    if not fits or incoming.keys() - merge.sheet.fields.keys():
        raise Refused(f"The project has work by {whose} with other translations or another passage.")
    for rating in work.ratings:
        merge.sheet.seen[rating.position, merge.column_numbers[rating.column.translation_id]] = rating.seen
    for field, stored in merge.differences(incoming).items():
        if stored is not None and not context.choices.overwrite:
            raise Refused(
                f"The project has other work by {whose}: {quoted(str(stored))} where the file has "
                f"{quoted(str(incoming[field]))}. It is replaced only if you say to overwrite."
            )
        merge.write(field, incoming[field])
    if assignment.active_seconds is None and work.assignment.active_seconds:
        merge.sheet.write(ACTIVE, work.assignment.active_seconds)
    merge.store(submit=work.assignment.status == AssignmentStatus.SUBMITTED and bool(merge.changes))


def _raters(context: ImportContext) -> dict[str, Member]:
    return context.raters(
        [
            Member(name=rating.rater, expertise=rating.expertise, is_left_out=rating.status == "left-out")
            for rating in context.bundle.ratings
        ]
    )


def _insert(context: ImportContext, new_work: list[_RaterWork]) -> None:
    Assignment.objects.bulk_create([work.assignment for work in new_work], BATCH)
    columns = Column.objects.bulk_create([column for work in new_work for column in work.columns], BATCH)
    ratings = [rating for work in new_work for rating in work.ratings]
    rows = (
        (
            rating.column.pk,
            rating.position,
            json.dumps(rating.scores),
            rating.post_edit,
            rating.seen.source,
            rating.seen.text,
        )
        for rating in ratings
    )
    context.added["segment rating"] += insert_rows(
        SegmentRating, ["column_id", "position", "scores", "post_edit", "seen_source", "seen_text"], rows
    )
    outdated = OutdatedRating.objects.bulk_create(
        [rating for work in new_work for rating in work.outdated], BATCH
    )
    context.added["outdated rating"] += len(outdated)
    comments = (
        (work.assignment.pk, position, text) for work in new_work for position, text in work.comments.items()
    )
    insert_rows(Comment, ["assignment_id", "position", "text"], comments)
    context.added["document rating"] += sum(bool(column.scores) for column in columns)
    context.added["score"] += sum(len(rating.scores) for rating in ratings)
    context.added["score"] += sum(len(column.scores) for column in columns)


class _EarlierWork:
    """Finds the assignment in which a rater has had a text. They may have several in one document."""

    def __init__(self, stored: QuerySet[Assignment]) -> None:
        # By the ids of the member, the document and the translation.
        self.columns: dict[tuple[int, int, int], list[Column]] = defaultdict(list)
        for assignment in stored.prefetch_related("columns").select_related("document"):
            self.add(column for column in assignment.columns.all() if not column.is_repeat)

    @staticmethod
    def _key(column: Column) -> tuple[int, int, int]:
        return column.assignment.member_id, column.assignment.document_id, column.translation_id

    @staticmethod
    def _positions(column: Column) -> set[int]:
        return set(column.assignment.passage).difference(column.gaps)

    def add(self, columns: Iterable[Column]) -> None:
        for column in columns:
            self.columns[self._key(column)].append(column)

    def sharing_a_text(self, columns: Iterable[Column]) -> Assignment | None:
        for column in columns:
            for earlier in self.columns.get(self._key(column), ()):
                if self._positions(earlier) & self._positions(column):
                    return earlier.assignment
        return None


def store_ratings(context: ImportContext) -> None:
    if not context.bundle.ratings:
        return
    members = _raters(context)
    stored = Assignment.objects.filter(member__in=members.values())
    last_positions = Counter(dict(stored.values_list("member").annotate(Max("position"))))
    earlier_work = _EarlierWork(stored.filter(protocol__in=BY_RUBRIC))
    new_work = []
    outdated = 0
    for rating in context.bundle.ratings:
        member = members[rating.rater]
        with at(rating.place):
            work = _RaterWork(context, rating, member)
            outdated += len(work.outdated)
            earlier = earlier_work.sharing_a_text(work.columns)
            if earlier and earlier.pk is None:
                raise Refused(
                    f"{quoted(rating.rater)} has rated one of these translations earlier in the file."
                )
            if earlier:
                _merge(context, work, earlier)
                continue
        earlier_work.add(work.columns)
        last_positions[member.pk] += 1
        work.assignment.position = last_positions[member.pk]
        new_work.append(work)
    _insert(context, new_work)
    if outdated:
        context.bundle.remarks.append(
            f"Not counted, since their texts are to be rated again: {counted(outdated, 'rating')}."
        )
