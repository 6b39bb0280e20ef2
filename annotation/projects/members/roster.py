"""Reading a pasted list of people: from a spreadsheet, an e-mail's address line, or typed."""

import csv
from collections import defaultdict
from dataclasses import dataclass, replace
from difflib import get_close_matches

import regex
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from annotation.common.cleaning import clean_name
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.projects.members import rates
from annotation.projects.members.inviting import Person
from annotation.projects.members.roster_headers import (
    NAME_COLUMNS,
    PLACEHOLDER,
    RosterColumn,
    cells_under,
    column_headed,
    column_holding,
    is_header,
)
from annotation.projects.models import Expertise

MOST_PEOPLE = 500
LONGEST_LINE = 20_000
MOST_TITLE_LINES = 4
INVISIBLE = regex.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e]")
# A line or, where a spreadsheet has quoted a cell with a line break in it, several.
ROW = regex.compile(r'(?:(?<=^|[\t;,])"(?:[^"]|""){0,2000}+"(?=[\t;,]|$)|[^\n])*+\n?', regex.MULTILINE)
# Between two people in `A <a@example.org>, B <b@example.org>`.
ADDRESSEE_END = regex.compile(r">\s*[,;]\s*(?=[^<>\n]*<)")
BULLET = regex.compile(r"^ *(?:[-–*•·]|[0-9]{1,3}[.)]|(?i:to|b?cc):) +")
# A Markdown table's rule or fence, or a spreadsheet's note of its separator.
NO_CONTENT = regex.compile(r"[-–—=|:+,;\s\"]*|sep=.\s*|```.*")
# What parts details that were typed into one cell: brackets, a dash, or the spaces around an address.
DETAIL_BREAK = regex.compile(r"[<>]|\s[-–—]\s|:?\s(?=[^\s@]+@)|(?<=@\S+)\s")
BRACKETED = regex.compile(r"\(([^()]*)\)")
COMMA_IN_NUMBER = regex.compile(r"(?<=(?<![\w.@-])[0-9]+),(?=[0-9-])")
# It is among the invisible characters, so no line has it.
STAND_IN = "\ufeff"
SUMS = ("total", "sum", "celkem", "summe")

# A person's cells by what they hold.
Details = dict[RosterColumn, list[str]]


@dataclass(frozen=True)
class _Line:
    number: int
    text: str

    @property
    def separator(self) -> str:
        return next((mark for mark in "\t;|" if mark in self.text), ",")

    @property
    def cells(self) -> list[str]:
        """Empty ones too, so that they stay under their headings."""
        [cells] = csv.reader([self.text], delimiter=self.separator, skipinitialspace=True)
        return [" ".join(cell.split()) for cell in cells]


def _lines(text: str) -> list[_Line]:
    lines = []
    number = 1
    for row in ROW.findall("\n".join(INVISIBLE.sub("", text).splitlines())):
        pasted = row[:LONGEST_LINE].replace("\n", " ")
        for line in ADDRESSEE_END.sub(">\n", pasted).split("\n"):
            if not NO_CONTENT.fullmatch(line):
                lines.append(_Line(number, BULLET.sub("", line)))
        number += row.count("\n")
    return lines


def _column_of(cell: str) -> RosterColumn:
    """Without a header, by the cell alone."""
    if "@" in cell:
        return RosterColumn.EMAIL
    if cell.lower() in Expertise.values or get_close_matches(cell.lower(), Expertise.values, 1, 0.87):
        return RosterColumn.EXPERTISE
    if cell.lstrip("+-")[:1].isdigit() or rates.has_currency(cell) or regex.match(r"\p{Sc}", cell):
        return RosterColumn.RATE
    return RosterColumn.NAME


def _parted(cell: str) -> list[str]:
    """As “Sample A”, “student” and “€25” for `Sample A (student) €25`."""

    def without_brackets(match: "regex.Match[str]") -> str:
        return match[0] if _column_of(match[1]) == RosterColumn.NAME else f"<{match[1]}>"

    parts = []
    for piece in DETAIL_BREAK.split(BRACKETED.sub(without_brackets, cell)):
        words = piece.strip(' "').split()
        tails = (" ".join(words[start:]) for start in range(len(words)))
        rate = next(filter(rates.has_currency, tails), "")
        words = words[: len(words) - len(rate.split())]
        # “Sample Student” is a name.
        expertise = words.pop() if words and words[-1] in Expertise.values else ""
        parts += [" ".join(words), expertise, rate]
    return [part for part in parts if not PLACEHOLDER.fullmatch(part)]


def _loose_cells(line: _Line) -> list[str]:
    """A comma inside a number parts nothing."""
    if line.separator != ",":
        return line.cells
    protected = _Line(line.number, COMMA_IN_NUMBER.sub(STAND_IN, line.text))
    return [cell.replace(STAND_IN, ",") for cell in protected.cells]


def _details_by_content(line: _Line) -> Details:
    cells = [part for cell in _loose_cells(line) for part in _parted(cell)]
    # The row's number.
    if len(cells) > 1 and cells[0].removesuffix(".").isdecimal():
        del cells[0]
    details: Details = defaultdict(list)
    previous = RosterColumn.NAME
    for cell in cells:
        column = _column_of(cell)
        if column == RosterColumn.NAME and details[column] and previous != column:
            raise Refused(
                f"{quoted(cell)} is no address, expertise or rate. Give one person per line, "
                "or put a header row above the columns."
            )
        details[column].append(cell)
        previous = column
    names = details[RosterColumn.NAME]
    if len(names) > 2 or (len(names) == 2 and all(" " in name for name in names)):
        raise Refused("It seems to hold several names. Give one person per line.")
    # Two cells of a spreadsheet are a first and a last name. Elsewhere they were written “Last, First”.
    if line.separator != "\t":
        details[RosterColumn.NAME] = [", ".join(names)]
    return details


@dataclass(frozen=True)
class _Header:
    line: _Line
    # None for a column that is not read.
    columns: list[RosterColumn | None]

    def fits(self, line: _Line) -> bool:
        """A typed line may leave a detail out, or have a comma in its name."""
        if line.separator != self.line.separator:
            return False
        if line.separator == ",":
            return len(line.cells) == len(self.columns)
        return not any(line.cells[len(self.columns) :])

    def details(self, line: _Line) -> Details:
        details: Details = defaultdict(list)
        for column, cell in zip(self.columns, line.cells, strict=False):
            if column and not PLACEHOLDER.fullmatch(cell):
                details[column].append(cell)
        return details

    def rate_terms(self) -> Details:
        """What a heading such as “Rate (EUR per document)” says of all rates."""
        terms: Details = defaultdict(list)
        for column, heading in zip(self.columns, self.line.cells, strict=True):
            if column == RosterColumn.RATE:
                words = regex.findall(r"\p{Sc}|\p{L}+", heading)
                terms[RosterColumn.CURRENCY] += filter(rates.currencies_of, words)
                terms[RosterColumn.UNIT] += regex.findall(r"(?i)(?<=per |/ ?)\p{L}+|hourly", heading)
        return terms


def _read_header(line: _Line, rows: list[list[str]], remarks: list[str]) -> _Header:
    columns = [column_headed(cell) for cell in line.cells]
    for index in range(len(columns)):
        held = column_holding(cells_under(index, rows))
        if columns[index] is None and held not in columns:
            columns[index] = held
    if not any(column in NAME_COLUMNS for column in columns):
        for index, column in enumerate(columns):
            if column is None and any(regex.search(r"\p{L}", cell) for cell in cells_under(index, rows)):
                columns[index] = RosterColumn.NAME
                break
    remarks.append(f"Line {line.number} is taken for the header.")
    unread = [
        quoted(cell) if cell else f"column {index + 1}"
        for index, cell in enumerate(line.cells)
        if columns[index] is None and any(cells_under(index, rows))
    ]
    if unread and len(columns) > 1:
        remarks.append(f"Not read: {listed(unread)}. Ortolan knows the headings {listed(RosterColumn)}.")
    return _Header(line, columns)


def _split_off_header(lines: list[_Line], remarks: list[str]) -> tuple[_Header | None, list[_Line]]:
    rows = [line.cells for line in lines]
    for index, cells in enumerate(rows[: MOST_TITLE_LINES + 1]):
        if is_header(cells, rows[index + 1 :]):
            remarks += [
                f"Line {title.number} is taken for a title: {quoted(title.text)}." for title in lines[:index]
            ]
            return _read_header(lines[index], rows[index + 1 :], remarks), lines[index + 1 :]
        if "@" in lines[index].text:
            break
    return None, lines


def _only(details: Details, column: RosterColumn) -> str:
    cells = details[column]
    if len(cells) > 1:
        raise Refused(
            f"{quoted(cells[1])} is a second {column}. Give one person per line, with one {column}."
        )
    return cells[0] if cells else ""


def _read_address(cell: str) -> str:
    address = cell.strip("<>()[].,;'").removeprefix("mailto:")
    try:
        validate_email(address)
    except ValidationError:
        raise Refused(f"{quoted(cell)} is not an e-mail address.") from None
    return address[:254]


def _read_expertise(cell: str) -> str:
    if cell.lower() in Expertise.values:
        return cell.lower()
    if meant := get_close_matches(cell.lower(), Expertise.values, 1, 0.7):
        raise Refused(f"Is {quoted(cell)} meant to be {meant[0]}? Spell it so.")
    raise Refused(f"{quoted(cell)} is no expertise. Write professional, student or layman.")


class _RosterReader:
    def __init__(self, defaults: Person, currency: str, header: _Header | None) -> None:
        self.defaults = defaults
        self.project_currency = currency
        self.header = header
        # The first that a rate was written with.
        self.list_currency = ""
        self.people: dict[str, Person] = {}

    def _with_rate(self, person: Person, details: Details) -> Person:
        rate = rates.read_rate(_only(details, RosterColumn.RATE))
        terms = self.header.rate_terms() if self.header else defaultdict(list)
        currency = (
            rate.currency or _only(details, RosterColumn.CURRENCY) or _only(terms, RosterColumn.CURRENCY)
        )
        rates.check_currency(currency, self.project_currency, "the project’s pay")
        rates.check_currency(currency, self.list_currency, "an earlier one")
        self.list_currency = self.list_currency or currency
        unit = rate.unit or _only(details, RosterColumn.UNIT) or _only(terms, RosterColumn.UNIT)
        return replace(person, rate=rate.amount, pay_unit=rates.read_unit(unit or person.pay_unit))

    def _person(self, details: Details) -> Person:
        person = self.defaults
        if address := _only(details, RosterColumn.EMAIL):
            person = replace(person, email=_read_address(address))
        if expertise := _only(details, RosterColumn.EXPERTISE):
            person = replace(person, expertise=_read_expertise(expertise))
        if details[RosterColumn.RATE]:
            person = self._with_rate(person, details)
        name = " ".join(cell for column in NAME_COLUMNS for cell in details[column])
        return replace(person, name=clean_name(name or person.email, "one"))

    def add(self, line: _Line, remarks: list[str]) -> None:
        first_cell = next(filter(None, line.cells), "")
        is_sum = name_key(first_cell).rstrip(":") in SUMS and "@" not in line.text
        if is_sum or is_header(line.cells, []):
            remarks.append(f"Line {line.number} names no one: {quoted(line.text)}.")
            return
        if self.header and self.header.fits(line) and len(self.header.columns) > 1:
            person = self._person(self.header.details(line))
        else:
            person = self._person(_details_by_content(line))
        if name_key(person.name) in self.people:
            raise Refused(f"{quoted(person.name)} is in the list twice.")
        if person.email and person.email.lower() in (other.email.lower() for other in self.people.values()):
            remarks.append(f"Line {line.number} has the same address as an earlier one: {person.email}.")
        self.people[name_key(person.name)] = person


def read_roster(
    text: str, defaults: Person, currency: str = "", remarks: list[str] | None = None
) -> list[Person]:
    """A person per line: a name and, under a header or in any order, an address, an expertise and a rate.

    `currency` is the project's. What was passed over is added to `remarks`.
    """
    remarks = [] if remarks is None else remarks
    header, lines = _split_off_header(_lines(text), remarks)
    reader = _RosterReader(defaults, currency, header)
    for line in lines:
        try:
            reader.add(line, remarks)
        except Refused as refusal:
            raise BadInput(f"Line {line.number}", str(refusal)) from None
        if len(reader.people) > MOST_PEOPLE:
            raise Refused(f"Invite at most {MOST_PEOPLE} people at a time.")
    if not reader.people:
        raise Refused("The list names no one.")
    if reader.list_currency and not currency:
        remarks.append(
            f"The rates are in {reader.list_currency}. Give the project that currency under Settings."
        )
    return list(reader.people.values())
