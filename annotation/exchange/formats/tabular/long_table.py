"""A table with a row per translation of a segment, brought to a row per segment."""

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from annotation.common.errors import BadInput
from annotation.common.phrasing import quoted
from annotation.common.sameness import comparable
from annotation.exchange.formats.bundle import FileJudgement, FileSegment


@dataclass(slots=True)
class Row:
    number: int
    document: str
    segment: FileSegment
    # Of a long table: whose text it holds, the segment's id, and the text's score.
    system: str = ""
    key: str = ""
    score: float | None = None


def _in_reading_order(rows: list[Row], earlier: dict[int, set[int]]) -> list[Row]:
    """By the segments' numbers, or else in an order that every translation's own rows agree with."""
    if all(row.key.isdecimal() and len(row.key) < 16 for row in rows):
        return sorted(rows, key=lambda row: int(row.key))
    sorter, ready, ordered = TopologicalSorter(earlier), list[int](), []
    by_number = {row.number: row for row in rows}
    try:
        sorter.prepare()
    except CycleError:
        raise BadInput(
            rows[0].segment.place,
            "The translations of this document have their segments in different orders. "
            "Add a column `segment`.",
        ) from None
    while sorter.is_active():
        for number in sorter.get_ready():
            heapq.heappush(ready, number)
        ordered.append(by_number[number := heapq.heappop(ready)])
        sorter.done(number)
    return ordered


def widen(rows: list[Row], text_column: str) -> tuple[list[Row], list[FileJudgement]]:
    """With no id, a source that repeats is told apart by how often its translation has had it."""
    documents: dict[str, dict[tuple[str, str | int], Row]] = defaultdict(dict)
    earlier: dict[str, dict[int, set[int]]] = defaultdict(dict)
    last: dict[tuple[str, str], int] = {}
    repeats, judgements, document = Counter[tuple[str, str, str]](), [], ""
    for row in rows:
        segment = row.segment
        row.document = document = comparable(row.document) or document
        if not segment.source:
            continue
        if text := segment.texts.pop(text_column, ""):
            if not row.system:
                raise BadInput(segment.place, "It has a text, but does not say whose it is.")
            segment.texts[row.system] = text
        source = comparable(segment.source)
        repeats[seen := (document, row.system, source)] += 1
        first = documents[document].setdefault((source, row.key or repeats[seen]), row)
        for name, text in segment.texts.items():
            if first.segment.texts.setdefault(name, text) != text:
                raise BadInput(segment.place, f"{quoted(name)} has another text for this segment already.")
        first.segment.notes = segment.notes | first.segment.notes
        before = earlier[document].setdefault(first.number, set())
        before.update({last.get((document, row.system), first.number)} - {first.number})
        last[document, row.system] = first.number
        if row.score is not None and row.system in first.segment.texts:
            judgements.append(FileJudgement(first.segment, row.system, row.score))
    wide = [
        row for name, own in documents.items() for row in _in_reading_order([*own.values()], earlier[name])
    ]
    return wide, judgements
