"""Trying a large change out without holding up anyone's saves."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections


@contextmanager
def scratch_database() -> Iterator[None]:
    """Points this thread at a copy of SQLite's file, whose one write lock a long transaction would hold.

    PostgreSQL needs no copy, and a transaction that is under way cannot move to one. So the caller must
    still roll its changes back.
    """
    real = connections[DEFAULT_DB_ALIAS]
    if real.vendor != "sqlite" or real.in_atomic_block:
        yield
        return
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix="scratch-") as folder:
        path = Path(folder) / "copy.sqlite3"
        real.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            copy.execute("PRAGMA synchronous=OFF")
            real.connection.backup(copy)
        scratch = real.copy()
        scratch.settings_dict["NAME"] = path
        scratch.settings_dict["OPTIONS"]["init_command"] = (
            "PRAGMA synchronous=OFF; PRAGMA journal_mode=DELETE"
        )
        connections[DEFAULT_DB_ALIAS] = scratch
        try:
            yield
        finally:
            connections[DEFAULT_DB_ALIAS] = real
            scratch.close()
