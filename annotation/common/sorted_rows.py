"""Reading several large queries side by side, without a query per document or all their rows in memory."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet


class SortedRows:
    """One query's rows, sorted by some numbers and handed out for one value of those numbers at a time.

    segments = SortedRows(Segment.objects.all(), ["document_id"], ["position", "source"])
    for document in Document.objects.order_by("id"):
        sources = dict(segments.take(document.id))
    """

    def __init__(
        self, rows: QuerySet[Any], by: list[str], values: list[Any], then_by: tuple[str, ...] = ()
    ) -> None:
        self._key_length = len(by)
        ordered = rows.order_by(*by, *then_by).values_list(*by, *values)
        self._groups = groupby(ordered.iterator(), itemgetter(slice(self._key_length)))
        self._group = next(self._groups, None)

    def take(self, *key: int) -> list[Any]:
        """The values of the rows with this key. Ask for keys in rising order, and for each only once."""
        while self._group and self._group[0] < key:
            self._group = next(self._groups, None)
        if self._group and self._group[0] == key:
            return [row[self._key_length :] for row in self._group[1]]
        return []
