from argparse import ArgumentParser
from typing import Any

from celery.signals import worker_ready

from annotation.common.commands import OrtolanCommand
from annotation.jobs import lanes, sweeping
from annotation.jobs.models import Duty
from ortolan.celery import app
from ortolan.file_commands.arguments import at_least
from ortolan.serving.starting import require_redis


class Command(OrtolanCommand):
    help = "Run one more Celery worker. Needs REDIS_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--concurrency", type=at_least(1), default=2, metavar="N", help="analyses at once (default: 2)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        require_redis()
        lanes.ANALYSES.width = options["concurrency"]
        worker_ready.connect(lambda **_: sweeping.start(Duty.WORKER), weak=False)
        app.worker_main(
            [
                "--quiet",
                "worker",
                "--pool=threads",
                f"--concurrency={lanes.threads_needed()}",
                "--without-gossip",
                "--without-mingle",
            ]
        )
