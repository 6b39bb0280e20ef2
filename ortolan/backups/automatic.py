"""The backups that Ortolan takes by itself, into the data folder."""

import logging
import shutil
import time
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone

from annotation.projects.models import Project, User

# How many backups are kept, by the occasion on which they were taken.
KEPT = {"daily": 14, "before-migration": 5, "before-restore": 5}

logger = logging.getLogger(__name__)


def backup_folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def _taken(occasion: str) -> list[Path]:
    """From the oldest."""
    return sorted(backup_folder().glob(f"{occasion}-????-??-??T??????.??????.zip"))


def _since_written(path: Path) -> timedelta:
    return timedelta(seconds=time.time() - path.stat().st_mtime)


def age(occasion: str) -> timedelta:
    """Of the newest backup. `timedelta.max` if there is none."""
    backups = _taken(occasion)
    return _since_written(backups[-1]) if backups else timedelta.max


def take(occasion: str, sparing: Path | None = None) -> Path:
    """Old backups, other than `sparing`, go only once the new one is whole."""
    from ortolan.backups.writing import write_backup

    backup_folder().mkdir(mode=0o700, exist_ok=True)
    for left_by_a_kill in backup_folder().glob(".unfinished-*"):
        if _since_written(left_by_a_kill) > timedelta(days=1):
            shutil.rmtree(left_by_a_kill)
    path = backup_folder() / f"{occasion}-{timezone.now():%Y-%m-%dT%H%M%S.%f}.zip"
    write_backup(path)
    for old in _taken(occasion)[: -KEPT[occasion]]:
        if not (sparing and old.samefile(sparing)):
            old.unlink()
    logger.info("Backed up to %s", path)
    return path


def has_data() -> bool:
    tables = connection.introspection.table_names()
    return any(model._meta.db_table in tables and model._base_manager.exists() for model in (Project, User))


def before_migrating(plan: list[Any] | None = None, **_: Any) -> None:
    if plan and has_data():
        take("before-migration")
