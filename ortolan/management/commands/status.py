import socket
import sys
from argparse import ArgumentParser
from typing import Any

from annotation.common.commands import OrtolanCommand
from annotation.common.errors import Refused
from annotation.jobs import sweeping
from annotation.jobs.models import Duty
from ortolan.serving import health


class Command(OrtolanCommand):
    help = "Say whether the database, broker, workers, queue, disk and backups are well."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--here", choices=Duty.values, help="only whether one is running on this host")

    def handle(self, *args: Any, **options: Any) -> None:
        if duty := options["here"]:
            if not sweeping.present(duty).filter(host=socket.gethostname()).exists():
                raise Refused(f"No {duty} on this host has reported lately.")
            return
        checks = health.service_checks() + health.storage_checks()
        for name, is_well, detail in checks:
            self.stdout.write(f"{name:<10}{'ok' if is_well else 'FAILING':<9}{detail}")
        sys.exit(not all(check.is_well for check in checks))
