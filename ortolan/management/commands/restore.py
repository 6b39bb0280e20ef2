from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from annotation.common.commands import OrtolanCommand
from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.jobs.models import Job
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.models import Project, User
from ortolan.backups import automatic, deleted_projects, restoring, revoking_again

NOTHING_KNOWN = (
    "This installation was empty, so it does not know what has happened since the backup. If someone was "
    "anonymised since, or a link, token or password was revoked or changed, do that again."
)


def _contents() -> str:
    return f"{counted(Project.objects.count(), 'project')} and {counted(User.objects.count(), 'account')}"


class Command(OrtolanCommand):
    help = "Bring a backup or a deleted project back, on SQLite or PostgreSQL."
    remarks: list[str]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--overwrite", action="store_true", help="replace what is here, after taking a backup of it"
        )

    @contextmanager
    def replacing(self, backup: Path, taken_at: str, *, overwrite: bool) -> Iterator[None]:
        """No save can come between the copy of what is here and its replacement."""
        has_data = automatic.has_data()
        if has_data:
            if not overwrite:
                raise Refused(f"This installation has {_contents()}. To replace them, give --overwrite.")
            copy = automatic.take("before-restore", sparing=backup)
            self.tell(f"What was here is kept in {copy}")
        before = revoking_again.before_restore()
        yield
        restoring.release_jobs(Job.objects.all())
        log_event(None, COMMAND, f"Restored the backup of {taken_at}.")
        self.remarks = revoking_again.revoke_again(before)
        if not has_data and not before.revocations:
            self.remarks.append(NOTHING_KNOWN)

    def handle(self, *args: Any, **options: Any) -> None:
        backup = options["file"]
        manifest = restoring.read_manifest(backup)
        if manifest.project and automatic.has_data():
            project = deleted_projects.bring_back(backup)
            self.tell(f"Brought back {project.name} as {project.slug}. Nothing else was changed.")
            return
        around = self.replacing(backup, manifest.taken_at, overwrite=options["overwrite"])
        restoring.restore(backup, manifest, around)
        self.tell(f"Restored {_contents()} as of {manifest.taken_at}. Roles are as they were then.")
        for remark in self.remarks:
            self.tell(remark)
