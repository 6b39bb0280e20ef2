"""Writing many rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model

# Stock SQLite allows 32,766 variables in a statement.
VALUES_AT_ONCE = 10_000

Item = TypeVar("Item")


def in_batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _on_conflict(columns: Sequence[str], key: Sequence[str]) -> str:
    updates = ", ".join(f'"{name}" = excluded."{name}"' for name in columns if name not in key)
    return f" ON CONFLICT ({_quoted(key)}) DO UPDATE SET {updates}"


def insert_rows(
    model: type[Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    replacing_by: Sequence[str] = (),
) -> int:
    """Several times quicker than bulk_create. Values must be ones that the database takes as they are.

    A row replaces the stored one that has the same values in the unique columns `replacing_by`.
    """
    count = 0
    opening = f'INSERT INTO "{model._meta.db_table}" ({_quoted(columns)}) VALUES '
    placeholders = f"({', '.join(['%s'] * len(columns))})"
    ending = _on_conflict(columns, replacing_by) if replacing_by else ""
    with connection.cursor() as cursor:
        for batch in in_batches(rows, VALUES_AT_ONCE // len(columns)):
            # Copies, since SQLite's driver leaves the UTF-8 of each string attached to it for good.
            values = ["".join((value, "")) if type(value) is str else value for row in batch for value in row]
            cursor.execute(opening + ", ".join([placeholders] * len(batch)) + ending, values)
            count += len(batch)
    return count


def update_rows(model: type[Model], instances: Iterable[Model], field_names: Sequence[str]) -> None:
    """As bulk_update, which takes many times as long to put its statements together."""
    quote = connection.ops.quote_name
    fields: list[Any] = [model._meta.get_field(name) for name in field_names]
    assignments = ", ".join(f"{quote(field.column)} = %s" for field in fields)
    rows = [
        [
            *(field.get_db_prep_save(getattr(instance, field.attname), connection) for field in fields),
            instance.pk,
        ]
        for instance in instances
    ]
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(f"UPDATE {quote(model._meta.db_table)} SET {assignments} WHERE id = %s", rows)


def refresh_statistics(*models: type[Model]) -> None:
    """Until PostgreSQL learns that a table has grown, it may choose a plan that takes minutes."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            names = (connection.ops.quote_name(model._meta.db_table) for model in models)
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(names)}")
