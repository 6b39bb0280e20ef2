"""The pages on which files are uploaded, previewed and imported."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from annotation.common import limits
from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.exchange.formats.choices import ColumnRole
from annotation.exchange.formats.files import File
from annotation.exchange.importing import uploads
from annotation.exchange.importing.summaries import in_words
from annotation.exchange.models import Upload, UploadStep
from annotation.exchange.views.choices_form import choices_in_form, is_layout_as_shown
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.projects.members.finding import translators
from annotation.projects.models import STATED_KINDS, Project

FILE_ROLES = (ColumnRole.SOURCE, ColumnRole.TRANSLATION, ColumnRole.DOCUMENT, ColumnRole.IGNORE)


def files_of(request: HttpRequest) -> list[tuple[int, File]]:
    """Each uploaded file with its size."""
    uploaded = [file for _, in_field in request.FILES.lists() for file in in_field]
    return [(file.size or 0, File(file.name or "upload", file.read)) for file in uploaded]


@project_page(COORDINATORS)
def upload(request: HttpRequest, access: Access) -> HttpResponse:
    problem = ""
    if request.method == "POST":
        try:
            received = uploads.receive(access.project, files_of(request), access.actor)
            uploads.ask(received, UploadStep.PREVIEW, choices_in_form(request.POST))
            return redirect("preview", access.project.slug, received.pk)
        except Refused as refusal:
            problem = str(refusal)
    return TemplateResponse(
        request, "exchange/upload.html", {"problem": problem, "limit": limits.UPLOAD_BYTES}
    )


def _changes(upload: Upload) -> list[str]:
    return in_words(summary["added"] for summary in upload.outcome.get("summaries", []))


def _imported_message(upload: Upload) -> str:
    changes = listed(_changes(upload), most=20)
    outcome = f"Imported from {upload.name}: {changes}." if changes else f"Nothing in {upload.name} was new."
    remarks = [remark for summary in upload.outcome["summaries"] for remark in summary["remarks"]]
    return " ".join([outcome, *remarks])


def _preview_or_import(request: HttpRequest, project: Project, upload: Upload) -> HttpResponse:
    if not upload.is_imported:
        # Only a layout that has been shown can be confirmed.
        is_confirmed = "confirm" in request.POST and is_layout_as_shown(request.POST)
        step = UploadStep.IMPORT if is_confirmed else UploadStep.PREVIEW
        uploads.ask(upload, step, choices_in_form(request.POST))
        # What could not be taken from a rater's work needs a page to be read on.
        if upload.is_imported and not upload.outcome["has_ratings"]:
            messages.success(request, _imported_message(upload))
            return redirect("texts", project.slug)
    return redirect("preview", project.slug, upload.pk)


@project_page(COORDINATORS)
def preview(request: HttpRequest, access: Access, upload_id: int) -> HttpResponse:
    project = access.project
    upload = project.uploads.filter(pk=upload_id).first()
    if upload is None:
        messages.warning(request, "That upload is more than a day old. Choose the file again.")
        return redirect("upload", project.slug)
    if request.method == "POST":
        return _preview_or_import(request, project, upload)
    for translation in upload.outcome.get("translations", []):
        name = translation["name"]
        translation["called"] = upload.choices["names"].get(name, name)
        translation["kind"] = upload.choices["kinds"].get(name, translation["kind"])
    context = {
        "upload": upload,
        "preview": upload.outcome,
        "changes": _changes(upload),
        "status": uploads.status(upload) if upload.wanted and upload.is_large else None,
        "roles": list(ColumnRole),
        "file_roles": FILE_ROLES,
        "kinds": STATED_KINDS,
        "raters": translators(project),
    }
    return TemplateResponse(request, "exchange/preview.html", context)
