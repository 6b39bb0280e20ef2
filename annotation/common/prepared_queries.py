"""Queries that are put together once. Doing so each time would be 40% of what a save costs."""

from collections.abc import Callable, Sequence
from inspect import signature
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.query import ModelIterable, get_related_populators


class _Slot(NamedTuple):
    """Stands for an argument among a compiled query's parameters."""

    number: int


class _CompiledQuery(NamedTuple):
    sql: str
    parameters: Sequence[Any]
    # Turns the cursor's rows into what the queryset would have given.
    read_rows: Callable[[list[Any]], list[Any]]


class Prepared:
    """Decorates a function that returns models or a `values_list`, and that only compares its arguments.

    The arguments must be values that the database takes as they are.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Any]]) -> None:
        self.build = build

    def _compile(self, connection: Any) -> _CompiledQuery:
        slots = (RawSQL("%s", [_Slot(index)]) for index in range(len(signature(self.build).parameters)))
        queryset = self.build(*slots)
        compiler: Any = queryset.query.get_compiler(connection=connection)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([expression for expression, _, _ in compiler.select])

        def convert(rows: list[Any]) -> list[Any]:
            return list(map(tuple, compiler.apply_converters(rows, converters)))

        if queryset._iterable_class is not ModelIterable:
            return _CompiledQuery(sql, parameters, convert)
        own_columns = compiler.klass_info["select_fields"]
        names = [compiler.select[index][0].target.attname for index in own_columns]
        related = get_related_populators(compiler.klass_info, compiler.select, connection.alias)  # type: ignore[call-arg]

        def instance(row: tuple[Any, ...]) -> Any:
            model = queryset.model.from_db(connection.alias, names, row[: len(own_columns)])
            for populator in related:
                populator.populate(row, model)
            return model

        return _CompiledQuery(sql, parameters, lambda rows: list(map(instance, convert(rows))))

    def __call__(self, *arguments: int | str) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        # Kept with the thread's own connection, to which a compiler is bound.
        compiled = vars(connection).setdefault("prepared_queries", {})
        if self not in compiled:
            compiled[self] = self._compile(connection)
        query: _CompiledQuery = compiled[self]
        values = [
            arguments[value.number] if isinstance(value, _Slot) else value for value in query.parameters
        ]
        with connection.cursor() as cursor:
            cursor.execute(query.sql, values)
            return query.read_rows(cursor.fetchall())
