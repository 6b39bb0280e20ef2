"""Uploading a file, previewing it and confirming it."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotation.exchange.formats.bundle import Bundle, in_file
from annotation.exchange.formats.layout import Choices, Layout, work_out_layout
from annotation.exchange.formats.reading import open_file
from annotation.exchange.formats.table import Table, read_table
from annotation.exchange.importing.commit import Summary, import_bundle
from annotation.exchange.models import Upload
from annotation.projects.errors import Refused
from annotation.projects.models import Project

KEPT_FOR = timedelta(days=1)


@dataclass
class Preview:
    """As much as could be made of a file. With a problem, the later parts are missing."""

    table: Table | None = None
    layout: Layout | None = None
    bundle: Bundle | None = None
    summary: Summary | None = None
    problem: str = ""


def receive(project: Project, name: str, content: bytes) -> Upload:
    with in_file(name):
        open_file(name, content)
    Upload.objects.filter(uploaded_at__lt=timezone.now() - KEPT_FOR).delete()
    return project.uploads.create(name=name, content=content)


def try_import(upload: Upload, choices: Choices, *, confirm: bool) -> Preview:
    preview = Preview()
    try:
        with in_file(upload.name):
            opened = open_file(upload.name, bytes(upload.content), choices.sheet)
            if isinstance(opened, Table):
                preview.table = opened
                preview.layout = work_out_layout(opened.rows, choices, upload.project.source_language)
                opened = read_table(opened, preview.layout)
        preview.bundle = opened
        with transaction.atomic():
            preview.summary = import_bundle(upload.project, upload.name, opened, dry_run=not confirm)
            if confirm:
                upload.delete()
    except Refused as refusal:
        preview.problem = str(refusal)
    return preview
