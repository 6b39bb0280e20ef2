import logging
import signal
import sys
from typing import Any

from annotation.common.commands import OrtolanCommand
from annotation.jobs import sweeping
from annotation.jobs.models import Duty
from ortolan.serving import housekeeping
from ortolan.serving.starting import require_redis


class Command(OrtolanCommand):
    help = "Take the daily backups, and watch the queue. Needs REDIS_URL."

    def handle(self, *args: Any, **options: Any) -> None:
        require_redis()
        logging.getLogger(__name__).info("The scheduler is ready")
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        sweeping.start(Duty.SCHEDULER)
        housekeeping.run_forever()
