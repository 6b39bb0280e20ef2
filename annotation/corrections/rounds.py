"""What corrections do to consensus rounds."""

from collections import defaultdict

from annotation.consensus.actions.corrected_texts import (
    keep_output_as_seen,
    note_corrected_sources,
    texts_shown_with,
)
from annotation.consensus.models import RoundText
from annotation.corrections.changes import TextChange
from annotation.projects.models import Project, Translation


class ChangedRounds:
    """Making one stores nothing."""

    def __init__(self, project: Project, changes: list[TextChange]) -> None:
        # By document id, and then by position.
        old_sources: dict[int, dict[int, str]] = defaultdict(dict)
        self.documents_by_translation: dict[Translation, set[int]] = defaultdict(set)
        for change in changes:
            if change.translation:
                self.documents_by_translation[change.translation].add(change.segment.document_id)
            else:
                old_sources[change.segment.document_id][change.segment.position] = change.old
        self.old_sources: dict[RoundText, dict[int, str]] = {}
        for text in RoundText.objects.filter(round__project=project).select_related("round"):
            in_document = old_sources.get(text.document_id, {})
            in_text = {position: old for position, old in in_document.items() if position in text.positions}
            if in_text:
                self.old_sources[text] = in_text

    def with_changed_output(self) -> list[RoundText]:
        """Those whose panels have seen a changed translation as machine output."""
        return [
            text
            for translation, document_ids in self.documents_by_translation.items()
            for text in texts_shown_with(translation).select_related("round")
            if text.document_id in document_ids
        ]

    def store(self, actor: str, *, sign_again: bool) -> None:
        """Call it before the texts change."""
        for translation, document_ids in self.documents_by_translation.items():
            keep_output_as_seen(translation, document_ids)
        for text, old_sources in self.old_sources.items():
            note_corrected_sources(text, old_sources, actor, sign_again=sign_again)
