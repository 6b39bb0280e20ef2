"""The error report, its view of one segment, and the choices behind it."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from annotation.common.refusals import showing_refusals
from annotation.projects.access import ANALYSTS, Access, accesses, project_page
from annotation.projects.models import Segment
from scoring.models import ReportKind
from scoring.rendering.pages.methods_form import PreferencesForm
from scoring.rendering.pages.results import showing
from scoring.rendering.tables import records_of
from scoring.reports import requesting
from scoring.reports.preferences import change_preferences
from scoring.reports.questions import ERROR_CLASSES

WORDS = "error-words"


@project_page(ANALYSTS)
def errors(request: HttpRequest, access: Access) -> HttpResponse:
    return TemplateResponse(
        request, "scoring/errors.html", showing(requesting.find(access.project, ReportKind.ERRORS))
    )


@project_page(ANALYSTS)
def error_words(request: HttpRequest, access: Access) -> HttpResponse:
    project, report = access.project, requesting.find(access.project, ReportKind.ERRORS)
    analysed = Segment.objects.filter(pk__in=report.parts.filter(table=WORDS).values("number"))
    documents = list(project.documents.filter(pk__in=analysed.values("document")))
    analyser = "addicter" if request.GET.get("by") == "addicter" else "hjerson"
    context: dict[str, Any] = {"documents": documents, "analyser": analyser}
    if documents:
        document = next(
            (each for each in documents if each.name == request.GET.get("document")), documents[0]
        )
        page = Paginator(analysed.filter(document=document).order_by("position"), 1).get_page(
            request.GET.get("page")
        )
        rows = list(records_of(report, WORDS, page[0].pk))
        for row in rows:
            labelled = (
                zip(row["tokens"].split(" "), row[analyser].split(" "), strict=True) if row["tokens"] else ()
            )
            row["words"], row["lacks"] = (
                [(word, each, ERROR_CLASSES.get(each)) for word, each in labelled],
                row[f"{analyser}_lacks"],
            )
        used = {each for row in rows for _, each, _ in row["words"]}
        names = {name for row in rows if not row["rater"] for name in row["against"].split("+")}
        context |= {
            "document": document,
            "page": page,
            "segment": page[0],
            "references": page[0]
            .texts.filter(translation__name__in=names)
            .values_list("translation__name", "text"),
            "groups": [
                ("Against the reference", [row for row in rows if not row["rater"]]),
                ("What raters fixed", [row for row in rows if row["rater"]]),
            ],
            "legend": {key: label for key, label in ERROR_CLASSES.items() if key in used},
        }
    return TemplateResponse(request, "scoring/error_words.html", context)


@project_page(ANALYSTS)
def methods(request: HttpRequest, access: Access) -> HttpResponse:
    form = PreferencesForm(request.POST or None, request.FILES or None, access.project, accesses(request))
    if form.is_valid():
        with showing_refusals(form):
            change_preferences(access.project, access.actor, **form.values())
            messages.success(request, "Saved. The results are being brought up to date.")
            return redirect("methods", access.project.slug)
    return TemplateResponse(request, "scoring/methods.html", {"form": form})
