"""What the columns of a pasted roster are, where it has a header row."""

from enum import StrEnum

import regex

from annotation.common.sameness import name_key
from annotation.projects.members.rates import has_currency
from annotation.projects.models import Expertise


class RosterColumn(StrEnum):
    # The parts of a name are in the order in which they are joined.
    FIRST_NAME = "first name"
    NAME = "name"
    LAST_NAME = "last name"
    EMAIL = "email"
    EXPERTISE = "expertise"
    RATE = "rate"
    UNIT = "unit"
    CURRENCY = "currency"


NAME_COLUMNS = (RosterColumn.FIRST_NAME, RosterColumn.NAME, RosterColumn.LAST_NAME)
_PERSON = "(translator|rater|annotator|participant|person|linguist|reviewer|evaluator)s?"
HEADINGS = {
    RosterColumn.FIRST_NAME: "(first|given) ?name|first|forename|vorname|prénom|křestní jméno|imię",
    RosterColumn.LAST_NAME: "(last|family) ?name|last|surname|nachname|příjmení|apellidos?"
    "|cognome|nazwisko|фамилия",
    RosterColumn.NAME: f"({_PERSON}(['’]s)? |full ?|display )?names?|{_PERSON}|jméno( a příjmení)?"
    "|nom|nombre|nome|имя|překladatel|übersetzer(in)?",
    RosterColumn.EMAIL: f"({_PERSON}(['’]s)? |work |contact )?(e[- ]?)?mails?([- ]?(address|adresse))?"
    "|courriel|correo",
    RosterColumn.EXPERTISE: "expertise( level)?",
    RosterColumn.RATE: r"(hourly |pay )?(rate|pay|fee|price|wage|sazba|honorar|stundensatz|tarifa?|stawka)"
    r"(?! unit)( ?[(\[/].*| (in|per) .*| \S{1,3})?",
    RosterColumn.UNIT: "(pay |rate )?unit|per|paid",
    RosterColumn.CURRENCY: "currency|měna|währung",
}
# What people put in a cell for which they have nothing.
PLACEHOLDER = regex.compile(r"[-–—?.]*|n/?a|#n/a|none|null|tb[acd]|unknown", regex.IGNORECASE)


def column_headed(cell: str) -> RosterColumn | None:
    heading = name_key(cell).replace("_", " ").strip("*: ")
    return next((column for column, words in HEADINGS.items() if regex.fullmatch(words, heading)), None)


def column_holding(cells: list[str]) -> RosterColumn | None:
    """For a heading that is not known, by what stands under it."""
    filled = [cell for cell in cells if not PLACEHOLDER.fullmatch(cell)]
    if not filled:
        return None
    if all("@" in cell for cell in filled):
        return RosterColumn.EMAIL
    if all(cell.lower() in Expertise.values for cell in filled):
        return RosterColumn.EXPERTISE
    return RosterColumn.RATE if all(map(has_currency, filled)) else None


def cells_under(index: int, rows: list[list[str]]) -> list[str]:
    return [row[index] for row in rows if index < len(row)]


def is_header(cells: list[str], rows_below: list[list[str]]) -> bool:
    """By its words or, in any language, by a word that stands above a column of addresses."""
    if any("@" in cell or has_currency(cell) or cell.lower() in Expertise.values for cell in cells):
        return False
    filled = [cell for cell in cells if cell]
    known = sum(column_headed(cell) is not None for cell in filled)
    if known >= 2 or known == len(filled) > 0:
        return True
    aligned = [row for row in rows_below if len(row) == len(cells)]
    return len(filled) > 1 and any(
        not PLACEHOLDER.fullmatch(cell) and column_holding(cells_under(index, aligned)) == RosterColumn.EMAIL
        for index, cell in enumerate(cells)
    )
