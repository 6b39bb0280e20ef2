"""All raters' edits of one segment."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from rapidfuzz.distance import Indel

from annotation.common.words import pieces_of
from annotation.projects.access import ANALYSTS, Access, project_page
from annotation.projects.models import Project, Segment
from annotation.rating.models import Assignment, Comment, SegmentRating


def tracked(original: str, edited: str) -> list[tuple[str, str]]:
    """Runs of equal, delete and insert. A lone space between two changes goes with them."""
    before, after = pieces_of(original), pieces_of(edited)
    runs: list[tuple[str, str]] = []
    removed = added = ""
    for step in [*Indel.opcodes(before, after), None]:
        old, new = (
            ("".join(before[step.src_start : step.src_end]), "".join(after[step.dest_start : step.dest_end]))
            if step
            else ("", "")
        )
        if step and (step.tag != "equal" or (old.isspace() and (removed or added))):
            removed, added = removed + old, added + new
        else:
            runs += [("delete", removed), ("insert", added), ("equal", old)]
            removed = added = ""
    return [run for run in runs if run[1]]


def _versions(project: Project, segment: Segment) -> list[dict[str, Any]]:
    work = Assignment.objects.of(project).counted().filter(document=segment.document_id)
    ratings = SegmentRating.objects.filter(column__assignment__in=work, position=segment.position)
    texts = {each.translation_id: each for each in segment.texts.select_related("translation")}
    found: dict[int, list[dict[str, Any]]] = {}
    rows = ratings.values_list(
        "column__translation",
        "column__assignment__member__pseudonym",
        "column__assignment__member__expertise",
        "scores",
        "post_edit",
    )
    for key, rater, expertise, scores, edit in sorted(rows, key=lambda row: row[:2]):
        is_edited = edit is not None and edit.strip() != texts[key].text.strip()
        runs = tracked(texts[key].text, edit or "") if is_edited else []
        found.setdefault(key, []).append(
            {
                "rater": rater,
                "expertise": expertise,
                "score": scores.get(project.rubric.overall.key),
                "runs": runs,
            }
        )
    return [
        {"name": texts[key].translation.name, "text": texts[key].text, "edits": edits}
        for key, edits in found.items()
    ]


@project_page(ANALYSTS)
def post_edits(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    work = Assignment.objects.of(project).counted()
    documents = list(project.documents.filter(pk__in=work.values("document")))
    context: dict[str, Any] = {"documents": documents}
    if document := next(
        (each for each in documents if each.name == request.GET.get("document")), next(iter(documents), None)
    ):
        passages = set(work.filter(document=document).values_list("first_segment", "last_segment"))
        positions = sorted({position for first, last in passages for position in range(first, last + 1)})
        pages = {str(position): number for number, position in enumerate(positions, 1)}
        asked = pages.get(request.GET.get("segment", ""), 1)
        page = Paginator(positions, 1).get_page(request.GET.get("page") or asked)
        segment = document.segments.get(position=page[0])
        comments = Comment.objects.filter(
            assignment__in=work.filter(document=document), position=segment.position
        ).exclude(text="")
        context |= {
            "document": document,
            "segment": segment,
            "page": page,
            "versions": _versions(project, segment),
        }
        context["comments"] = comments.order_by("id").values_list("assignment__member__pseudonym", "text")
    return TemplateResponse(request, "scoring/post_edits.html", context)
