"""Splitting a job into chunks that any number of workers share.

The job's own worker takes chunks too, and in the end does any that a helper has not finished. So a helper
that dies costs only time, and a chunk's handler must not mind being run twice.
"""

import time
from collections.abc import Callable, Iterable
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string

from annotation.jobs import queue
from annotation.jobs.models import Chunk, Job

MOST_HELPERS = 32
SHORTEST_PATIENCE_SECONDS = 15

# Dotted paths by name. Chunks store the name, so that they outlive a move of the code.
HANDLERS: dict[str, str] = {}


def _do_chunk(chunk_id: int) -> None:
    chunk = Chunk.objects.select_related("job__project").filter(pk=chunk_id).first()
    if chunk is not None:
        store = import_string(HANDLERS[chunk.handler])(chunk.job.project, chunk.payload)
        with transaction.atomic():
            deleted, _ = Chunk.objects.filter(pk=chunk_id).delete()
            if deleted:
                store()


def do_next_chunk(job_id: int) -> bool:
    """Returns False if none was waiting."""
    waiting = Chunk.objects.filter(job=job_id, is_claimed=False)
    while chunk_id := waiting.order_by("id").values_list("pk", flat=True).first():
        if waiting.filter(pk=chunk_id).update(is_claimed=True):
            _do_chunk(chunk_id)
            return True
    return False


def help_with(job_id: int) -> None:
    while do_next_chunk(job_id):
        pass


def share(
    job: Job, handler: str, payloads: Iterable[Any], count: int, report: Callable[[float], None]
) -> None:
    """Returns when all `count` payloads are done. Only one is in memory at a time.

    The handler takes the project and a payload, and returns what stores the result.
    """
    if not settings.REDIS_URL:
        for done, payload in enumerate(payloads, 1):
            import_string(HANDLERS[handler])(job.project, payload)()
            report(done / count)
        return
    for payload in payloads:
        job.chunks.create(handler=handler, payload=payload)
    for _ in range(min(count - 1, MOST_HELPERS)):
        if not queue.notify_workers(job.pk, queue.HELP_TASK):
            break
    longest = 0.0
    started = time.monotonic()
    while do_next_chunk(job.pk):
        longest = max(longest, time.monotonic() - started)
        started = time.monotonic()
        report(1 - job.chunks.count() / count)
    deadline = time.monotonic() + max(SHORTEST_PATIENCE_SECONDS, 3 * longest)
    while job.chunks.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    for chunk_id in list(job.chunks.values_list("pk", flat=True)):
        _do_chunk(chunk_id)
