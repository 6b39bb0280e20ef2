"""Turns an older backup into a present one, through the empty database of its own process."""

import sys
from contextlib import nullcontext
from pathlib import Path

import django
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def upgrade(old: Path, new: Path) -> None:
    django.setup()
    from ortolan.backups.restoring import load, read_manifest
    from ortolan.backups.writing import write_backup

    manifest = read_manifest(old)
    # Only each app's last: naming an earlier migration would undo those after it.
    last = dict(sorted(manifest.migrations))
    MigrationExecutor(connection).migrate(list(last.items()))
    load(old, manifest, nullcontext())
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())
    write_backup(new)


if __name__ == "__main__":
    upgrade(*map(Path, sys.argv[1:]))
