"""A project in other tools' formats. Each is one file; the tables are in tables.py."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any

from annotation.common.api import by_name
from annotation.common.errors import Refused
from annotation.common.phrasing import counted, quoted
from annotation.exchange.formats import plain_text
from annotation.exchange.formats.bundle import (
    Bundle,
    FileDocument,
    FileJudgement,
    FileJudgementSet,
    FileRating,
    FileSegment,
    RatedColumn,
    WorkbookField,
)
from annotation.exchange.formats.evaluation import mt_metrics_eval, ort_json
from annotation.exchange.formats.workbook.layout import BlankSheet, write_workbook
from annotation.exchange.formats.xml import markup
from annotation.projects.members.finding import find_rater
from annotation.projects.models import Member, Project, Segment, TranslatedSegment, Translation
from annotation.rating.grid.blind_page import shown_texts
from annotation.rating.grid.sheet import RatingSheet
from annotation.rating.models import OPEN_STATUSES, Assignment, SegmentRating


@dataclass(frozen=True)
class ExportRequest:
    project: Project
    # Empty for all.
    translations: Sequence[Translation] = ()
    rater: Member | None = None


def export_request(project: Project, translations: Sequence[str], rater: str) -> ExportRequest:
    member = find_rater(project, rater) if rater else None
    if rater and member is None:
        raise Refused(f"The project has no rater {quoted(rater)}.")
    return ExportRequest(
        project, list(map(by_name(project.translations.all(), "translation"), translations)), member
    )


class _Texts:
    def __init__(self, order: ExportRequest) -> None:
        project = self.project = order.project
        self.names = {each.pk: each.name for each in order.translations or project.translations.all()}
        kinds = {each.name: str(each.kind) or None for each in project.translations.filter(pk__in=self.names)}
        documents = {each.pk: FileDocument(each.name, notes=each.notes) for each in project.documents.all()}
        self.bundle = Bundle(
            "", list(documents.values()), kinds, (project.source_language, project.target_language)
        )
        self.documents, self.segments = documents, dict[int, FileSegment]()
        ordered = Segment.objects.filter(document__project=project).order_by("document", "position")
        for key, document, position, source in ordered.values_list(
            "pk", "document", "position", "source"
        ).iterator():
            self.segments[key] = FileSegment("", source, position=position)
            documents[document].segments.append(self.segments[key])
        texts = TranslatedSegment.objects.filter(translation__in=self.names).order_by("translation")
        for translation, key, text in texts.values_list("translation", "segment", "text").iterator():
            self.segments[key].texts[self.names[translation]] = text
        if not self.segments:
            raise Refused("The project has no texts yet.")

    def changed(self, what: str, pattern: Any) -> list[str]:
        count = sum(
            bool(pattern.search(text))
            for each in self.segments.values()
            for text in (each.source, *each.texts.values())
        )
        return [f"In {counted(count, 'text')}, {what} became spaces."] * bool(count)

    def add_scores(self) -> None:
        """Rankings have no place in a file of scores."""
        for each in self.project.judgement_sets.filter(is_ranking=False).prefetch_related("references"):
            used = [reference.pk for reference in each.references.all()]
            if set(used) <= self.names.keys():
                scoring = FileJudgementSet(
                    each.name, tuple(self.names[key] for key in used) if each.is_metric else None
                )
                found = each.judgements.filter(translation__in=self.names).order_by("translation", "id")
                self.bundle.judgements[scoring] = [
                    FileJudgement(self.segments[key], self.names[translation], score)
                    for key, translation, score in found.values_list("segment", "translation", "score")
                ]
        ratings = SegmentRating.objects.filter(
            column__assignment__in=Assignment.objects.of(self.project).counted(),
            column__translation__in=self.names,
        ).order_by("column__translation", "id")
        fields = ("column__assignment__document", "position", "column__translation", "scores")
        for document, position, translation, scores in ratings.values_list(*fields).iterator():
            for category, score in scores.items():
                judgement = FileJudgement(
                    self.documents[document].segments[position - 1], self.names[translation], score
                )
                self.bundle.judgements.setdefault(FileJudgementSet(f"rated-{category}"), []).append(judgement)

    def ratings(self) -> Iterator[FileRating]:
        work = (
            Assignment.objects.of(self.project)
            .counted()
            .select_related("member")
            .order_by("member", "position")
        )
        for assignment in work.prefetch_related("columns__ratings", "comments").iterator(200):
            whole, passage = self.documents[assignment.document_id], assignment.passage
            columns = []
            for column in (each for each in assignment.columns.all() if each.translation_id in self.names):
                rows = {each.position: each for each in column.ratings.all()}
                own = [rows.get(position, SegmentRating()) for position in passage]
                gaps = [position - passage[0] for position in column.gaps]
                name = self.names[column.translation_id]
                columns.append(
                    RatedColumn(
                        name,
                        column.scores,
                        [each.scores for each in own],
                        [each.post_edit for each in own],
                        gaps,
                    )
                )
            comments = {each.position: each.text for each in assignment.comments.all()}
            if columns:
                yield FileRating(
                    "",
                    assignment.member.pseudonym,
                    assignment.member.expertise,
                    FileDocument(whole.name, whole.segments[passage[0] - 1 : passage[-1]]),
                    assignment.minutes,
                    columns,
                    [comments.get(position, "") for position in passage],
                )


def _as_xml(
    write: Callable[[Bundle, Project, IO[bytes]], None],
) -> Callable[[ExportRequest, IO[bytes]], list[str]]:
    def export(order: ExportRequest, file: IO[bytes]) -> list[str]:
        write((texts := _Texts(order)).bundle, order.project, file)
        return texts.changed("control characters that XML cannot hold", markup.UNWRITABLE)

    return export


def _plain(order: ExportRequest, file: IO[bytes]) -> list[str]:
    plain_text.write_plain((texts := _Texts(order)).bundle, file)
    return texts.changed("line breaks", plain_text.LINE_BREAKS)


def _metrics_eval(order: ExportRequest, file: IO[bytes]) -> list[str]:
    (texts := _Texts(order)).add_scores()
    mt_metrics_eval.write_layout(texts.bundle, order.project.slug, file)
    return texts.changed("line breaks", plain_text.LINE_BREAKS)


def _ort_human(order: ExportRequest, file: IO[bytes]) -> list[str]:
    texts = _Texts(order)
    ort_json.write_ort_human(texts.bundle, texts.ratings(), order.project.rubric.keys, file)
    return []


def _blank_sheet(project: Project, assignment: Assignment) -> BlankSheet:
    columns = list(assignment.columns.all())
    sources = list(assignment.document.segments.order_by("position").values_list("source", flat=True))
    shown = dict(zip(assignment.passage, shown_texts(assignment, columns), strict=True))
    texts = [[text or "" for text in shown.get(at, [""] * len(columns))] for at in range(1, len(sources) + 1)]
    first = next(position for position, row in shown.items() if any(row))
    values: dict[WorkbookField, float | str] = {}
    for name, value in RatingSheet(columns, project).values().items():
        kind, *parts = name.split("/")
        starts = {"score": (first, 1), "edit": (first, 1), "comment": (first,), "total": (1,), "minutes": ()}
        if kind in starts and value is not None:
            indexes = [int(part) - start for part, start in zip(parts, starts[kind], strict=False)]
            values[kind, *indexes, *parts[len(indexes) :]] = value
    return BlankSheet(assignment.key, sources, texts, values)


def _workbook(order: ExportRequest, file: IO[bytes]) -> list[str]:
    project = order.project
    if order.rater is None:
        raise Refused("Say which rater the workbook is for.")
    work = order.rater.assignments.filter(status__in=OPEN_STATUSES).order_by("position")
    if not (sheets := [_blank_sheet(project, assignment) for assignment in work]):
        raise Refused(f"{order.rater.name} has no open work.")
    write_workbook(
        file, sheets, project.rubric, project.guidelines, (project.source_direction, project.target_direction)
    )
    return []
