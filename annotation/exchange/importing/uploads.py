"""Uploading files, previewing them and confirming them. Large ones are left to a worker."""

import io
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from pydantic import TypeAdapter

from annotation.common import limits
from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.exchange.formats.bundle import in_file
from annotation.exchange.formats.choices import Choices
from annotation.exchange.formats.decoding import check_size
from annotation.exchange.formats.files import File, likely_unpacked_size
from annotation.exchange.formats.recognising import FileReader
from annotation.exchange.importing.bundles import as_target, import_bundles
from annotation.exchange.importing.previews import preview_of
from annotation.exchange.models import Upload, UploadedFile, UploadStep
from annotation.jobs.queue import MOST_CRASHES, current_job, enqueue
from annotation.jobs.running import JobRun, is_outage
from annotation.projects.audit_log import COMMAND
from annotation.projects.models import Project

JOB = "imports"
KEPT_FOR = timedelta(days=1)
# A file is stored a piece at a time, with pauses in which waiting saves get SQLite's one write lock.
PIECE_BYTES = 2 * limits.MEGABYTE
PAUSE_SECONDS = 0.02

Progress = Callable[[float, str], None]


def check_upload_size(size: int) -> None:
    try:
        check_size(size)
    except Refused as refusal:
        raise Refused(f"{refusal} A TMX or XLIFF file of up to 1 GB can be uploaded in a ZIP.") from None


def _store_file(upload: Upload, number: int, name: str, content: bytes) -> None:
    for start in range(0, len(content) or 1, PIECE_BYTES):
        if start:
            time.sleep(PAUSE_SECONDS)
        upload.files.create(number=number, name=name, content=content[start : start + PIECE_BYTES])


def _delete_files(uploads: QuerySet[Upload]) -> None:
    pieces = UploadedFile.objects.filter(upload__in=uploads)
    for piece_id in list(pieces.values_list("pk", flat=True)):
        UploadedFile.objects.filter(pk=piece_id).delete()


def receive(project: Project, files: Sequence[tuple[int, File]], actor: str = COMMAND) -> Upload:
    """Each file comes with its size, so that too much is refused before any of it is read."""
    if not files:
        raise Refused("Choose a file first.")
    size = sum(size for size, _ in files)
    name = listed((clean_name(file.name) for _, file in files), 3)[:255]
    with in_file(name):
        check_upload_size(size)
    expired = Upload.objects.filter(uploaded_at__lt=timezone.now() - KEPT_FOR, wanted="")
    _delete_files(expired)
    expired.delete()
    # No one learns of it before it is whole. One that breaks off expires like any other.
    upload = project.uploads.create(name=name, actor=actor, is_large=False)
    unpacked_size = 0
    for number, (_, file) in enumerate(files):
        content = file.read()
        unpacked_size += likely_unpacked_size(content)
        _store_file(upload, number, clean_name(file.name), content)
    upload.is_large = unpacked_size > settings.LARGEST_IMPORT_IN_A_REQUEST
    upload.save(update_fields=["is_large"])
    return upload


def ask(upload: Upload, step: UploadStep, choices: Choices) -> None:
    """A small upload has its outcome when this returns."""
    with transaction.atomic():
        not_imported = Upload.objects.filter(pk=upload.pk, is_imported=False)
        not_imported.update(
            wanted=step, choices=asdict(choices), request_number=F("request_number") + 1, starts=0
        )
        if upload.is_large:
            enqueue(upload.project, JOB)
    upload.refresh_from_db()
    if upload.wanted and not upload.is_large:
        _carry_out(upload, lambda share, step: None)
        upload.refresh_from_db()


def status(upload: Upload) -> dict[str, object]:
    """How the job stands that a large upload waits for."""
    job = current_job(upload.project, JOB)
    return {name: getattr(job, name, "") for name in ("state", "progress", "step", "error")}


def _content(upload: Upload, number: int) -> bytes:
    pieces = upload.files.filter(number=number).order_by("id").values_list("content", flat=True)
    content = io.BytesIO()
    content.writelines(pieces.iterator(chunk_size=1))
    if not pieces.exists():
        raise Refused("It has been imported meanwhile.")
    return content.getvalue()


def _carry_out(upload: Upload, progress: Progress) -> None:
    choices = TypeAdapter(Choices).validate_python(upload.choices)
    is_final = upload.wanted == UploadStep.IMPORT
    reader = FileReader(choices, as_target(upload.project), partial(progress, 0.1))
    names = dict(upload.files.order_by("id").values_list("number", "name"))
    files = [File(name, partial(_content, upload, number)) for number, name in names.items()]
    still_wanted = Upload.objects.filter(pk=upload.pk, request_number=upload.request_number).exclude(
        wanted=""
    )
    outcome: dict[str, object]
    try:
        if upload.starts >= MOST_CRASHES:
            # Or it would stand in the way of every later upload.
            raise Refused(
                f"Reading it broke off {upload.starts} times. It may be too large for the server's memory."
            )
        still_wanted.update(starts=F("starts") + 1)
        bundles = reader.read(files)
        progress(0.4, "Storing" if is_final else "Trying the import out")
        # A preview takes no lock on the real database until it has its outcome.
        with transaction.atomic() if is_final else nullcontext():
            # Whoever clears the request does it, so a repeated job or a double click imports nothing twice.
            if is_final and not still_wanted.update(wanted=""):
                return
            summaries = import_bundles(
                upload.project, bundles, choices, dry_run=not is_final, actor=upload.actor, progress=progress
            )
            outcome = {**preview_of(reader), "summaries": [summary.as_data() for summary in summaries]}
            if is_final:
                Upload.objects.filter(pk=upload.pk).update(outcome=outcome, is_imported=True)
                upload.files.all().delete()
            else:
                still_wanted.update(wanted="", outcome=outcome)
    except Refused as refusal:
        outcome = {**preview_of(reader), "problem": str(refusal), **refusal.particulars}
        still_wanted.update(wanted="", outcome=outcome)
    except Exception as error:
        if not is_outage(error):
            problem = f"The server failed on it ({type(error).__name__}), and nothing was imported."
            still_wanted.update(wanted="", outcome={**preview_of(reader), "problem": problem})
        raise


def work_off(run: JobRun) -> None:
    for upload in list(run.job.project.uploads.filter(is_large=True).exclude(wanted="").order_by("id")):
        _carry_out(upload, run.announce)
    with run.finishing():
        pass
