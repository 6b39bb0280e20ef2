"""All raters' post-edits of one segment. The page's script marks what they changed."""

from collections import defaultdict
from dataclasses import dataclass, field
from operator import attrgetter

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotation.projects.access import ANALYSTS, Access, project_page
from annotation.projects.models import Project
from annotation.projects.texts.stored_joins import RunParts
from annotation.rating.models import BY_RUBRIC, Assignment, Assignments, Column, Comment, ProtocolName
from scoring.rendering.pages.forms import chosen_document

TEMPLATE = "scoring/post_edits.html"


@dataclass
class RatersEdit:
    rater: str
    expertise: str
    overall_score: float | None
    # None if the rater left the text as it was.
    post_edit: str | None
    # None unless the text has been corrected since.
    seen_text: str | None


@dataclass
class EditedText:
    translation: str
    text: str
    edits: list[RatersEdit] = field(default_factory=list)


def _edited_texts(project: Project, work: Assignments, parts: RunParts) -> list[EditedText]:
    texts = {
        translation.pk: EditedText(translation.name, parts.whole(translation.pk))
        for translation in project.translations.all()
    }
    ratings = (
        Column.objects.filter(assignment__in=work)
        .counted()
        .ratings()
        .filter(position=parts.first_segment.position)
    )
    rows = ratings.values_list(
        "column__assignment__member__pseudonym",
        "column__assignment__member__expertise",
        "column__translation",
        "column__assignment__protocol",
        "scores",
        "post_edit",
        "seen_text",
    )
    for rater, expertise, translation_id, protocol, scores, post_edit, seen_text in sorted(
        rows, key=lambda row: row[0]
    ):
        edited = texts[translation_id]
        original = edited.text if seen_text is None else seen_text
        if post_edit is not None and post_edit.strip() == original.strip():
            post_edit = None
        overall = scores.get(project.rubric.overall.key) if protocol in BY_RUBRIC else None
        edited.edits.append(RatersEdit(rater, expertise, overall, post_edit, seen_text))
    return [edited for edited in texts.values() if edited.edits]


def _rated_rows(work: Assignments) -> dict[range, list[int]]:
    """In reading order, each with the ids of the assignments that have it."""
    rows = defaultdict(list)
    for assignment in work.only("first_segment", "last_segment", "joined"):
        for row in assignment.rows:
            rows[row].append(assignment.pk)
    return {row: rows[row] for row in sorted(rows, key=attrgetter("start", "stop"))}


@project_page(ANALYSTS)
def post_edits(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    counted = Assignment.objects.of(project).counted().exclude(protocol=ProtocolName.DA)
    documents = list(project.documents.filter(pk__in=counted.values("document")))
    if not documents:
        return TemplateResponse(request, TEMPLATE)

    document = chosen_document(request, documents)
    rows = _rated_rows(counted.filter(document=document))
    page_numbers = {str(position): number for number, row in enumerate(rows, 1) for position in row}
    page_number = request.GET.get("page") or page_numbers.get(request.GET.get("segment", ""), 1)
    page = Paginator(list(rows), 1).get_page(page_number)
    row = page[0]
    work = counted.filter(pk__in=rows[row])
    parts = RunParts(document.pk, row)
    comments = Comment.objects.filter(assignment__in=work, position=row.start).exclude(text="")
    context = {
        "documents": documents,
        "document": document,
        "run": row,
        "source": parts.whole(None),
        "page": page,
        "edited_texts": _edited_texts(project, work, parts),
        "comments": comments.order_by("id").values_list("assignment__member__pseudonym", "text"),
    }
    return TemplateResponse(request, TEMPLATE, context)
