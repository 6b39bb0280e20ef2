"""The submitted ratings, as the ORT study published its own."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from django.db.models import QuerySet

from annotation.common.sorted_rows import SortedRows
from annotation.exchange.exports.project_texts import ProjectTexts
from annotation.exchange.exports.request import ExportRequest
from annotation.exchange.formats.bundle import FileDocument, FileRating, RatedColumn, RatedWording
from annotation.exchange.formats.evaluation import ort_json
from annotation.rating.models import BY_RUBRIC, Assignment, Column, Comment

WORK_ORDER = ("member_id", "position", "id")


def _work_order(path_to_assignment: str) -> list[str]:
    return [f"{path_to_assignment}__{name}" for name in WORK_ORDER]


class _StoredWork:
    """What raters have entered, read in three queries. Assignments must be asked for in WORK_ORDER."""

    def __init__(self, assignments: QuerySet[Assignment], translation_names: dict[int, str]) -> None:
        self.translation_names = translation_names
        columns = Column.objects.filter(
            assignment__in=assignments, translation__in=translation_names
        ).counted()
        self._columns = SortedRows(
            columns, _work_order("assignment"), ["pk", "translation", "scores", "gaps"], then_by=("number",)
        )
        self._ratings = SortedRows(
            columns.ratings(),
            _work_order("column__assignment"),
            ["column", "position", "scores", "post_edit", "seen_source", "seen_text"],
        )
        self._comments = SortedRows(
            Comment.objects.filter(assignment__in=assignments),
            _work_order("assignment"),
            ["position", "text"],
        )

    def columns(self, assignment: Assignment) -> list[RatedColumn]:
        key = (assignment.member_id, assignment.position, assignment.pk)
        passage = assignment.passage
        scores = {}
        post_edits = {}
        wordings: dict[int, dict[int, RatedWording]] = defaultdict(dict)
        for column_id, position, segment_scores, post_edit, *seen in self._ratings.take(*key):
            if seen != [None, None]:
                wordings[column_id][position - passage.start] = RatedWording(*seen)
            scores[column_id, position] = segment_scores
            post_edits[column_id, position] = post_edit
        return [
            RatedColumn(
                translation=self.translation_names[translation_id],
                scores=totals,
                segment_scores=[scores.get((column_id, position), {}) for position in passage],
                post_edits=[post_edits.get((column_id, position)) for position in passage],
                gaps=[position - passage.start for position in gaps],
                rated_wordings=wordings[column_id],
            )
            for column_id, translation_id, totals, gaps in self._columns.take(*key)
        ]

    def comments(self, assignment: Assignment) -> list[str]:
        comments = dict(self._comments.take(assignment.member_id, assignment.position, assignment.pk))
        return [comments.get(position, "") for position in assignment.passage]


def _file_ratings(texts: ProjectTexts) -> Iterator[FileRating]:
    assignments = Assignment.objects.of(texts.project).counted().filter(protocol__in=BY_RUBRIC)
    work = _StoredWork(assignments, texts.translation_names)
    for assignment in assignments.select_related("member").order_by(*WORK_ORDER).iterator():
        columns = work.columns(assignment)
        if not columns:
            continue
        document = texts.documents[assignment.document_id]
        segments = document.segments[assignment.first_segment - 1 : assignment.last_segment]
        yield FileRating(
            place="",
            rater=assignment.member.pseudonym,
            expertise=assignment.member.expertise,
            document=FileDocument(document.name, segments),
            minutes=assignment.minutes,
            columns=columns,
            comments=work.comments(assignment),
            joined=[position - assignment.first_segment for position in assignment.joined],
        )


def export_ort_human(request: ExportRequest, file: IO[bytes]) -> list[str]:
    texts = ProjectTexts(request)
    ort_json.write_ort_human(texts.bundle, _file_ratings(texts), request.project.rubric.keys, file)
    return []
