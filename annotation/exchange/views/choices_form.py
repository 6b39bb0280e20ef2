"""Reading what the form of an import's preview says about the files."""

from dataclasses import replace

from django.http import QueryDict

from annotation.common.cleaning import UNSTORABLE
from annotation.exchange.formats.choices import Choices, ColumnRole, DocumentMarking
from annotation.projects.models import STATED_KINDS


def _by_name(form: dict[str, str], prefix: str) -> dict[str, str]:
    """The filled fields such as "role of NAME", by that name."""
    return {
        key.removeprefix(prefix): value.strip()
        for key, value in form.items()
        if key.startswith(prefix) and value.strip()
    }


def _kinds(form: dict[str, str], prefix: str) -> dict[str, str]:
    return {name: kind for name, kind in _by_name(form, prefix).items() if kind in dict(STATED_KINDS)}


def _document_marking(form: dict[str, str]) -> DocumentMarking | None:
    """Marking by a column is stated by that column's role."""
    marking = form.get("documents", "")
    return (
        DocumentMarking(marking) if marking in (DocumentMarking.NAME_ROWS, DocumentMarking.SINGLE) else None
    )


def _as_new_translation(choices: Choices, fixed_name: str, new_name: str) -> Choices:
    """Takes up the offer to import a translation whose text is fixed under another name."""
    column_names = {
        column: new_name if name == fixed_name else name for column, name in choices.column_names.items()
    }
    if new_name in column_names.values():
        return replace(choices, column_names=column_names)
    return replace(choices, names={**choices.names, fixed_name: new_name})


def is_layout_as_shown(posted: QueryDict) -> bool:
    return all(posted.get(key, "") == posted.get(f"shown_{key}", "") for key in ("sheet", "header_row"))


def choices_in_form(posted: QueryDict) -> Choices:
    form = {UNSTORABLE.sub("", key): UNSTORABLE.sub("", str(posted[key])) for key in posted}
    sheet = form.get("sheet") or None
    # What was said about the columns of one sheet or header does not hold for another.
    if sheet != (form.get("shown_sheet") or None):
        return Choices(sheet=sheet)
    typed_row = form.get("header_row", "")
    header_row = int(typed_row) if typed_row.isdecimal() and len(typed_row) < 10 else None
    if typed_row != form.get("shown_header_row", ""):
        return Choices(sheet=sheet, header_row=header_row)
    roles = _by_name(form, "role of ")
    choices = Choices(
        roles={column: ColumnRole(role) for column, role in roles.items() if role in list(ColumnRole)},
        column_names=_by_name(form, "name of "),
        column_kinds=_kinds(form, "kind of "),
        header_row=header_row,
        documents=_document_marking(form),
        sheet=sheet,
        names=_by_name(form, "call "),
        kinds=_kinds(form, "class "),
        rater=form.get("rater", "").strip(),
        overwrite="overwrite" in form,
        correct="correct" in form,
        accept_unfinished="accept_unfinished" in form,
        keep_withdrawn="keep_withdrawn" in form,
        lower_is_better="lower_is_better" in form,
    )
    if "as_new" in form:
        return _as_new_translation(choices, form.get("fixed", ""), form["as_new"])
    return choices
