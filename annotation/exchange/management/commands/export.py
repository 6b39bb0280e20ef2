import shutil
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from annotation.exchange.tables import FORMATS, TABLES, Selection, unfinished_job, written
from annotation.jobs.running import run_and_wait
from annotation.projects.commands import OrtolanCommand, add_project_argument
from annotation.projects.errors import Refused
from annotation.projects.projects import project_called
from annotation.projects.wording import listed
from annotation.rating.scope import Scope


def write_when_complete(path: Path, chunks: Iterable[bytes]) -> None:
    """An export that fails leaves an earlier file of that name as it was."""
    with tempfile.TemporaryFile() as complete:
        complete.writelines(chunks)
        complete.seek(0)
        with path.open("wb") as file:
            shutil.copyfileobj(complete, file)


class Command(OrtolanCommand):
    help = "Write one of a project's tables."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_argument(parser)
        parser.add_argument("table", choices=list(TABLES), metavar="TABLE", help=", ".join(TABLES))
        parser.add_argument("--format", choices=list(FORMATS), help="default: by the ending of FILE, or csv")
        parser.add_argument(
            "--include-unfinished", action="store_true", help="add work begun but not submitted"
        )
        parser.add_argument("--include-left-out", action="store_true", help="add raters who are left out")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")

    def handle(self, *args: Any, **options: Any) -> None:
        project, table, path = project_called(options["project"]), TABLES[options["table"]], options["output"]
        ending = path.suffix.lower().lstrip(".") if path else ""
        format_name = options["format"] or (ending if ending in FORMATS else "csv")
        if format_name == "xlsx" and not path and sys.stdout.isatty():
            raise Refused("A workbook cannot be shown in a terminal. Name a file with -o.")
        if table.computed_by:
            if options["include_unfinished"] or options["include_left_out"]:
                raise Refused(f"{table.name} is computed from the submitted work that counts.")
            if unfinished_job(project, table):
                run_and_wait(project, table.computed_by, self.tell)
        left_out = project.members.filter(is_left_out=True).values_list("pseudonym", flat=True)
        if table.has_filters and not options["include_left_out"] and left_out:
            self.tell(
                f"Left out by a coordinator: {listed(left_out)}. --include-left-out adds their ratings."
            )
        selection = Selection(
            project, Scope(unfinished=options["include_unfinished"]), options["include_left_out"]
        )
        chunks = written(table.read(selection), format_name)
        if path:
            write_when_complete(path, chunks)
        else:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
