from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.jobs.models import Job
from annotation.projects.audit import COMMAND, record
from annotation.projects.commands import OrtolanCommand
from annotation.projects.errors import Refused
from annotation.projects.models import Project, User
from annotation.projects.wording import counted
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

    def handle(self, *args: Any, **options: Any) -> None:
        manifest = restoring.read_manifest(options["file"])
        if automatic.has_data():
            if not options["overwrite"]:
                raise Refused(f"This installation has {_contents()}. To replace them, give --overwrite.")
            self.tell(f"What was here is kept in {automatic.take('before-restore', sparing=options['file'])}")

        def settle() -> None:
            Job.objects.update(heartbeat_at=None, rung_at=None)
            record(None, COMMAND, f"Restored the backup of {manifest.taken_at}.")

        restoring.restore(options["file"], manifest, settle)
        self.tell(f"Restored {_contents()} as of {manifest.taken_at}. Links and passwords work as they did.")
