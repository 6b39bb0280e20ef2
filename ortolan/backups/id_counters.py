"""Keeps SQLite from giving an id out twice, since a deleted project comes back with the ids that it had.

A migration that rebuilds a table would set its counter back to the highest id that is left.
"""

from typing import Any

from django.db import connection

# By table.
_before_migrating: dict[str, int] = {}


def remember(plan: list[Any] | None = None, **_: Any) -> None:
    _before_migrating.clear()
    if plan and connection.vendor == "sqlite" and connection.introspection.table_names():
        with connection.cursor() as cursor:
            cursor.execute("SELECT name, seq FROM sqlite_sequence")
            _before_migrating.update(cursor.fetchall())


def put_back(**_: Any) -> None:
    with connection.cursor() as cursor:
        while _before_migrating:
            table, counter = _before_migrating.popitem()
            cursor.execute("UPDATE sqlite_sequence SET seq = max(seq, %s) WHERE name = %s", [counter, table])
