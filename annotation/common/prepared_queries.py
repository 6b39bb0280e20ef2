"""Queries that are put together once. Doing so each time would be 40% of what a save costs."""

from collections.abc import Callable
from inspect import signature
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.query import ModelIterable, get_related_populators


class _Slot(NamedTuple):
    number: int


class Prepared:
    """Decorates a function that returns models or a `values_list`, and that only compares its arguments.

    They must be values that the database takes as they are.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Any]]) -> None:
        self.build = build

    def _compile(self, connection: Any) -> tuple[str, Any, Callable[[list[Any]], list[Any]]]:
        slots = (RawSQL("%s", [_Slot(at)]) for at in range(len(signature(self.build).parameters)))
        rows = self.build(*slots)
        compiler: Any = rows.query.get_compiler(connection=connection)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([each[0] for each in compiler.select])

        def convert(found: list[Any]) -> list[Any]:
            return list(map(tuple, compiler.apply_converters(found, converters)))

        if rows._iterable_class is not ModelIterable:
            return sql, parameters, convert
        own = compiler.klass_info["select_fields"]
        names = [compiler.select[at][0].target.attname for at in own]
        related = get_related_populators(compiler.klass_info, compiler.select, connection.alias)  # type: ignore[call-arg]

        def instance(row: tuple[Any, ...]) -> Any:
            made = rows.model.from_db(connection.alias, names, row[: len(own)])
            for each in related:
                each.populate(row, made)
            return made

        return sql, parameters, lambda found: list(map(instance, convert(found)))

    def __call__(self, *arguments: int | str) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        # Kept with the thread's own connection, to which a compiler is bound.
        compiled = vars(connection).setdefault("prepared_queries", {})
        if self not in compiled:
            compiled[self] = self._compile(connection)
        sql, parameters, shape = compiled[self]
        with connection.cursor() as cursor:
            cursor.execute(
                sql, [arguments[each.number] if isinstance(each, _Slot) else each for each in parameters]
            )
            return shape(cursor.fetchall())  # type: ignore[no-any-return]
