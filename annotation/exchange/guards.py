"""What imports must hear of the rest of the project."""

from collections.abc import Collection
from typing import Any

from annotation.exchange.importing.audit_entries import erase_file_names
from annotation.exchange.models import UploadStep
from annotation.projects.models import Member


def forget_names(member: Member, names: Collection[str], **_: Any) -> None:
    """Any upload may name someone who is being anonymised. One that is being imported has to stay."""
    member.project.uploads.exclude(wanted=UploadStep.IMPORT).delete()
    erase_file_names(member, names)
