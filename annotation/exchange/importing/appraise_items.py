"""Finding the segments that Appraise's item numbers mean. Each campaign counts them in its own way."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from annotation.common.errors import BadInput
from annotation.common.phrasing import quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats.bundle import NamedJudgement, at
from annotation.exchange.formats.evaluation.marked_spans import from_appraise
from annotation.exchange.formats.questions import Answer, Question
from annotation.exchange.importing.context import ImportContext
from annotation.exchange.importing.judged_wordings import assumed_wording
from annotation.exchange.importing.placement import ProjectSegment
from annotation.projects.texts.wordings import TextKey


class _Counting(NamedTuple):
    first: int
    is_within_document: bool

    def __str__(self) -> str:
        unit = "the segments of each document" if self.is_within_document else "the lines of the text files"
        return f"{unit} from {self.first}"


# WMT's since 2024 comes first.
COUNTINGS = (_Counting(0, False), _Counting(1, False), _Counting(0, True), _Counting(1, True))


class _Items:
    def __init__(self, context: ImportContext) -> None:
        placement = context.placement
        self.judgements = context.bundle.named_judgements
        self.by_line = placement.by_line
        self.documents = {
            name_key(name): placement.contents[document.pk]
            for document in placement.documents.values()
            for name in (*document.former_names, document.name)
        }
        # Texts that came without their list of documents leave only the lines to go by.
        self.has_documents = not all(document.is_unnamed for document in placement.documents.values())
        # Only a canary, or a blank line in its place, makes the lines start later.
        self.has_canary = 1 not in self.by_line

    def segment(self, judgement: NamedJudgement, counting: _Counting) -> ProjectSegment | None:
        number = judgement.segment + 1 - counting.first
        if not judgement.document or not self.has_documents:
            return None if counting.is_within_document else self.by_line.get(number)
        segments = self.documents.get(name_key(judgement.document))
        if not segments:
            raise BadInput(
                judgement.place,
                f"The project has no document {quoted(judgement.document)}. Import the texts first.",
            )
        if counting.is_within_document:
            return segments[number - 1] if 0 < number <= len(segments) else None
        segment = self.by_line.get(number)
        return segment if segment and segment.document_id == segments[0].document_id else None

    def misfits(self, counting: _Counting) -> list[NamedJudgement]:
        return [judgement for judgement in self.judgements if not self.segment(judgement, counting)]

    def agree(self, first: _Counting, second: _Counting) -> bool:
        return all(
            self.segment(judgement, first) is self.segment(judgement, second) for judgement in self.judgements
        )


def _counting(items: _Items, first_item: int | None) -> _Counting:
    misfits = {
        counting: items.misfits(counting) for counting in COUNTINGS if first_item in (None, counting.first)
    }
    fitting = [counting for counting in misfits if not misfits[counting]]
    if not fitting:
        closest = min(misfits, key=lambda counting: len(misfits[counting]))
        misfit = misfits[closest][0]
        raise BadInput(
            misfit.place,
            f"Item {misfit.segment} is no segment of {misfit.document or 'the project'}, if items count "
            f"{closest}. Import the texts first, just as the campaign had them.",
        )
    likeliest = fitting[0]
    if items.has_canary and likeliest == COUNTINGS[0]:
        return likeliest
    rivals = [counting for counting in fitting if not items.agree(likeliest, counting)]
    if any(counting.first != likeliest.first for counting in rivals):
        raise Question(
            "Its item numbers fit the texts whether they start at 0 or at 1.",
            [Answer(label=f"The first is item {first}", option="first_item", value=first) for first in "01"],
        )
    return likeliest


def placed_items(context: ImportContext) -> Iterator[NamedJudgement]:
    """The bundle's judgements by document and position, with their spans in code points."""
    items = _Items(context)
    counting = _counting(items, context.choices.first_item)
    context.bundle.remarks.append(f"Its items count {counting}.")
    document_names = {document.pk: name for name, document in context.placement.documents.items()}

    @cache
    def texts_of(translation: str) -> dict[int, str]:
        return dict(context.translation_called(translation).texts.values_list("segment", "text"))

    for judgement in items.judgements:
        segment = items.segment(judgement, counting)
        assert segment, "The counting fits every judgement."
        with at(judgement.place):
            text = texts_of(judgement.translation).get(segment.pk, "")
            key = TextKey(segment.pk, context.translation_called(judgement.translation).pk)
        if earlier := assumed_wording(context, key):
            text = earlier.text
        yield replace(
            judgement,
            document=document_names[segment.document_id],
            segment=segment.position,
            spans=tuple(from_appraise(span, text) for span in judgement.spans),
        )
