"""The daily backup, and clearing out old sessions, sent forms and copies of deleted projects."""

import logging
import time
from datetime import timedelta
from typing import NoReturn

from django.core.management import call_command
from django.db import Error, connection

from annotation.jobs.child_process import ChildProcess
from annotation.projects.models import Project
from annotation.projects.throttles import forget_old_attempts
from ortolan.backups import automatic, deleted_projects
from ortolan.serving.repeated_forms import forget_old_forms

CHECK_INTERVAL = timedelta(minutes=30)

logger = logging.getLogger(__name__)


def daily() -> None:
    call_command("clearsessions")
    forget_old_forms()
    automatic.take("daily")


def run_forever() -> NoReturn:
    while True:
        try:
            deleted_projects.erase_expired()
            forget_old_attempts()
            if automatic.age("daily") >= timedelta(days=1) and Project.objects.exists():
                # In a process of its own, so that it does not hold up saves.
                with ChildProcess() as child:
                    child.call(f"{__name__}.daily")
        except (Error, OSError) as error:
            logger.error("The daily backup failed, and will be tried again: %s", error)
        finally:
            connection.close()
        time.sleep(CHECK_INTERVAL.total_seconds())
