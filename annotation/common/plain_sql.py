"""For the queries of a save. The ORM takes longer to build one than the database takes to run it."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, models
from pydantic_core import from_json, to_json

Row = tuple[Any, ...]
Stored = TypeVar("Stored", bound=models.Model)

_ANY_TIME: "models.DateTimeField[datetime, datetime]" = models.DateTimeField()


def fetch(statement: str, *arguments: Any) -> list[Row]:
    with connection.cursor() as cursor:
        cursor.execute(statement, arguments)
        rows: list[Row] = cursor.fetchall()
    return rows


def stored_json(value: object) -> str:
    return to_json(value).decode()


def stored_time(moment: datetime) -> object:
    return _ANY_TIME.get_db_prep_value(moment, connection)


def _in_utc(moment: datetime) -> datetime:
    """SQLite keeps no time zone."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _conversion(field: "models.Field[Any, Any]") -> Callable[[Any], object] | None:
    """None where both databases give the value as the model holds it."""
    if isinstance(field, models.JSONField):
        return from_json
    if isinstance(field, models.DateTimeField):
        return _in_utc
    if isinstance(field, models.DecimalField | models.UUIDField):
        return field.to_python
    return None


class ModelColumns(Generic[Stored]):
    """All columns of a model's table: `sql` selects them, and `instance` reads what was selected."""

    def __init__(self, model: type[Stored], table_alias: str) -> None:
        fields = [
            field for field in model._meta.get_fields() if isinstance(field, models.Field) and field.column
        ]
        self.model = model
        self.count = len(fields)
        self.sql = ", ".join(f'{table_alias}."{field.column}"' for field in fields)
        self._names = [field.attname for field in fields]
        self._conversions = [
            (index, convert) for index, field in enumerate(fields) if (convert := _conversion(field))
        ]

    def instance(self, selected: Sequence[Any]) -> Stored:
        values = list(selected)
        for index, convert in self._conversions:
            if values[index] is not None:
                values[index] = convert(values[index])
        return self.model.from_db(DEFAULT_DB_ALIAS, self._names, values)
