from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.db.models import F

from annotation.common.commands import OrtolanCommand
from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.jobs.models import Job
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.models import Link, Project, User
from ortolan.backups import automatic, restoring


def _contents() -> str:
    return f"{counted(Project.objects.count(), 'project')} and {counted(User.objects.count(), 'account')}"


class Command(OrtolanCommand):
    help = "Bring a backup back, on SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--overwrite", action="store_true", help="replace what is here, after taking a backup of it"
        )

    @contextmanager
    def replacing(self, backup: Path, taken_at: str, *, overwrite: bool) -> Iterator[None]:
        """No save can come between the copy of what is here and its replacement."""
        if automatic.has_data():
            if not overwrite:
                raise Refused(f"This installation has {_contents()}. To replace them, give --overwrite.")
            copy = automatic.take("before-restore", sparing=backup)
            self.tell(f"What was here is kept in {copy}")
        # A link that has been revoked since the backup must not work again.
        revoked = dict(Link.objects.exclude(revoked_at=None).values_list("token_hash", "revoked_at"))
        yield
        for token_hash, revoked_at in revoked.items():
            Link.objects.filter(token_hash=token_hash).update(revoked_at=revoked_at)
        Job.objects.update(heartbeat_at=None, rung_at=None, attempt=F("attempt") + 1)
        log_event(None, COMMAND, f"Restored the backup of {taken_at}.")

    def handle(self, *args: Any, **options: Any) -> None:
        backup = options["file"]
        manifest = restoring.read_manifest(backup)
        around = self.replacing(backup, manifest.taken_at, overwrite=options["overwrite"])
        restoring.restore(backup, manifest, around)
        self.tell(
            f"Restored {_contents()} as of {manifest.taken_at}. Passwords, tokens and roles are "
            "as they were then."
        )
