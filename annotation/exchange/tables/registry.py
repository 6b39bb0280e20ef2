"""The tables that can be downloaded. Higher layers register their own here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from annotation.common.errors import Conflict
from annotation.exchange.formats.tabular.delimited import write_csv
from annotation.exchange.formats.tabular.jsonl import write_jsonl
from annotation.exchange.formats.tabular.spreadsheet import write_xlsx
from annotation.jobs.models import Job, JobState
from annotation.jobs.waiting import wait_for
from annotation.projects.access import Access
from annotation.projects.models import Project
from annotation.rating.scope import Scope

Row = Sequence[object]


@dataclass(frozen=True)
class Selection:
    project: Project
    scope: Scope = field(default_factory=Scope)
    include_left_out: bool = False
    # Narrows the tables of consensus rounds to one.
    round_id: int | None = None


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    # Yields the column names, then the rows.
    read: Callable[[Selection], Iterator[Row]]
    has_filters: bool = False
    # Without other filters, it can still include the raters who are left out.
    has_raters: bool = False
    # For a computed table: the jobs that stand between it and the present data, queued if need be.
    outstanding_jobs: Callable[[Project], list[Job]] | None = None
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


def wait_until_current(project: Project, table: Table, advice: str) -> None:
    """A computed table is never given out of date unasked. `advice` ends the refusal."""
    if table.outstanding_jobs is None:
        return
    jobs = wait_for(partial(table.outstanding_jobs, project))
    if jobs:
        errors = [job.error for job in jobs if job.state == JobState.FAILED]
        why = f"The analysis failed: {errors[0]}" if errors else "It is still being computed; ask again."
        raise Conflict(f"{why} {advice}")


def written(rows: Iterator[Row], format_name: str) -> Iterator[bytes]:
    """A table's file, in chunks."""
    header = [str(name) for name in next(rows)]
    return FORMATS[format_name].write(header, rows)
