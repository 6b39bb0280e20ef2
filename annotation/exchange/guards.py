"""What imports must hear of the rest of the project."""

from typing import Any

from annotation.exchange.importing.audit_entries import erase_workbook_names
from annotation.exchange.models import UploadStep
from annotation.projects.models import Member


def forget_names(member: Member, **_: Any) -> None:
    """Any upload may name someone who is being anonymised. One that is being imported has to stay."""
    member.project.uploads.exclude(wanted=UploadStep.IMPORT).delete()
    erase_workbook_names(member)
