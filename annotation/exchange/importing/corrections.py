"""A file's sources and texts that differ from the project's: corrections, or wordings from before one."""

from typing import NamedTuple

from annotation.common.errors import BadInput
from annotation.common.phrasing import counted, listed, quoted
from annotation.corrections.changes import TextCorrection
from annotation.corrections.correcting import correct_texts
from annotation.corrections.effects import CorrectionSummary
from annotation.exchange.importing.context import ImportContext
from annotation.projects.texts.wordings import TextKey, WordingHistory


class Difference(NamedTuple):
    """A wording in a file where the project has another."""

    place: str
    key: TextKey
    wording: str


class SourceDiffers(BadInput):
    particulars = {"may_correct": True}


def corrections_among(context: ImportContext, differences: list[Difference]) -> list[Difference]:
    """An earlier wording undoes its correction only if the user says so. The others are noted."""
    if context.choices.revert:
        return differences
    new = []
    for difference in differences:
        if context.placement.history.reading_as(difference.key, difference.wording):
            context.earlier_wordings.append(difference.place)
        else:
            new.append(difference)
    return new


def corrected_sources(context: ImportContext) -> list[Difference]:
    """Refuses them unless the file is said to correct."""
    placement = context.placement
    differences = [
        Difference(in_file.place, TextKey(placement.segment(in_file).pk), in_file.source)
        for in_file in placement.differing_sources
    ]
    corrections = corrections_among(context, differences)
    if not corrections or context.choices.correct:
        return corrections
    first = corrections[0]
    segment = next(segment for segment in placement.placed.values() if segment.pk == first.key.segment_id)
    document = context.project.documents.get(pk=segment.document_id)
    raise SourceDiffers(
        first.place,
        f"The source reads {quoted(first.wording)}, but segment {segment.position} of {document.name} reads "
        f"{quoted(segment.source)}. In all, {counted(len(corrections), 'source differs', 'sources differ')}. "
        "If the file is right, say that it corrects the project (--correct).",
    )


def store_corrections(context: ImportContext, differences: list[Difference]) -> CorrectionSummary | None:
    if places := context.earlier_wordings:
        context.bundle.remarks.append(
            f"The file still has {counted(len(places), 'wording')} from before a correction: "
            f"{listed(dict.fromkeys(places))}. The corrections stay, unless you say to go back (--revert)."
        )
    if not differences:
        return None
    corrections = [TextCorrection(*difference.key, difference.wording) for difference in differences]
    summary = correct_texts(
        context.project, corrections, rate_again=context.choices.rate_again, actor=context.actor
    )
    placement = context.placement
    placement.history = WordingHistory.of(context.project)
    sources = {key.segment_id: wording for _, key, wording in differences if key.translation_id is None}
    for segment in placement.placed.values():
        segment.source = sources.get(segment.pk, segment.source)
    context.added["replaced source"] += len(sources)
    context.added["replaced text"] += len(differences) - len(sources)
    return summary
