"""Reading what the form of an import's preview says about the files."""

from collections.abc import Mapping
from dataclasses import replace

from django.http import QueryDict

from annotation.common.cleaning import UNSTORABLE
from annotation.exchange.formats.choices import (
    Choices,
    ColumnRole,
    DocumentMarking,
    JudgedWording,
    Separator,
    WithdrawnWork,
)
from annotation.projects.models import STATED_KINDS, Kind

KINDS = [(Kind.NOT_STATED.value, Kind.NOT_STATED.label), *STATED_KINDS]
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows-1252)",
    "iso8859-15": "Western (ISO 8859-15)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp852": "Central European (DOS)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Chinese, simplified (GB 18030)",
    "big5hkscs": "Chinese, traditional (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC-JP)",
    "cp949": "Korean (Windows-949)",
}
# Each of these changes what the columns are. The form has a field `shown_…` with its earlier value.
LAYOUT_FIELDS = ("sheet", "encoding", "separator", "header_row")


def _by_name(form: dict[str, str], prefix: str) -> dict[str, str]:
    """The filled fields such as "role of NAME", by that name."""
    return {
        key.removeprefix(prefix): value.strip()
        for key, value in form.items()
        if key.startswith(prefix) and value.strip()
    }


def _kinds(form: dict[str, str], prefix: str) -> dict[str, str]:
    return {name: kind for name, kind in _by_name(form, prefix).items() if kind in dict(KINDS)}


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


def _is_as_shown(form: Mapping[str, object], name: str) -> bool:
    return form.get(name, "") == form.get(f"shown_{name}", "")


def is_layout_as_shown(posted: QueryDict) -> bool:
    return all(_is_as_shown(posted, name) for name in LAYOUT_FIELDS)


def _said_in(posted: QueryDict) -> dict[str, str]:
    """The form's fields with the answer to a question put in, and without those that only repeat a guess."""
    form = {UNSTORABLE.sub("", key): UNSTORABLE.sub("", str(posted[key])) for key in posted}
    said = {key: value for key, value in form.items() if value != form.get(f"guessed {key}")}
    option, _, answer = form.get("answer", "").partition("=")
    if option == "column":
        column, _, role = answer.rpartition("=")
        said[f"role of {column}"] = role
    elif option in (*LAYOUT_FIELDS, "first_item", "withdrawn", "wording"):
        said[option] = answer
    return said


def choices_in_form(posted: QueryDict) -> Choices:
    if "start_again" in posted:
        return Choices()
    form = _said_in(posted)
    separator = form.get("separator", "")
    of_file = Choices(
        sheet=form.get("sheet") or None,
        encoding=form["encoding"] if form.get("encoding") in ENCODINGS else "",
        separator=Separator(separator) if separator in list(Separator) else None,
        keep_quotes="keep_quotes" in form,
    )
    # What was said about the columns of one sheet or header does not hold for another.
    if not all(_is_as_shown(form, name) for name in ("sheet", "encoding", "separator")):
        return of_file
    typed_row = form.get("header_row", "")
    header_row = int(typed_row) if typed_row.isdecimal() and len(typed_row) < 10 else None
    if not _is_as_shown(form, "header_row"):
        return replace(of_file, header_row=header_row)
    roles = _by_name(form, "role of ")
    choices = replace(
        of_file,
        roles={column: ColumnRole(role) for column, role in roles.items() if role in list(ColumnRole)},
        column_names=_by_name(form, "name of "),
        column_kinds=_kinds(form, "kind of "),
        header_row=header_row,
        documents=_document_marking(form),
        names={name: new for name, new in _by_name(form, "call ").items() if new != name},
        kinds=_kinds(form, "class "),
        first_item={"0": 0, "1": 1}.get(form.get("first_item", "")),
        rater=form.get("rater", "").strip(),
        overwrite="overwrite" in form,
        correct="correct" in form or "revert" in form,
        rate_again=form.get("ratings") == "again",
        revert="revert" in form,
        wording=JudgedWording(form["wording"]) if form.get("wording") in list(JudgedWording) else None,
        accept_unfinished="accept_unfinished" in form,
        withdrawn=WithdrawnWork(form["withdrawn"]) if form.get("withdrawn") in list(WithdrawnWork) else None,
        lower_is_better="lower_is_better" in form,
    )
    if "as_new" in form:
        return _as_new_translation(choices, form.get("fixed", ""), form["as_new"])
    return choices
