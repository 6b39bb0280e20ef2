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

KEPT = {"daily": 14, "before-migration": 5, "before-restore": 5}

logger = logging.getLogger(__name__)


def _folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def _taken(occasion: str) -> list[Path]:
    """From the oldest."""
    return sorted(_folder().glob(f"{occasion}-????-??-??T??????.??????.zip"))


def age(occasion: str) -> timedelta:
    ages = (timedelta(seconds=time.time() - each.stat().st_mtime) for each in _taken(occasion)[-1:])
    return next(ages, timedelta.max)


def take(occasion: str, sparing: Path | None = None) -> Path:
    """The oldest go only once the new one is whole."""
    from ortolan.backups.writing import write_backup

    _folder().mkdir(mode=0o700, exist_ok=True)
    for left_by_a_kill in _folder().glob(".unfinished-*"):
        if time.time() - left_by_a_kill.stat().st_mtime > timedelta(days=1).total_seconds():
            shutil.rmtree(left_by_a_kill)
    write_backup(path := _folder() / f"{occasion}-{timezone.now():%Y-%m-%dT%H%M%S.%f}.zip")
    for old in _taken(occasion)[: -KEPT[occasion]]:
        if not (sparing and old.samefile(sparing)):
            old.unlink()
    logger.info("Backed up to %s", path)
    return path


def has_data() -> bool:
    tables = connection.introspection.table_names()
    return any(each._meta.db_table in tables and each._base_manager.exists() for each in (Project, User))


def before_migrating(plan: list[Any] | None = None, **_: Any) -> None:
    if plan and has_data():
        take("before-migration")
