"""Choices about an import as the command and the API take them."""

from collections.abc import Collection, Mapping
from typing import Any

from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.exchange.formats.choices import (
    Choices,
    ColumnRole,
    DocumentMarking,
    JudgedWording,
    Separator,
    WithdrawnWork,
)
from annotation.exchange.formats.decoding import clean_encoding
from annotation.exchange.formats.tabular.delimited import CHARACTERS
from annotation.projects.models import STATED_KINDS

PAIRS = {
    "column": ("NAME=ROLE", f"what a column or a plain-text file holds: {', '.join(ColumnRole)}"),
    "kind": ("NAME=KIND", f"what a new translation is: {', '.join(dict(STATED_KINDS))}"),
    "rename": ("NAME=NEW", "import a translation under another name"),
}
VALUES = {
    "documents": ("HOW", f"how a table marks its documents: {', '.join(DocumentMarking)}"),
    "header_row": ("N", "the row of the column names; 0 if there is none"),
    "sheet": ("NAME", "default: the one with the most text"),
    "encoding": ("NAME", "such as utf-8 or cp1250; default: recognised"),
    "separator": ("NAME", f"what is between a table's cells: {', '.join(Separator)}; default: recognised"),
    "first_item": ("N", "whether the items of Appraise's scores count from 0 or from 1"),
    "rater": ("NAME", "whose rating workbook it is; they are added if new"),
    "withdrawn": ("WHAT", "count or skip a workbook's sheets whose work was reassigned or taken back"),
    "wording": ("WHICH", "first or present: what scores without texts are of, where a text was corrected"),
}
FLAGS = {
    "overwrite": "let the file's ratings replace other ones in the project",
    "correct": "take the file's sources and texts that differ from the project's as corrections",
    "rate_again": "with correct: have the corrected texts rated again, instead of keeping their ratings",
    "revert": "with correct: let wordings from before a correction undo it",
    "accept_unfinished": "submit a workbook's sheets although many of their scores are missing",
    "lower_is_better": "the scores are penalties, such as error counts",
    "keep_quotes": "quotation marks around a table's cells are part of their text",
    "dry_run": "check and summarise, but change nothing",
}


def _by_name(option: str, pairs: list[str], allowed: Collection[str] = ()) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        name, equals, value = pair.rpartition("=")
        settings[name] = value.strip().lower() if allowed else value.strip()
        if not equals or not settings[name] or (allowed and settings[name] not in allowed):
            expected = f"one of {listed(allowed)}" if allowed else "the new one"
            raise Refused(f"{option} {quoted(pair)}: give a name, = and {expected}.")
    return settings


def _separator(given: str) -> Separator:
    """By its name, or as the character itself."""
    for separator, character in CHARACTERS.items():
        if given.lower() in (separator, character, character.encode("unicode_escape").decode()):
            return separator
    raise Refused(f"The separator must be one of {listed(Separator)}.")


def choices_from(options: Mapping[str, Any]) -> Choices:
    documents = options["documents"]
    header_row = options["header_row"]
    if documents and documents not in list(DocumentMarking):
        raise Refused(f"documents must be one of {listed(DocumentMarking)}.")
    if header_row and not (header_row.isascii() and header_row.isdecimal() and len(header_row) < 10):
        raise Refused("The header row must be a whole number.")
    if options["withdrawn"] and options["withdrawn"] not in list(WithdrawnWork):
        raise Refused(f"withdrawn must be one of {listed(WithdrawnWork)}.")
    if options["wording"] and options["wording"] not in list(JudgedWording):
        raise Refused(f"wording must be one of {listed(JudgedWording)}.")
    if (options["rate_again"] or options["revert"]) and not options["correct"]:
        raise Refused("Rating again and reverting are part of correcting, so give the option correct too.")
    first_item = options["first_item"]
    if first_item and first_item not in ("0", "1"):
        raise Refused("The first item must be 0 or 1.")
    roles = _by_name("column", options["column"], list(ColumnRole))
    return Choices(
        roles={name: ColumnRole(role) for name, role in roles.items()},
        header_row=int(header_row) if header_row else None,
        documents=DocumentMarking(documents) if documents else None,
        sheet=options["sheet"] or None,
        encoding=clean_encoding(options["encoding"]) if options["encoding"] else "",
        separator=_separator(options["separator"]) if options["separator"] else None,
        keep_quotes=options["keep_quotes"],
        names=_by_name("rename", options["rename"]),
        kinds=_by_name("kind", options["kind"], dict(STATED_KINDS)),
        first_item=int(first_item) if first_item else None,
        rater=options["rater"] or "",
        overwrite=options["overwrite"],
        correct=options["correct"],
        rate_again=options["rate_again"],
        revert=options["revert"],
        wording=JudgedWording(options["wording"]) if options["wording"] else None,
        accept_unfinished=options["accept_unfinished"],
        withdrawn=WithdrawnWork(options["withdrawn"]) if options["withdrawn"] else None,
        lower_is_better=options["lower_is_better"],
    )
