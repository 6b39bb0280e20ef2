"""A table with a row per translation of a segment, or per rater of one, with or without scores."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Hashable
from graphlib import CycleError, TopologicalSorter

from annotation.common.cleaning import clean_name
from annotation.common.errors import BadInput
from annotation.common.phrasing import counted, quoted
from annotation.common.sameness import comparable, is_same_text, name_key
from annotation.exchange.formats.bundle import Bundle, FileJudgement, FileJudgementSet, FileSegment, at
from annotation.exchange.formats.choices import ColumnRole
from annotation.exchange.formats.tabular import headers
from annotation.exchange.formats.tabular.documents import (
    SegmentRow,
    add_note,
    group_into_documents,
    segment_rows,
)
from annotation.exchange.formats.tabular.layout import MEASURES, OWN_TEXTS, Shape
from annotation.exchange.formats.tabular.rows import MARK, TableReader, TableRow
from annotation.exchange.formats.tabular.score_tables import UNRANKED


def is_number(segment_id: str) -> bool:
    return segment_id.isdecimal() and len(segment_id) < 10


class SegmentMerger:
    """Brings together the rows that are about one segment."""

    def __init__(self, reader: TableReader, bundle: Bundle) -> None:
        self.reader = reader
        self.bundle = bundle
        self.output = reader.layout.having(ColumnRole.OUTPUT)[0]
        self.systems = reader.layout.column(ColumnRole.SYSTEM)
        # The first row of each segment, by its document and then by what tells it apart there.
        self._first_rows: dict[str, dict[Hashable, SegmentRow]] = defaultdict(dict)
        # For each of those rows' numbers, the ones that some translation has just before it.
        self._earlier: dict[int, set[int]] = defaultdict(set)
        self._latest: dict[Hashable, int] = {}
        self._repeats = Counter[Hashable]()
        self._names: dict[str, str] = {}

    def translation(self, row: TableRow) -> str:
        """Whose text the row holds, by the first spelling of the name. Empty if the row does not say."""
        name = self.reader.label(row, ColumnRole.SYSTEM) if self.systems else self.output.name
        return name and self._names.setdefault(name_key(name), name)

    def kind_of(self, name: str) -> str | None:
        if self.systems is None:
            return self.output.kind
        if self.reader.layout.starts_with(OWN_TEXTS):
            return None
        names_machines = not self.systems.is_called(headers.NOT_ONLY_MACHINES)
        return headers.kind_by_name(name) or ("machine" if names_machines else None)

    def _segment_id(self, row: SegmentRow) -> str:
        """`01` and `1` are the same."""
        written = self.reader.label(row.row, ColumnRole.SEGMENT)
        return str(int(written)) if is_number(written) else written

    def segment(self, row: SegmentRow, text: str) -> FileSegment:
        """With no id, a source that repeats is told apart by how often its translation and rater had it."""
        source = comparable(row.segment.source)
        identity: Hashable = self._segment_id(row)
        sequence = (
            row.document,
            self.translation(row.row),
            self.reader.label(row.row, ColumnRole.RATER),
            self.reader.label(row.row, ColumnRole.JUDGEMENT),
        )
        # Where no column names systems, one source may come with the outputs of several.
        content = (source, "" if self.systems else comparable(text))
        if not identity and self.reader.layout.shape != Shape.ERRORS:
            self._repeats[sequence, content] += 1
            identity = self._repeats[sequence, content]
        first = self._first_rows[row.document].setdefault((content, identity), row)
        number = first.row.number
        if self._latest.get(sequence, number) != number:
            self._earlier[number].add(self._latest[sequence])
        self._latest[sequence] = number
        if first is not row:
            for name, other_text in row.segment.texts.items():
                self._put(first.segment, name, other_text, row.row.place)
            for label, note in row.segment.notes.items():
                add_note(first.segment.notes, label, note)
        return first.segment

    def _put(self, segment: FileSegment, name: str, text: str, place: str) -> None:
        if not is_same_text(segment.texts.setdefault(name, text), text):
            raise BadInput(place, f"{quoted(name)} has another text for this segment already.")

    def add_output(self, segment: FileSegment, row: TableRow, text: str) -> str:
        """Returns the name of the text's translation."""
        name = self.translation(row)
        if not name:
            raise BadInput(row.place, "It has a text or a score, but does not say whose it is.")
        if name not in self.bundle.translations:
            with at(row.place):
                self.bundle.translations[clean_name(name)] = self.kind_of(name)
        self._put(segment, name, text, row.place)
        return name

    def _check_lost_numbers(self, rows: list[SegmentRow]) -> None:
        """A row with a blank or spoiled number would become a segment, and shift the later ones."""
        unnumbered = [row for row in rows if not is_number(self._segment_id(row))]
        if not unnumbered:
            return
        numbered = defaultdict(list)
        for row in rows:
            if is_number(self._segment_id(row)):
                numbered[comparable(row.segment.source)].append(row)
        for row in unnumbered:
            for twin in numbered.get(comparable(row.segment.source), []):
                completes_twin = not row.segment.texts.keys() <= twin.segment.texts.keys()
                if completes_twin or not self._segment_id(row):
                    raise BadInput(
                        row.row.place,
                        f"It has the source of segment {self._segment_id(twin)} ({twin.row.place}), "
                        "but no segment number. Give it that number, or one of its own.",
                    )

    def _in_reading_order(self, rows: list[SegmentRow]) -> list[SegmentRow]:
        """By the segments' numbers, or else in an order that every translation's own rows agree with."""
        ids = {row.row.number: self._segment_id(row) for row in rows}
        if all(map(is_number, ids.values())) and len(set(ids.values())) == len(rows):
            return sorted(rows, key=lambda row: int(ids[row.row.number]))
        sorter = TopologicalSorter({number: self._earlier[number] for number in ids})
        try:
            sorter.prepare()
        except CycleError:
            if self.reader.layout.having(ColumnRole.RATER, ColumnRole.SEGMENT, ColumnRole.SEVERITY):
                # Raters are given their segments in any order.
                return rows
            raise BadInput(
                rows[0].segment.place,
                "The translations of this document have their segments in different orders. "
                "Add a column `segment`.",
            ) from None
        by_number = {row.row.number: row for row in rows}
        ready: list[int] = []
        ordered = []
        while sorter.is_active():
            for number in sorter.get_ready():
                heapq.heappush(ready, number)
            earliest = heapq.heappop(ready)
            ordered.append(by_number[earliest])
            sorter.done(earliest)
        return ordered

    def first_rows(self) -> list[SegmentRow]:
        """A row for each segment, in reading order."""
        documents = [list(rows.values()) for rows in self._first_rows.values()]
        for rows in documents:
            self._check_lost_numbers(rows)
        return [row for rows in documents for row in self._in_reading_order(rows)]

    def finish(self, rows: list[SegmentRow]) -> None:
        columns = self.reader.layout.having(ColumnRole.TRANSLATION)
        of_columns = {column.name: column.kind for column in columns if column.filled}
        self.bundle.translations = of_columns | self.bundle.translations
        self.bundle.documents = group_into_documents(self.reader, rows)


def check_unread_columns(reader: TableReader, rows: list[SegmentRow]) -> None:
    """Rows that only repeat a text stay segments of their own, so a running number is no doubt."""
    layout = reader.layout
    documents = {row.row.number: row.document for row in rows}
    roles = (ColumnRole.SEGMENT, ColumnRole.SOURCE, ColumnRole.SYSTEM, ColumnRole.RATER, ColumnRole.JUDGEMENT)

    def text_judged(row: TableRow) -> Hashable:
        output = "" if layout.having(ColumnRole.SEGMENT) else reader.text(row, ColumnRole.OUTPUT)
        keys = [output, *(reader.label(row, role) for role in roles)]
        return documents.get(row.number), *(MARK.sub("", key) for key in keys)

    may_merge = layout.having(ColumnRole.SEGMENT, ColumnRole.SEVERITY, *MEASURES)
    unread = [column for column in layout.having(ColumnRole.IGNORE) if may_merge or not column.is_numeric]
    reader.check_unread(text_judged, unread)


def _has_only_ranks(reader: TableReader) -> bool:
    roles = [column.role for column in reader.layout.having(*MEASURES)]
    return roles == [ColumnRole.RANK] and bool(reader.layout.having(ColumnRole.SYSTEM))


def _add_rankings(reader: TableReader, bundle: Bundle, ranks: list[tuple[TableRow, FileJudgement]]) -> None:
    """The rows about one segment by one rater are a ranking, as in a table without texts."""
    rankings: dict[Hashable, list[tuple[TableRow, FileJudgement]]] = defaultdict(list)
    for row, judgement in ranks:
        stated = reader.label(row, ColumnRole.RANKING)
        rankings[reader.set_name(row), id(judgement.segment), judgement.rater, stated].append(
            (row, judgement)
        )
    too_short = []
    for number, ranking in enumerate(rankings.values(), 1):
        if len({judgement.translation for _, judgement in ranking}) < 2:
            too_short += [row for row, _ in ranking]
            continue
        for row, judgement in ranking:
            judgement.ranking = number
            bundle.judgements.setdefault(FileJudgementSet(reader.set_name(row)), []).append(judgement)
    reader.leave_out(too_short, "from the rankings, in which fewer than two translations are ranked")
    reader.remarks.append(f"{counted(len(rankings), 'ranking')}. Rank 1 is best.")


def read_long(reader: TableReader, bundle: Bundle) -> None:
    rows = segment_rows(reader)
    check_unread_columns(reader, rows)
    merger = SegmentMerger(reader, bundle)
    bundle.are_blanks_empty_outputs = reader.layout.starts_with(OWN_TEXTS)
    is_ranked = _has_only_ranks(reader)
    ranks = []
    for row in rows:
        if not row.segment.source:
            continue
        text = reader.text(row.row, ColumnRole.OUTPUT)
        segment = merger.segment(row, text)
        with at(row.row.place):
            measures = reader.measures(row.row)
        name = merger.translation(row.row)
        is_blank = bool(name) and not reader.is_null(row.row, merger.output)
        if not (text or measures or is_blank):
            continue
        merger.add_output(segment, row.row, text)
        for measure in measures:
            judgement = FileJudgement(segment, name, measure.score, measure.rater)
            if not is_ranked:
                bundle.judgements.setdefault(measure.judgement_set, []).append(judgement)
            elif measure.score != -UNRANKED:
                ranks.append((row.row, judgement))
    if ranks:
        _add_rankings(reader, bundle, ranks)
    merger.finish([*merger.first_rows(), *(row for row in rows if not row.segment.source)])
