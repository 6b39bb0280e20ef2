from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.template.defaultfilters import filesizeformat

from annotation.common.commands import OrtolanCommand
from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.projects.models import Project
from ortolan.backups.automatic import has_data
from ortolan.backups.writing import write_backup


class Command(OrtolanCommand):
    help = "Copy the whole installation into one file, while people go on working."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"].resolve()
        if not path.parent.is_dir() or (path.exists() and not path.is_file()):
            raise Refused(f"{options['file']} must be a file in a folder that exists.")
        is_taken = path.exists() and path.stat().st_size > 0
        if is_taken and not options["overwrite"]:
            raise Refused(f"{options['file']} exists. Choose another name, or give --overwrite.")
        if not has_data():
            doubt = (
                f"The installation in {settings.DATA_DIR} is empty. Are ORTOLAN_DATA_DIR and "
                "DATABASE_URL right?"
            )
            if is_taken:
                raise Refused(f"{doubt} {options['file']} stays as it is.")
            self.tell(doubt)
        manifest = write_backup(path)
        projects = counted(manifest.tables[Project._meta.db_table].rows, "project")
        self.tell(f"Backed up {projects} to {options['file']}, {filesizeformat(path.stat().st_size)}.")
