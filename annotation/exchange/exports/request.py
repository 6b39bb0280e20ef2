"""What an export is asked to hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.common.api import by_name
from annotation.common.errors import Refused
from annotation.common.phrasing import quoted
from annotation.projects.members.finding import find_rater
from annotation.projects.models import Member, Project, Translation


@dataclass(frozen=True)
class ExportRequest:
    project: Project
    # Empty for all.
    translations: Sequence[Translation] = ()
    rater: Member | None = None
    # For a format that holds one campaign or imported set: its name, or empty if there is only one.
    judgement: str = ""
    # For an archive: the user knows that it will lack them.
    without_sealed_drafts: bool = False


def export_request(
    project: Project,
    translations: Sequence[str],
    rater: str,
    judgement: str = "",
    *,
    without_sealed_drafts: bool = False,
) -> ExportRequest:
    member = find_rater(project, rater) if rater else None
    if rater and member is None:
        raise Refused(f"The project has no rater {quoted(rater)}.")
    translation_called = by_name(project.translations.all(), "translation")
    chosen = [translation_called(name) for name in translations]
    return ExportRequest(project, chosen, member, judgement, without_sealed_drafts)
