"""Uploading and removing a project's phrase tables."""

import io
from itertools import islice

from django.db import transaction

from annotation.common import limits
from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.exchange.formats.bundle import in_file
from annotation.exchange.formats.decoding import check_size
from annotation.exchange.formats.files import File
from annotation.projects.audit_log import log_event
from annotation.projects.models import Project
from scoring.models import ReportKind, UploadedTable
from scoring.oracle.moses_tables import read_entries, unpacked_size

# Enough to know a wrong file at once. The job reads the rest, and names any faulty line.
LINES_CHECKED = 10_000


def add_table(project: Project, size: int, file: File, actor: str) -> UploadedTable:
    name = clean_name(file.name)
    with in_file(name):
        check_size(size)
        content = io.BytesIO(file.read())
        try:
            if not list(islice(read_entries(content), LINES_CHECKED)):
                raise Refused("The file is empty.")
            if unpacked_size(content, limits.UNPACKED_BYTES) > limits.UNPACKED_BYTES:
                raise Refused(
                    f"It unpacks to more than the limit of {limits.UNPACKED_BYTES // limits.MEGABYTE:,} MB."
                )
        except ValueError as error:
            raise Refused(str(error)) from None
    with transaction.atomic():
        log_event(project, actor, f"Added the phrase table {name}.")
        return project.phrase_tables.create(name=name, size=size, content=content.getvalue())


@transaction.atomic
def remove_table(table: UploadedTable, actor: str) -> None:
    log_event(table.project, actor, f"Removed the phrase table {table.name}.")
    table.project.reports.filter(kind=ReportKind.ORACLE, parameters__table=table.pk).delete()
    table.delete()
