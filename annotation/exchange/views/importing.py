from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from annotation.exchange import uploads
from annotation.exchange.formats.bundle import in_file
from annotation.exchange.formats.decoding import check_size
from annotation.exchange.formats.layout import Choices, ColumnRole, Documents, cell
from annotation.projects import limits
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.projects.errors import Refused
from annotation.projects.models import STATED_KINDS
from annotation.projects.wording import listed

SAMPLE_ROWS = 5
SAMPLE_DOCUMENTS = 12


@project_page(COORDINATORS)
def upload(request: HttpRequest, access: Access) -> HttpResponse:
    problem = ""
    if request.method == "POST":
        try:
            file = request.FILES.get("file")
            if not isinstance(file, UploadedFile) or not file.name:
                raise Refused("Choose a file first.")
            with in_file(file.name):
                check_size(file.size or 0)
            return redirect(
                "preview", access.project.slug, uploads.receive(access.project, file.name, file.read()).pk
            )
        except Refused as refusal:
            problem = str(refusal)
    return TemplateResponse(
        request, "exchange/upload.html", {"problem": problem, "limit": limits.UPLOAD_BYTES}
    )


def _choices(form: QueryDict) -> Choices:
    sheet, header_row = form.get("sheet") or None, form.get("header_row", "")
    # What was said about the columns of one sheet or header does not hold for another.
    if sheet != (form.get("shown_sheet") or None):
        return Choices(sheet=sheet)
    header = int(header_row) if header_row.isdecimal() and len(header_row) < 10 else None
    if header_row != form.get("shown_header_row", ""):
        return Choices(sheet=sheet, header_row=header)

    def by_column(prefix: str) -> dict[str, str]:
        return {key.removeprefix(prefix): str(form[key]) for key in form if key.startswith(prefix)}

    return Choices(
        roles={
            key: ColumnRole(role) for key, role in by_column("role of ").items() if role in list(ColumnRole)
        },
        names={key: name.strip() for key, name in by_column("name of ").items()},
        kinds={key: kind for key, kind in by_column("kind of ").items() if kind in dict(STATED_KINDS)},
        header_row=header,
        documents=next(
            (each for each in Documents if each == form.get("documents") != Documents.COLUMN), None
        ),
        sheet=sheet,
    )


@project_page(COORDINATORS)
def preview(request: HttpRequest, access: Access, upload_id: int) -> HttpResponse:
    upload = access.project.uploads.filter(pk=upload_id).first()
    if upload is None:
        messages.warning(request, "That upload has been imported already, or is more than a day old.")
        return redirect("texts", access.project.slug)
    form = request.POST
    # Only a layout that has been shown can be confirmed.
    shown = all(form.get(key, "") == form.get(f"shown_{key}", "") for key in ("sheet", "header_row"))
    confirm = "confirm" in form and shown
    found = uploads.try_import(upload, _choices(form), confirm=confirm)
    if confirm and found.summary:
        changes = listed(found.summary.changes, most=20)
        outcome = (
            f"Imported from {upload.name}: {changes}." if changes else f"Nothing in {upload.name} was new."
        )
        messages.success(request, " ".join([outcome, *found.summary.remarks]))
        return redirect("texts", access.project.slug)
    context = {"upload": upload, "preview": found, "roles": list(ColumnRole), "kinds": STATED_KINDS}
    if found.table and found.layout:
        body = enumerate(found.table.rows[found.layout.header_row :][:200], found.layout.header_row + 1)
        rows = [
            (number, [cell(row, column.index) for column in found.layout.columns]) for number, row in body
        ]
        context["rows"] = [(number, cells) for number, cells in rows if any(cells)][:SAMPLE_ROWS]
    if found.bundle:
        context["documents"] = [each for each in found.bundle.documents[:SAMPLE_DOCUMENTS] if each.name]
        context["more_documents"] = max(0, len(found.bundle.documents) - SAMPLE_DOCUMENTS)
    return TemplateResponse(request, "exchange/preview.html", context)
