"""What all of Ortolan's commands share."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotation.common.errors import Refused

MIGRATION_LOCK = int.from_bytes(b"ortolan")


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Processes may start at the same moment, and with PostgreSQL on different machines."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def migrate_if_needed() -> None:
    with _migration_lock():
        executor = MigrationExecutor(connection)
        if executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys():
            raise Refused(
                "The database is from a later version of Ortolan, or another program. Upgrade first."
            )
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


class OrtolanCommand(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            super().run_from_argv(argv)
        except Refused as refusal:
            sys.exit(f"Error: {refusal}")
        except DatabaseError as error:
            sys.exit(f"Error: the database failed: {' '.join(str(error).split())}")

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
