from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from annotation.common import limits
from annotation.common.cleaning import UNSTORABLE
from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.exchange.formats.choices import Choices, ColumnRole, DocumentMarking
from annotation.exchange.formats.files import File
from annotation.exchange.importing import uploads
from annotation.exchange.importing.summaries import in_words
from annotation.exchange.models import Upload, UploadStep
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.projects.members.finding import translators
from annotation.projects.models import STATED_KINDS

FILE_ROLES = (ColumnRole.SOURCE, ColumnRole.TRANSLATION, ColumnRole.DOCUMENT, ColumnRole.IGNORE)


def files_of(request: HttpRequest) -> list[tuple[int, File]]:
    return [
        (each.size or 0, File(each.name or "upload", each.read))
        for _, own in request.FILES.lists()
        for each in own
    ]


@project_page(COORDINATORS)
def upload(request: HttpRequest, access: Access) -> HttpResponse:
    problem = ""
    if request.method == "POST":
        try:
            received = uploads.receive(access.project, files_of(request), access.actor)
            uploads.ask(received, UploadStep.PREVIEW, _choices(request.POST))
            return redirect("preview", access.project.slug, received.pk)
        except Refused as refusal:
            problem = str(refusal)
    return TemplateResponse(
        request, "exchange/upload.html", {"problem": problem, "limit": limits.UPLOAD_BYTES}
    )


def _choices(posted: QueryDict) -> Choices:
    form = {UNSTORABLE.sub("", key): UNSTORABLE.sub("", str(posted[key])) for key in posted}

    def by_name(prefix: str) -> dict[str, str]:
        return {
            key.removeprefix(prefix): value.strip()
            for key, value in form.items()
            if key.startswith(prefix) and value.strip()
        }

    def kinds(prefix: str) -> dict[str, str]:
        return {name: kind for name, kind in by_name(prefix).items() if kind in dict(STATED_KINDS)}

    sheet, header_row = form.get("sheet") or None, form.get("header_row", "")
    # What was said about the columns of one sheet or header does not hold for another.
    if sheet != (form.get("shown_sheet") or None):
        return Choices(sheet=sheet)
    header = int(header_row) if header_row.isdecimal() and len(header_row) < 10 else None
    if header_row != form.get("shown_header_row", ""):
        return Choices(sheet=sheet, header_row=header)
    choices = Choices(
        roles={
            key: ColumnRole(role) for key, role in by_name("role of ").items() if role in list(ColumnRole)
        },
        column_names=by_name("name of "),
        column_kinds=kinds("kind of "),
        header_row=header,
        documents=next(
            (each for each in DocumentMarking if each == form.get("documents") != DocumentMarking.COLUMN),
            None,
        ),
        sheet=sheet,
        names=by_name("call "),
        kinds=kinds("class "),
        rater=form.get("rater", "").strip(),
        overwrite="overwrite" in form,
        lower_is_better="lower_is_better" in form,
    )
    if "as_new" not in form:
        return choices
    fixed, name = form.get("fixed", ""), form["as_new"]
    columns = {key: name if own == fixed else own for key, own in choices.column_names.items()}
    return (
        replace(choices, column_names=columns)
        if name in columns.values()
        else replace(choices, names={**choices.names, fixed: name})
    )


def _changes(upload: Upload) -> list[str]:
    return in_words(each["added"] for each in upload.outcome.get("summaries", []))


@project_page(COORDINATORS)
def preview(request: HttpRequest, access: Access, upload_id: int) -> HttpResponse:
    project, form = access.project, request.POST
    upload = project.uploads.filter(pk=upload_id).first()
    if upload is None:
        messages.warning(request, "That upload is more than a day old. Choose the file again.")
        return redirect("upload", project.slug)
    if request.method == "POST" and not upload.is_imported:
        # Only a layout that has been shown can be confirmed.
        shown = all(form.get(key, "") == form.get(f"shown_{key}", "") for key in ("sheet", "header_row"))
        uploads.ask(
            upload, UploadStep.IMPORT if "confirm" in form and shown else UploadStep.PREVIEW, _choices(form)
        )
        # What could not be taken from a rater's work needs a page to be read on.
        if upload.is_imported and not upload.outcome["has_ratings"]:
            changes = listed(_changes(upload), most=20)
            outcome = (
                f"Imported from {upload.name}: {changes}."
                if changes
                else f"Nothing in {upload.name} was new."
            )
            remarks = [remark for each in upload.outcome["summaries"] for remark in each["remarks"]]
            messages.success(request, " ".join([outcome, *remarks]))
            return redirect("texts", project.slug)
    if request.method == "POST":
        return redirect("preview", project.slug, upload.pk)
    chosen = upload.choices
    for each in upload.outcome.get("translations", []):
        each["called"] = chosen["names"].get(each["name"], each["name"])
        each["kind"] = chosen["kinds"].get(each["name"], each["kind"])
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
