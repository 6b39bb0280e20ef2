from argparse import ArgumentParser
from typing import Any

from celery.signals import worker_ready
from django.conf import settings
from django.db import connection

from annotation.jobs.queue import start_sweeping
from annotation.projects.commands import OrtolanCommand
from annotation.projects.errors import Refused
from ortolan.celery import app


class Command(OrtolanCommand):
    help = "Run one more Celery worker. Needs REDIS_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--concurrency", type=int, default=1, metavar="N", help="jobs at once (default: 1)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise Refused("Set REDIS_URL. Without Redis, the only worker is the one in `ortolan serve`.")
        worker_ready.connect(lambda **_: start_sweeping(), weak=False)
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
