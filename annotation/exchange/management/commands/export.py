import shutil
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

from annotation.common.commands import OrtolanCommand, add_project_argument
from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.exchange.exports.registry import EXPORTS, write_export
from annotation.exchange.exports.request import export_request
from annotation.exchange.tables.registry import FORMATS, TABLES, Selection, written
from annotation.jobs.running import run_and_wait
from annotation.projects.lifecycle import project_called
from annotation.rating.scope import Scope


def deliver(complete: IO[bytes], path: Path | None) -> None:
    """Only what is complete is copied, so a failed export leaves an earlier file as it was."""
    complete.seek(0)
    with path.open("wb") if path else nullcontext(sys.stdout.buffer) as file:
        shutil.copyfileobj(complete, file)
        file.flush()


class Command(OrtolanCommand):
    help = "Write one of a project's tables, or the project in another tool's format."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_argument(parser)
        parser.add_argument(
            "table", choices=[*TABLES, *EXPORTS], metavar="TABLE", help=", ".join([*TABLES, *EXPORTS])
        )
        parser.add_argument(
            "--translations", nargs="+", default=[], metavar="NAME", help="for other tools' formats"
        )
        parser.add_argument("--rater", default="", metavar="NAME", help="for a workbook")
        parser.add_argument("--judgement", default="", metavar="NAME", help="for mqm and appraise")
        parser.add_argument(
            "--without-sealed-drafts", action="store_true", help="accept that an archive lacks them"
        )
        parser.add_argument("--format", choices=list(FORMATS), help="default: by the ending of FILE, or csv")
        parser.add_argument(
            "--include-unfinished", action="store_true", help="add work begun but not submitted"
        )
        parser.add_argument("--include-left-out", action="store_true", help="add raters who are left out")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")

    def handle(self, *args: Any, **options: Any) -> None:
        is_file = options["table"] in EXPORTS
        unfit = (
            ("format", "include_unfinished", "include_left_out")
            if is_file
            else ("translations", "rater", "judgement", "without_sealed_drafts")
        )
        if given := next(filter(options.get, unfit), None):
            raise Refused(f"--{given.replace('_', '-')} does not apply to {options['table']}.")
        if is_file:
            self.write_file(options)
        else:
            self.write_table(options)

    def write_file(self, options: dict[str, Any]) -> None:
        export = EXPORTS[options["table"]]
        path = options["output"]
        if export.ending in (".zip", ".xlsx") and not path and sys.stdout.isatty():
            raise Refused("It cannot be shown in a terminal. Name a file with -o.")
        request = export_request(
            project_called(options["project"]),
            options["translations"],
            options["rater"],
            options["judgement"],
            without_sealed_drafts=options["without_sealed_drafts"],
        )
        with tempfile.TemporaryFile() as complete:
            for remark in write_export(export, request, complete):
                self.tell(remark)
            deliver(complete, path)

    def write_table(self, options: dict[str, Any]) -> None:
        project = project_called(options["project"])
        table = TABLES[options["table"]]
        path = options["output"]
        ending = path.suffix.lower().lstrip(".") if path else ""
        format_name = options["format"] or (ending if ending in FORMATS else "csv")
        if format_name == "xlsx" and not path and sys.stdout.isatty():
            raise Refused("A workbook cannot be shown in a terminal. Name a file with -o.")
        if table.outstanding_jobs:
            if options["include_unfinished"] or options["include_left_out"]:
                raise Refused(f"{table.name} is computed from the submitted work that counts.")
            for job in table.outstanding_jobs(project):
                run_and_wait(project, job.kind, self.tell)
        left_out = project.members.filter(is_left_out=True).values_list("pseudonym", flat=True)
        if (table.has_filters or table.has_raters) and not options["include_left_out"] and left_out:
            self.tell(f"Left out: {listed(left_out)}. --include-left-out adds their ratings.")
        selection = Selection(
            project, Scope(unfinished=options["include_unfinished"]), options["include_left_out"]
        )
        chunks = written(table.read(selection), format_name)
        if path:
            with tempfile.TemporaryFile() as complete:
                complete.writelines(chunks)
                deliver(complete, path)
        else:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
