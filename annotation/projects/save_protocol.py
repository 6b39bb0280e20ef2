"""The server's half of the save protocol; static/js/saving/ is the browser's. See docs/architecture.md."""

from typing import Annotated, Literal, NotRequired, Protocol, TypedDict

from django.utils import timezone
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json

from annotation.common.bulk_writes import insert_rows
from annotation.common.errors import Conflict, Refused
from annotation.common.plain_sql import fetch, stored_json, stored_time
from annotation.projects.models import Member, Save

Value = float | str | None

# Every sheet counts seconds of work in this field. Changes are added to it, so they cannot conflict.
ACTIVE = "active"
MOST_SECONDS_AT_ONCE = 24 * 3600


class OutdatedChange(Refused):
    """A value for a wording that is not to be rated any more."""


class Change(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    # With the batch's writer, the change's unique key.
    number: Annotated[int, Field(ge=1, lt=2**31)]
    field: Annotated[str, Field(max_length=100)]
    old: Value
    new: Value


class SaveBatch(BaseModel):
    """Changes in the order in which one open page, the writer, made them."""

    writer: Annotated[str, Field(pattern=r"^[\w-]{8,40}$")]
    changes: Annotated[list[Change], Field(min_length=1)]
    # The newest correction that the page's texts have in them, or 0. None stands for the present texts.
    last_correction: Annotated[int, Field(ge=0, lt=2**63)] | None = None


class Sheet(Protocol):
    """Named fields that one member fills in."""

    name: str
    # Why it cannot be changed, or empty.
    closed: str

    def read(self, field: str) -> Value:
        """Raises Refused if there is no such field."""

    def clean(self, field: str, value: Value) -> Value:
        """Raises Refused if the field cannot hold the value."""

    def write(self, field: str, value: Value) -> None: ...

    def values(self) -> dict[str, Value]:
        """Every field that has a value."""


class SheetState(TypedDict):
    closed: str
    values: dict[str, Value]


class RefusedChange(TypedDict):
    """Stored in `Save.changes`, and sent back as it is."""

    number: int
    outcome: Literal["refused"]
    reason: str
    # The sheet has put the value into its history, so the page need not hold on to it.
    is_outdated: NotRequired[bool]


class ValidChange(TypedDict):
    """Stored in `Save.changes`. In a conflict the field has kept `old`."""

    number: int
    field: str
    old: Value
    new: Value
    outcome: Literal["saved", "conflict"]


class ValidAnswer(TypedDict):
    number: int
    outcome: Literal["saved", "conflict"]
    # What the field holds now.
    value: Value


StoredChange = ValidChange | RefusedChange
Answer = ValidAnswer | RefusedChange


def sheet_state(sheet: Sheet) -> SheetState:
    return {"closed": sheet.closed, "values": sheet.values()}


def clean_seconds(value: Value) -> Value:
    if isinstance(value, str) or not 0 <= (value or 0) <= MOST_SECONDS_AT_ONCE:
        raise Refused(f"The time must be a number from 0 to {MOST_SECONDS_AT_ONCE:,}.")
    return value


def read_batch(body: bytes) -> SaveBatch:
    try:
        return SaveBatch.model_validate_json(body)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise Refused(f"Not a save: {place}: {fault['msg']}") from None


def _apply(sheet: Sheet, change: Change) -> StoredChange:
    try:
        old = sheet.read(change.field)
        new = sheet.clean(change.field, change.new)
    except OutdatedChange as refusal:
        return {"number": change.number, "outcome": "refused", "reason": str(refusal), "is_outdated": True}
    except Refused as refusal:
        # Refusing only this change keeps one bad value from blocking all the work queued behind it.
        return {"number": change.number, "outcome": "refused", "reason": str(refusal)}
    outcome: Literal["saved", "conflict"] = "conflict"
    if change.field == ACTIVE or old in (change.old, new):
        sheet.write(change.field, new)
        outcome = "saved"
    return {"number": change.number, "field": change.field, "old": old, "new": new, "outcome": outcome}


def _changes_since(sheet: Sheet, writer: str, number: int) -> list[StoredChange]:
    statement = "SELECT changes FROM projects_save WHERE sheet = %s AND writer = %s AND last_number >= %s"
    saves = fetch(statement, sheet.name, writer, number)
    return [change for (changes,) in saves for change in from_json(changes)]


def _add_to_history(sheet: Sheet, member: Member, writer: str, changes: list[StoredChange]) -> None:
    save = {
        "member_id": member.pk,
        "sheet": sheet.name,
        "writer": writer,
        "last_number": max(change["number"] for change in changes),
        "changes": stored_json(changes),
        "saved_at": stored_time(timezone.now()),
    }
    insert_rows(Save, list(save), [list(save.values())])


def apply_batch(sheet: Sheet, member: Member, batch: SaveBatch) -> list[Answer]:
    """Applies each change at most once. The caller holds a transaction and a lock on the sheet.

    Each answer has the change's outcome, the same on every repeat, and the value that the field has now.
    """
    first_number = min(change.number for change in batch.changes)
    entries = {entry["number"]: entry for entry in _changes_since(sheet, batch.writer, first_number)}
    fresh = []
    for change in batch.changes:
        if change.number not in entries:
            if sheet.closed:
                raise Conflict(sheet.closed)
            entries[change.number] = _apply(sheet, change)
            fresh.append(entries[change.number])
    if fresh:
        _add_to_history(sheet, member, batch.writer, fresh)
    return [_answer(sheet, change, entries[change.number]) for change in batch.changes]


def _answer(sheet: Sheet, change: Change, entry: StoredChange) -> Answer:
    if entry["outcome"] == "refused":
        return entry
    if entry["field"] != change.field:
        return {"number": change.number, "outcome": "refused", "reason": "Another change had this number."}
    return {"number": change.number, "outcome": entry["outcome"], "value": sheet.read(entry["field"])}
