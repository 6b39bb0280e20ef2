"""What corrections do to the project's own ratings: they keep the wording seen, or are asked for again."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property

from annotation.common.bulk_writes import in_batches, update_rows
from annotation.common.joins import run_at
from annotation.corrections.changes import BATCH, TextChange
from annotation.projects.members.standing import Standing, standings
from annotation.projects.models import Project, SeenWordings, Translation
from annotation.projects.texts.stored_joins import RunParts, RunWordings
from annotation.projects.texts.wordings import TextKey
from annotation.rating.models import (
    Assignment,
    AssignmentStatus,
    Column,
    Columns,
    OutdatedRating,
    SegmentRating,
)


def note_seen(judged: SeenWordings, change: TextChange) -> bool:
    """Makes a rating hold on to the wording that it saw. Returns whether that is not the new one."""
    field = "seen_text" if change.translation else "seen_source"
    seen: str | None = getattr(judged, field)
    if seen is None:
        seen = change.old
    is_earlier = seen != change.new
    setattr(judged, field, seen if is_earlier else None)
    return is_earlier


@dataclass
class ChangedCell:
    """One place in one rater's grid whose source or text changes."""

    column: Column
    key: TextKey
    position: int
    rating: SegmentRating | None
    # The changes that it was rated before. One that leads back to the wording seen is not among them.
    rated_before: list[TextChange]
    # For a row of several segments, what it reads once they are corrected.
    run_wordings: RunWordings | None = None


def changes_of_run(
    parts: RunParts, translation: int, changes: list[TextChange]
) -> dict[int | None, TextChange]:
    """What changes to its segments make of a run's source and of one of its texts, by translation id."""
    of_run = {}
    for subject in (None, translation):
        if own := [change for change in changes if change.key.translation_id == subject]:
            new = parts.whole(subject, {change.segment.pk: change.new for change in own})
            of_run[subject] = replace(own[0], old=parts.whole(subject), new=new)
    return of_run


def _changed_cell(
    column: Column, rating: SegmentRating | None, changes: list[TextChange], parts: RunParts | None
) -> ChangedCell:
    """`parts` are given if the cell's row is a run."""
    translation = column.translation_id
    of_row = {change.key.translation_id: change for change in changes}
    run_wordings = None
    if parts:
        of_row = changes_of_run(parts, translation, changes)
        new = {subject: change.new for subject, change in of_row.items()}
        run_wordings = RunWordings(
            new.get(None, parts.whole(None)), new.get(translation, parts.whole(translation))
        )
    if rating:
        earlier = {subject for subject, change in of_row.items() if note_seen(rating, change)}
        rated_before = [change for change in changes if change.key.translation_id in earlier]
    else:
        # Submitted work may lack a score here and there.
        rated_before = changes if column.assignment.status == AssignmentStatus.SUBMITTED else []
    segment = parts.first_segment if parts else changes[0].segment
    key = TextKey(segment.pk, translation)
    return ChangedCell(column, key, segment.position, rating, rated_before, run_wordings)


class ChangedRatings:
    """Making one stores nothing."""

    def __init__(self, project: Project, changes: list[TextChange], *, lock: bool) -> None:
        self.project = project
        # By document id, and then by position.
        self._changes: dict[int, dict[int, list[TextChange]]] = defaultdict(lambda: defaultdict(list))
        for change in changes:
            self._changes[change.segment.document_id][change.segment.position].append(change)
        self.cells: list[ChangedCell] = []
        for document_ids in in_batches(self._changes, BATCH):
            self.cells += self._cells_in(document_ids, lock=lock)

    def _places_in(
        self, columns: Columns, assignments: Mapping[int, Assignment]
    ) -> Iterator[tuple[Column, list[TextChange]]]:
        """Each column with the changes to one of its segments."""
        for column in columns.order_by("id"):
            # A preview holds no lock, so work may be handed out while it reads.
            if column.assignment_id not in assignments:
                continue
            column.assignment = assignments[column.assignment_id]
            passage = column.assignment.passage
            for position, in_segment in self._changes[column.assignment.document_id].items():
                if position not in passage or position in column.gaps:
                    continue
                shown = (None, column.translation_id)
                if changes := [change for change in in_segment if change.key.translation_id in shown]:
                    yield column, changes

    def _cells_in(self, document_ids: list[int], *, lock: bool) -> Iterator[ChangedCell]:
        work = Assignment.objects.filter(document__in=document_ids).select_related("member", "document")
        if lock:
            # A save locks its assignment too, so each comes wholly before the correction or after it.
            work = work.select_for_update(of=("self",))
        assignments = {assignment.pk: assignment for assignment in work.order_by("id")}
        columns = Column.objects.filter(assignment__document__in=document_ids)
        # By the column's id and the first position of the row.
        places: dict[tuple[int, int], tuple[Column, list[TextChange]]] = {}
        for column, changes in self._places_in(columns, assignments):
            row = run_at(changes[0].segment.position, column.assignment.joined)
            _, in_row = places.setdefault((column.pk, row.start), (column, []))
            in_row += changes
        # Only the few that change are read whole.
        rows = SegmentRating.objects.filter(column__in=columns).values_list("column", "position", "pk")
        rating_ids = {
            (column_id, position): pk for column_id, position, pk in rows if (column_id, position) in places
        }
        ratings = SegmentRating.objects.in_bulk(rating_ids.values())
        parts_of = cache(RunParts)
        for place, (column, changes) in places.items():
            row = run_at(changes[0].segment.position, column.assignment.joined)
            parts = parts_of(column.assignment.document_id, row) if len(row) > 1 else None
            yield _changed_cell(column, ratings.get(rating_ids.get(place, 0)), changes, parts)

    @cached_property
    def cells_to_rate_again(self) -> list[ChangedCell]:
        """Exercises are in no result, so they are not repeated."""
        return [cell for cell in self.cells if cell.rated_before and not cell.column.assignment.exercise_id]

    @cached_property
    def unrated_open_work(self) -> set[Assignment]:
        """Scores for these may still be in a browser or a workbook."""
        assignments = (cell.column.assignment for cell in self.cells if not cell.rating)
        return {work for work in assignments if work.is_open and not work.exercise_id}

    @cached_property
    def submitted(self) -> list[Assignment]:
        """The submitted work that rating again would leave incomplete. A repeat did not count anyway."""
        assignments = (
            cell.column.assignment for cell in self.cells_to_rate_again if not cell.column.is_repeat
        )
        return [work for work in dict.fromkeys(assignments) if work.status == AssignmentStatus.SUBMITTED]

    @cached_property
    def to_give_back(self) -> list[Assignment]:
        """Those of the submitted assignments on which their rater can work again."""
        standing_of = standings(self.project)
        authorships = Translation.authors.through.objects.filter(translation__project=self.project)
        with_own_translation: set[int] = set()
        for member_id, translation_id in authorships.values_list("member", "translation"):
            own = Column.objects.filter(assignment__member=member_id, translation=translation_id)
            with_own_translation.update(own.values_list("assignment", flat=True))
        return [
            assignment
            for assignment in self.submitted
            if standing_of[assignment.member_id] == Standing.AVAILABLE
            # Someone who came by an open link cannot be called back.
            and not assignment.member.is_participant
            and assignment.pk not in with_own_translation
            and not assignment.document.is_retired
        ]

    def store(self, wordings: Mapping[TextKey, str], *, rate_again: bool) -> None:
        """`wordings` are as they are once corrected."""
        emptied = self.cells_to_rate_again if rate_again else []
        emptied_ratings = {cell.rating for cell in emptied}
        kept = [cell.rating for cell in self.cells if cell.rating and cell.rating not in emptied_ratings]
        update_rows(SegmentRating, kept, ["seen_source", "seen_text"])
        if emptied:
            self._ask_again(emptied, wordings)

    def _ask_again(self, cells: list[ChangedCell], wordings: Mapping[TextKey, str]) -> None:
        outdated = (_as_outdated(cell.rating, wordings, cell) for cell in cells if cell.rating)
        OutdatedRating.objects.bulk_create(outdated, BATCH)
        for rating_ids in in_batches((cell.rating.pk for cell in cells if cell.rating), BATCH):
            SegmentRating.objects.filter(pk__in=rating_ids).delete()
        for cell in cells:
            cell.column.outdated = sorted({*cell.column.outdated, cell.position})
        update_rows(Column, {cell.column for cell in cells}, ["outdated"])
        for assignment_ids in in_batches((assignment.pk for assignment in self.to_give_back), BATCH):
            Assignment.objects.filter(pk__in=assignment_ids).update(status=AssignmentStatus.STARTED)


def _as_outdated(rating: SegmentRating, wordings: Mapping[TextKey, str], cell: ChangedCell) -> OutdatedRating:
    source, text = cell.run_wordings or (wordings[TextKey(cell.key.segment_id)], wordings[cell.key])
    return OutdatedRating(
        column_id=rating.column_id,
        position=rating.position,
        scores=rating.scores,
        post_edit=rating.post_edit,
        spans=rating.spans,
        source=source if rating.seen_source is None else rating.seen_source,
        text=text if rating.seen_text is None else rating.seen_text,
    )
