"""The pages on which files are uploaded, previewed and imported."""

import re
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from annotation.common import limits
from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.corrections.effects import with_names
from annotation.exchange.formats.choices import ColumnRole, Separator
from annotation.exchange.formats.files import File
from annotation.exchange.importing import uploads
from annotation.exchange.importing.summaries import in_words, is_replacement
from annotation.exchange.models import Upload, UploadStep
from annotation.exchange.views.choices_form import ENCODINGS, KINDS, choices_in_form, is_layout_as_shown
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.projects.members.finding import translators
from annotation.projects.models import Kind, Project

FILE_ROLES = (ColumnRole.SOURCE, ColumnRole.TRANSLATION, ColumnRole.DOCUMENT, ColumnRole.IGNORE)
# A message names the command's option in brackets. The page has a field for it instead.
COMMAND_OPTION = re.compile(r" \(--[a-z-]+\)")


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


def _changes(upload: Upload, *, are_replacements: bool = False) -> list[str]:
    """What the files add or, apart from that, what they replace."""
    return in_words(
        {noun: count for noun, count in summary["added"].items() if is_replacement(noun) == are_replacements}
        for summary in upload.outcome.get("summaries", [])
    )


def _mark_choices(upload: Upload) -> None:
    """Adds to the preview what the user has said, which its form must keep apart from guesses."""
    choices = upload.choices
    for translation in upload.outcome.get("translations", []):
        name = translation["name"]
        translation["called"] = choices["names"].get(name, name)
        translation["guessed_kind"] = translation["kind"] or Kind.NOT_STATED
        translation["kind"] = choices["kinds"].get(name, translation["guessed_kind"])
    for column in _columns(upload):
        column["is_role_chosen"] = bool({column["key"], column["header"]} & choices["roles"].keys())
        column["is_kind_chosen"] = column["key"] in choices["column_kinds"]
        column["kind"] = column["kind"] or Kind.NOT_STATED


def _columns(upload: Upload) -> list[dict[str, Any]]:
    table = upload.outcome.get("table")
    return list(table["columns"]) if table else []


def _unstated(upload: Upload) -> list[str]:
    """The translations whose kind neither the files, the user nor the project has stated."""
    columns = [column for column in _columns(upload) if column["role"] == ColumnRole.TRANSLATION]
    shown = [*columns, *upload.outcome.get("translations", [])]
    stated = upload.project.translations.exclude(kind=Kind.NOT_STATED).values_list("name", flat=True)
    names = [entry.get("called", entry["name"]) for entry in shown if entry["kind"] == Kind.NOT_STATED]
    return [name for name in names if name not in stated]


def _roles_without_field(upload: Upload) -> dict[str, str]:
    """Answers about the columns of several tables, which the form has to carry on."""
    if upload.outcome.get("table"):
        return {}
    files = {file["name"] for file in upload.outcome.get("files", [])}
    return {name: role for name, role in upload.choices.get("roles", {}).items() if name not in files}


def _drop_command_options(upload: Upload) -> None:
    outcome = upload.outcome
    if "problem" in outcome:
        outcome["problem"] = COMMAND_OPTION.sub("", outcome["problem"])
    for summary in outcome.get("summaries", []):
        summary["remarks"] = [COMMAND_OPTION.sub("", remark) for remark in summary["remarks"]]


def _corrections(upload: Upload) -> dict[str, object]:
    """What the preview says and offers about corrections."""
    summaries = upload.outcome.get("summaries", [])
    corrections = [
        with_names(summary["corrections"], upload.project)
        for summary in summaries
        if "corrections" in summary
    ]
    remarks = [remark for summary in summaries for remark in summary["remarks"]]
    return {
        "corrections": corrections,
        "if_kept": [sentence for of_file in corrections for sentence in of_file["if_kept"]],
        "if_rated_again": [sentence for of_file in corrections for sentence in of_file["if_rated_again"]],
        "has_earlier_wordings": any("(--revert)" in remark for remark in remarks),
        "has_assumed_wordings": any("(--wording)" in remark for remark in remarks),
    }


def _imported_message(upload: Upload) -> str:
    _drop_command_options(upload)
    changes = listed([*_changes(upload), *_changes(upload, are_replacements=True)], most=20)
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
    _mark_choices(upload)
    corrections = _corrections(upload)
    _drop_command_options(upload)
    context = {
        **corrections,
        "upload": upload,
        "preview": upload.outcome,
        "changes": _changes(upload),
        "replacements": _changes(upload, are_replacements=True),
        "status": uploads.status(upload) if upload.wanted and upload.is_large else None,
        "roles": list(ColumnRole),
        "file_roles": FILE_ROLES,
        "kinds": KINDS,
        "unstated": _unstated(upload),
        "encodings": ENCODINGS,
        "separators": list(Separator),
        "answered_roles": _roles_without_field(upload),
        "raters": translators(project),
    }
    return TemplateResponse(request, "exchange/preview.html", context)
