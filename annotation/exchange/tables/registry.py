"""The tables that can be downloaded. Higher layers register their own here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from annotation.exchange.formats.tabular.delimited import write_csv
from annotation.exchange.formats.tabular.jsonl import write_jsonl
from annotation.exchange.formats.tabular.spreadsheet import write_xlsx
from annotation.jobs.models import Job, JobState
from annotation.jobs.queue import current_job
from annotation.projects.access import Access
from annotation.projects.models import Project
from annotation.rating.scope import Scope

Row = Sequence[object]


@dataclass(frozen=True)
class Selection:
    project: Project
    scope: Scope = field(default_factory=Scope)
    include_left_out: bool = False


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    # Yields the column names, then the rows.
    read: Callable[[Selection], Iterator[Row]]
    has_filters: bool = False
    # Without other filters, it can still include the raters who are left out.
    has_raters: bool = False
    # The kinds of job that compute the table, if it is not read straight from what people entered.
    computed_by: Sequence[str] = ()
    # Tables that most projects have no rows for are listed only when they have.
    is_rare: bool = False
    # Those behind one part of a report are listed after the main ones.
    is_detail: bool = False
    # Only coordinators may see who is who.
    has_names: bool = False


@dataclass(frozen=True)
class TableFormat:
    media_type: str
    write: Callable[[Sequence[str], Iterable[Row]], Iterator[bytes]]


FORMATS = {
    "csv": TableFormat("text/csv; charset=utf-8", write_csv),
    "xlsx": TableFormat("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", write_xlsx),
    "jsonl": TableFormat("application/jsonl; charset=utf-8", write_jsonl),
}
TABLES: dict[str, Table] = {}


def register(*tables: Table) -> None:
    TABLES.update((table.name, table) for table in tables)


def has_rows(table: Table, selection: Selection) -> bool:
    rows = table.read(selection)
    next(rows)
    return next(rows, None) is not None


def tables_for(access: Access) -> dict[str, Table]:
    return {name: table for name, table in TABLES.items() if access.coordinates or not table.has_names}


def unfinished_job(project: Project, table: Table) -> Job | None:
    """The job that stands between a computed table and the present data."""
    jobs = (current_job(project, kind) for kind in table.computed_by)
    return next((job for job in jobs if job and job.state != JobState.DONE), None)


def written(rows: Iterator[Row], format_name: str) -> Iterator[bytes]:
    """A table's file, in chunks."""
    header = [str(name) for name in next(rows)]
    return FORMATS[format_name].write(header, rows)
