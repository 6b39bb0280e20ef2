"""How the audit log names an import's files, and forgets a file's name that gives a person away."""

import re
import unicodedata
from collections.abc import Collection

from annotation.common.phrasing import listed
from annotation.exchange.importing.summaries import ImportSummary, in_words
from annotation.projects.audit_log import log_event
from annotation.projects.models import Member, Project

MOST_FILES_NAMED = 20
NAMED_FILE = re.compile("the (file|workbook) “([^”]*)”")
# Shorter parts of a name, such as initials, would be found in any file's.
SHORTEST_TELLING_PART = 3


def _named(summary: ImportSummary) -> str:
    name = summary.file_name.replace("”", '"')
    return f"the workbook “{name}” of {summary.rater.label}" if summary.rater else f"the file “{name}”"


def log_import(project: Project, summaries: list[ImportSummary], actor: str) -> None:
    added = listed(in_words(summary.added for summary in summaries), 20)
    files = listed(
        dict.fromkeys(_named(summary) for summary in summaries if summary.changes), MOST_FILES_NAMED
    )
    log_event(project, actor, f"Imported {added} from {files}.")


def _plain(text: str) -> str:
    """File names often do without capitals and accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def erase_file_names(member: Member, names: Collection[str]) -> None:
    """Of the member's workbooks and of files with a part of their name, once the log has their pseudonym."""
    parts = {part for name in names for part in re.findall(r"[^\W\d_]+", _plain(name))}
    telling = [part for part in parts if len(part) >= SHORTEST_TELLING_PART]
    is_their_workbook = re.compile(rf" of {re.escape(member.pseudonym)}(?![\w-])")

    def replacement(match: re.Match[str]) -> str:
        is_telling = any(part in _plain(match[2]) for part in telling)
        return (
            f"a {match[1]}" if is_telling or is_their_workbook.match(match.string, match.end()) else match[0]
        )

    for event in member.project.events.filter(text__startswith="Imported "):
        text = NAMED_FILE.sub(replacement, event.text)
        if text != event.text:
            event.text = text
            event.save(update_fields=["text"])
