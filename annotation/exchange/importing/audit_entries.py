"""How the audit log names an import's files, and forgets what an anonymised rater's workbook was called."""

import re

from annotation.common.phrasing import listed
from annotation.exchange.importing.summaries import ImportSummary, in_words
from annotation.projects.audit_log import log_event
from annotation.projects.models import Member, Project

MOST_FILES_NAMED = 20


def _named(summary: ImportSummary) -> str:
    name = summary.file_name.replace("”", '"')
    return f"the workbook “{name}” of {summary.rater.label}" if summary.rater else f"the file “{name}”"


def log_import(project: Project, summaries: list[ImportSummary], actor: str) -> None:
    added = listed(in_words(summary.added for summary in summaries), 20)
    files = listed(
        dict.fromkeys(_named(summary) for summary in summaries if summary.changes), MOST_FILES_NAMED
    )
    log_event(project, actor, f"Imported {added} from {files}.")


def erase_workbook_names(member: Member) -> None:
    """A workbook is called after its rater in any number of ways. The log has their pseudonym by now."""
    named = re.compile(rf"the workbook “[^”]*”(?= of {re.escape(member.pseudonym)}(?![\w-]))")
    for event in member.project.events.filter(text__contains="the workbook “"):
        event.text = named.sub("a workbook", event.text)
        event.save(update_fields=["text"])
