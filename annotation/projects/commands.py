"""What all of Ortolan's commands share."""

import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotation.projects.errors import Refused


def migrate_if_needed() -> None:
    # Locked, because a command may start on an empty folder at the same moment as the server.
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


class OrtolanCommand(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            super().run_from_argv(argv)
        except Refused as refusal:
            sys.exit(f"Error: {refusal}")
        except DatabaseError as error:
            sys.exit(f"Error: the database failed: {str(error).strip()}")

    def execute(self, *args: Any, **options: Any) -> str | None:
        migrate_if_needed()
        return super().execute(*args, **options)

    def tell(self, message: str) -> None:
        """Progress and remarks go to standard error, so that standard output holds only the result."""
        self.stderr.write(message, style_func=str)


def add_project_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "project", metavar="PROJECT", help="the project's name, or the short one in its address"
    )
