from argparse import ArgumentParser
from typing import Any

from celery.signals import worker_ready
from django.db import connection

from annotation.common.commands import OrtolanCommand
from annotation.jobs import sweeping
from annotation.jobs.child_process import lower_priority
from annotation.jobs.models import Duty
from ortolan.celery import app
from ortolan.file_commands.arguments import at_least
from ortolan.serving.starting import require_redis


class Command(OrtolanCommand):
    help = "Run one more Celery worker. Needs REDIS_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--concurrency", type=at_least(1), default=1, metavar="N", help="jobs at once (default: 1)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        require_redis()
        lower_priority()
        worker_ready.connect(lambda **_: sweeping.start(Duty.WORKER), weak=False)
        # The pool forks, and its processes must not share this one's connection.
        connection.close()
        app.worker_main(
            [
                "--quiet",
                "worker",
                f"--concurrency={options['concurrency']}",
                "--without-gossip",
                "--without-mingle",
            ]
        )
