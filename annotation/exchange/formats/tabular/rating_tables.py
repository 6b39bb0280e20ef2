"""Our own tables `segment-ratings` and `document-ratings`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from annotation.common.cleaning import check_text, clean_name, clean_text
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileRating, RatedColumn, at
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.tabular import delimited
from annotation.exchange.formats.tabular.layout import NUMBER, cell
from annotation.exchange.formats.tabular.numbers import read_score, read_whole_number
from annotation.exchange.formats.tabular.text_tables import FileTable
from annotation.projects.rubric import RESERVED_KEYS

STATUSES = ("submitted", "started", "withdrawn", "left-out")
EXPERTISES = ("", "professional", "student", "layman")

Record = dict[str, Any]


def _records(table: FileTable, start: int, header: list[str], categories: list[str]) -> Iterator[Record]:
    is_escaped = table.sheet is None
    for place, row in table.body(start):
        cells = {
            name: delimited.unescape(text) if is_escaped else text
            for name, text in zip(header, row, strict=False)
        }
        record: Record = {name: cells.get(name, "") for name in header}
        with at(place):
            for name in ("document", "translation", "rater"):
                record[name] = clean_name(record[name], name)
            for name in ("segment", "column", "assignment", "first_segment", "last_segment"):
                is_given = name in record and (name == "segment" or record[name].strip())
                record[name] = read_whole_number(record[name], f"{name} number") if is_given else None
            numbers = {
                name: read_score(record.get(name, ""), has_points=False)
                for name in (*categories, "minutes", "active_minutes")
            }
            record["scores"] = {name: numbers[name] for name in categories if numbers[name] is not None}
            for name, allowed in (("status", STATUSES), ("expertise", EXPERTISES)):
                record[name] = name_key(record.get(name, "")) or allowed[0]
                if record[name] not in allowed:
                    raise Refused(
                        f"The {name} {quoted(record[name])} is none of {listed(filter(None, allowed))}."
                    )
        yield record | {
            "place": place,
            "minutes": numbers["minutes"],
            "active_minutes": numbers["active_minutes"],
        }


def _rating(
    first: Record, document: FileDocument, columns: dict[str, RatedColumn], comments: list[str]
) -> FileRating:
    return FileRating(
        first["place"],
        first["rater"],
        first["expertise"],
        document,
        first["minutes"],
        list(columns.values()),
        comments,
        first["status"],
        first["active_minutes"],
    )


def _of_documents(records: list[Record]) -> FileRating:
    columns: dict[str, RatedColumn] = {}
    for record in records:
        if record["translation"] in columns:
            raise BadInput(record["place"], "This rater has rated this translation in an earlier row.")
        columns[record["translation"]] = RatedColumn(record["translation"], record["scores"], [], [])
    rating = _rating(records[0], FileDocument(records[0]["document"]), columns, [])
    # With no end given, it is the whole document.
    rating.passage = range(records[0]["first_segment"] or 1, (records[0]["last_segment"] or -1) + 1)
    return rating


def _of_segments(records: list[Record]) -> FileRating:
    segments = {
        record["segment"]: record["found"] for record in sorted(records, key=lambda each: each["segment"])
    }
    indexes, size = {position: index for index, position in enumerate(segments)}, len(segments)
    columns: dict[str, RatedColumn] = {}
    comments, seen = [""] * size, set()
    for record in records:
        name, index = record["translation"], indexes[record["segment"]]
        if (name, index) in seen:
            raise BadInput(record["place"], "This rater has rated this text in an earlier row.")
        seen.add((name, index))
        if name not in columns:
            columns[name] = RatedColumn(name, {}, [{}] * size, [None] * size)
        columns[name].segment_scores[index] = record["scores"]
        with at(record["place"]):
            if "post_edit" in record and clean_text(record["post_edit"]) != clean_text(
                record.get("text", "")
            ):
                columns[name].post_edits[index] = check_text(record["post_edit"].replace("\r\n", "\n"))
            comments[index] = comments[index] or check_text(record.get("comment", "").replace("\r\n", "\n"))
    for name, column in columns.items():
        column.gaps = [index for index in range(size) if (name, index) not in seen]
    return _rating(
        records[0], FileDocument(records[0]["document"], list(segments.values())), columns, comments
    )


def read_rating_table(table: FileTable, project: TargetProject) -> Bundle | None:
    """None for any other table."""
    start, header = table.header_with(lambda keys: {"document", "translation", "rater"} <= set(keys))
    if not start or ("score" in header and "score" not in project.rubric.keys):
        return None
    categories = [name for name in header if name in project.rubric.keys]
    others = [
        (at, name) for at, name in enumerate(header) if name and name not in {*RESERVED_KEYS, *categories}
    ]
    # A column of numbers would be scores, and those must not be lost.
    if unknown := [
        name for at, name in others if any(NUMBER.fullmatch(cell(row, at)) for row in table.rows[start:])
    ]:
        raise BadInput(
            table.place(start), f"The project's rubric has no category {listed(map(quoted, unknown))}."
        )
    if "post_edit" in header and "text" not in header:
        raise BadInput(
            table.place(start), "It has post-edits, but not the column `text` that they are edits of."
        )
    by_segment = "segment" in header
    builder = BundleBuilder(f"a table of {'segment' if by_segment else 'document'} ratings")
    if others:
        builder.bundle.remarks.append(f"Ignored: {listed(quoted(name) for _, name in others)}.")
    groups: dict[tuple[object, ...], list[Record]] = defaultdict(list)
    for record in _records(table, start, header, categories):
        groups[record["rater"], record["document"], record["assignment"], record["status"]].append(record)
        if by_segment:
            with at(place := record["place"]):
                source, text = (clean_text(record.get(name, "")) for name in ("source", "text"))
            record["found"] = builder.segment(place, record["document"], record["segment"], source)
            record["found"].position = record["segment"]
            builder.add(place, record["found"], record["translation"], text)
    if not groups:
        raise Refused("The table has no ratings below its header.")
    for document in builder.bundle.documents:
        document.segments.sort(key=lambda each: each.position or 0)
    for records in sorted(groups.values(), key=lambda each: each[0]["assignment"] or 0):
        records.sort(key=lambda each: each["column"] or 0)
        builder.bundle.ratings.append(_of_segments(records) if by_segment else _of_documents(records))
    return builder.bundle
