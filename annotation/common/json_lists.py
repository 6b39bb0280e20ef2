"""Asking the database whether a JSON list holds a number. Django's `contains` does not work on SQLite."""

from typing import Any

from django.db.models import BooleanField, Func


class ListHolds(Func):
    """`ListHolds("column__outdated", "position")`. It is quick where most lists are empty."""

    arity = 2
    output_field = BooleanField()

    def _filled(self, template: str, compiler: Any) -> tuple[str, tuple[Any, ...]]:
        numbers, number = (compiler.compile(expression) for expression in self.get_source_expressions())
        sql = template.format(numbers=numbers[0], number=number[0])
        return sql, (*numbers[1], *numbers[1], *number[1])

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        template = (
            "({numbers} <> '[]' AND EXISTS (SELECT 1 FROM json_each({numbers}) WHERE value = {number}))"
        )
        return self._filled(template, compiler)

    def as_postgresql(self, compiler: Any, connection: Any, **_: Any) -> Any:
        return self._filled("({numbers} <> '[]' AND {numbers} @> to_jsonb({number}))", compiler)
