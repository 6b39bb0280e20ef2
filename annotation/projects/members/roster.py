"""Reading a pasted list of people: from a spreadsheet, an e-mail's address line, or typed."""

import re
from dataclasses import replace
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from annotation.common.cleaning import clean_name
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import quoted
from annotation.common.sameness import name_key
from annotation.projects.members.inviting import Person
from annotation.projects.models import Expertise

MOST_PEOPLE = 500
HEADER_WORD = re.compile(r"((full|first|last) ?)?name|surname|e-?mail( address)?|address|expertise|rate|pay")
# More decimals could as well be thousands.
RATE = re.compile(r"[0-9]{1,8}([.,][0-9]{1,2}|\.[0-9]{4})?|0[.,][0-9]{1,4}")
COMMA_OUTSIDE_NUMBER = r",(?!(?<=\d,)\d)"
# Between two people in `A <a@example.org>, B <b@example.org>`.
ADDRESSEE_END = re.compile(r">\s*[,;]\s*(?=[^<>\n]*<)")


def read_rate(text: str) -> Decimal:
    if not RATE.fullmatch(text):
        raise Refused(f"{quoted(text)} is not a rate. Write it as 25 or 12.50, with no thousands mark.")
    return Decimal(text.replace(",", "."))


def _cells(line: str) -> list[str]:
    if "\t" in line:
        separator = "\t"
    elif ";" in line:
        separator = ";"
    else:
        separator = COMMA_OUTSIDE_NUMBER
    cells = re.split(rf"{separator}|[<>]|\s(?=\S+@)", line)
    unquoted = [cell.strip().strip('"').strip() for cell in cells]
    return [cell for cell in unquoted if cell]


class _Detail(NamedTuple):
    # The name of a field of Person.
    field: str
    value: str | Decimal


def _detail(cell: str) -> _Detail | None:
    """None if the cell is part of a name."""
    if "@" in cell:
        address = cell.removeprefix("mailto:")
        try:
            validate_email(address)
        except ValidationError:
            raise Refused(f"{quoted(cell)} is not an e-mail address.") from None
        return _Detail("email", address[:254])
    if cell.lower() in Expertise.values:
        return _Detail("expertise", cell.lower())
    if cell[0].isdigit():
        return _Detail("rate", read_rate(cell))
    if meant := get_close_matches(cell.lower(), Expertise.values, 1, 0.87):
        raise Refused(f"Is {quoted(cell)} meant to be {meant[0]}? Spell it so.")
    return None


def _person(line: str, defaults: Person) -> Person:
    names: list[str] = []
    details: dict[str, Any] = {}
    for cell in _cells(line):
        detail = _detail(cell)
        if detail is None:
            if names and details:
                raise Refused(f"{quoted(cell)} is no address, expertise or rate. Give one person per line.")
            names.append(cell)
        elif detail.field in details:
            raise Refused(f"{quoted(cell)} is a second {detail.field}. Give one person per line.")
        else:
            details[detail.field] = detail.value
    if len(names) > 2 or (len(names) == 2 and all(" " in name for name in names)):
        raise Refused("It seems to hold several names. Give one person per line.")
    # Two cells of a spreadsheet are a first and a last name. Elsewhere they were written “Last, First”.
    joiner = " " if "\t" in line else ", "
    name = joiner.join(names) or str(details.get("email", ""))
    return replace(defaults, name=clean_name(name), **details)


def read_roster(text: str, defaults: Person) -> list[Person]:
    """A person per line: a name and, in any order, an address, an expertise and a rate."""
    people: dict[str, Person] = {}
    for number, pasted_line in enumerate(text.splitlines(), 1):
        for line in ADDRESSEE_END.sub(">\n", pasted_line[:20_000]).split("\n"):
            if all(HEADER_WORD.fullmatch(cell.lower()) for cell in _cells(line)):
                continue
            try:
                person = _person(line, defaults)
                if people.setdefault(name_key(person.name), person) is not person:
                    raise Refused(f"{quoted(person.name)} is in the list twice.")
            except Refused as refusal:
                raise BadInput(f"Line {number}", str(refusal)) from None
            if len(people) > MOST_PEOPLE:
                raise Refused(f"Invite at most {MOST_PEOPLE} people at a time.")
    if not people:
        raise Refused("The list names no one.")
    return list(people.values())
