"""Finding the texts and the raters of what was judged, scored or edited elsewhere, and storing it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from annotation.common.bulk_writes import insert_rows
from annotation.common.errors import BadInput, Refused
from annotation.common.joins import as_one, widened
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import is_same_text
from annotation.exchange.formats.bundle import (
    ID_NOTE,
    FileJudgement,
    FileJudgementSet,
    FileSpan,
    NamedJudgement,
    at,
)
from annotation.exchange.importing.appraise_items import placed_items
from annotation.exchange.importing.context import ImportContext
from annotation.exchange.importing.judged_wordings import (
    UNCORRECTED,
    JudgedText,
    judged_text,
    remark_on_assumed,
    stated_wording,
)
from annotation.exchange.importing.judgement_sets import Opinion, store_set
from annotation.exchange.importing.placement import ProjectSegment
from annotation.exchange.importing.spans import ends_past, fitted
from annotation.projects.models import Member, OutsidePostEdit, Segment, Translation
from annotation.projects.texts.wordings import PRESENT, Seen, TextKey

# The segments that were judged as one. Most often that is one alone.
Run = list[ProjectSegment]


def _source(run: Run) -> str:
    return as_one(segment.source for segment in run)


class _Judgements:
    """A bundle's judgements, gathered into opinions on the project's texts."""

    def __init__(self, context: ImportContext) -> None:
        self.context = context
        bundle = context.bundle
        rater_names = [judgement.rater for in_set in bundle.judgements.values() for judgement in in_set]
        rater_names += [named.rater for named in bundle.named_judgements]
        self.raters = context.raters([Member(name=name) for name in dict.fromkeys(rater_names) if name])
        # Within a set, they go by what makes a judgement part of the same opinion.
        self.opinions: dict[FileJudgementSet, dict[object, Opinion]] = defaultdict(dict)
        self.cut_spans = 0
        self.assumed_wordings = 0
        # The places of scores for segments that the import of their test set left out.
        self.without_segment: list[str] = []
        # The places of scores that are of part of what is translated as one.
        self.of_halves: list[str] = []
        # By translation id, and then by segment id.
        self._texts: dict[int, dict[int, str]] = {}
        self._segments: dict[str | None, dict[int, ProjectSegment]] = {}
        for file_set, judgements in bundle.judgements.items():
            for judgement in judgements:
                with at(judgement.segment.place):
                    self._add_with_text(file_set, judgement)
        for named in placed_items(context) if bundle.is_from_appraise else bundle.named_judgements:
            with at(named.place):
                self._add_named(named)

    def _stored_text(self, translation: Translation, run: Run) -> str:
        if translation.pk not in self._texts:
            self._texts[translation.pk] = dict(translation.texts.values_list("segment", "text"))
        return as_one(self._texts[translation.pk].get(segment.pk, "") for segment in run)

    def _run(self, segment: ProjectSegment, length: int) -> Run:
        if length == 1:
            return [segment]
        onwards = Segment.objects.filter(document=segment.document_id, position__gte=segment.position)
        rows = onwards.order_by("position").values_list("pk", "document", "position", "source", "notes")
        run = [ProjectSegment(*row) for row in rows[:length]]
        if len(run) < length:
            raise Refused("Its last segment is past the end of the document.")
        return run

    def _judged_run(
        self,
        judgement: FileJudgement | NamedJudgement,
        translation: Translation,
        segment: ProjectSegment,
        *,
        is_compared: bool,
    ) -> Run | None:
        """None if it is of part of what the translation has as one.

        Whoever scored the first segment of a run read its whole text. But a metric or a ranking has compared
        that with another text, which was only the first segment's unless the file says otherwise.
        """
        joined = self.context.joins.among([translation.pk], segment.document_id)
        stated = range(segment.position, segment.position + judgement.length)
        whole = widened(stated, joined) if joined else stated
        may_widen = judgement.length == 1 and whole.start == stated.start and not is_compared
        return self._run(segment, len(whole)) if whole == stated or may_widen else None

    def _judged_text(
        self, judgement: FileJudgement | NamedJudgement, translation: Translation, run: Run
    ) -> JudgedText:
        segment = run[0]
        key = TextKey(segment.pk, translation.pk)
        if isinstance(judgement, NamedJudgement) and (judgement.seen_source or judgement.seen_text):
            present_text = self._stored_text(translation, run)
            seen_source = stated_wording(
                self.context, TextKey(segment.pk), judgement.seen_source, _source(run)
            )
            seen_text = stated_wording(self.context, key, judgement.seen_text, present_text)
            return JudgedText(Seen.of(seen_source, seen_text))
        if not self.context.placement.history.corrections or len(run) > 1:
            return UNCORRECTED
        if isinstance(judgement, FileJudgement):
            source = judgement.segment.source
            text = judgement.segment.texts.get(judgement.translation)
        else:
            source = judgement.source
            text = judgement.text or None
        placed_spans = [span for span in judgement.spans if span.start is not None]
        marked = {TextKey(key.segment_id) if span.is_in_source else key for span in placed_spans}
        return judged_text(self.context, key, source or None, text, marked=marked)

    def _fitted_spans(
        self,
        judgement: FileJudgement | NamedJudgement,
        translation: Translation,
        run: Run,
        seen: Seen,
    ) -> Iterator[FileSpan]:
        for span in judgement.spans:
            stored_text = seen.source if span.is_in_source else seen.text
            if stored_text is None:
                stored_text = _source(run) if span.is_in_source else self._stored_text(translation, run)
            marked_text = stored_text
            if isinstance(judgement, FileJudgement) and len(run) == 1:
                in_file = judgement.segment
                own_text = in_file.source if span.is_in_source else in_file.texts.get(judgement.translation)
                marked_text = own_text or stored_text
            self.cut_spans += ends_past(span, marked_text)
            yield fitted(span, marked_text, stored_text)

    def _add(
        self,
        file_set: FileJudgementSet,
        judgement: FileJudgement | NamedJudgement,
        segment: ProjectSegment,
        place: str,
        ranking: int | None = None,
    ) -> None:
        translation = self.context.translation_called(judgement.translation)
        is_compared = ranking is not None or file_set.references is not None
        run = self._judged_run(judgement, translation, segment, is_compared=is_compared)
        if run is None or (len(run) > 1 and ranking is not None):
            self.of_halves.append(place)
            return
        for part in run:
            self.context.require_text(translation, part.pk)
        last_position = run[-1].position if len(run) > 1 else None
        score = judgement.score
        if self.context.choices.lower_is_better and ranking is None and not file_set.is_penalty:
            file_set = file_set._replace(is_penalty=True)
            score = -score
        rater_id = self.raters[judgement.rater].pk if judgement.rater else None
        in_set = self.opinions[file_set]
        if in_set and (next(iter(in_set.values())).group is None) != (ranking is None):
            raise Refused(f"{file_set.name} cannot hold both scores and rankings.")
        identity: object
        if ranking is not None:
            identity = (segment.pk, ranking, rater_id)
        elif file_set.references is not None:
            # A metric has one score for a text.
            identity = (segment.pk, translation.pk, last_position)
        else:
            identity = len(in_set)
        opinion = in_set.setdefault(
            identity, Opinion(segment.pk, rater_id, {}, ranking, place=place, last_position=last_position)
        )
        # Adding zero turns the -0.0 of a negated penalty into 0.0.
        if opinion.scores.setdefault(translation.pk, score + 0.0) != score:
            raise Refused(f"{quoted(translation.name)} has another score at {opinion.place}.")
        seen, is_assumed = self._judged_text(judgement, translation, run)
        if seen != PRESENT:
            opinion.seen += ((translation.pk, seen),)
        opinion.is_wording_assumed |= is_assumed
        self.assumed_wordings += is_assumed
        opinion.spans += tuple(self._fitted_spans(judgement, translation, run, seen))

    def _add_with_text(self, file_set: FileJudgementSet, judgement: FileJudgement) -> None:
        segment = self.context.placement.segment(judgement.segment)
        self._add(file_set, judgement, segment, judgement.segment.place, judgement.ranking)

    def _numbered_segments(self, document: str | None) -> dict[int, ProjectSegment]:
        placement = self.context.placement
        if document is None:
            return placement.by_line
        if document not in self._segments:
            self._segments[document] = dict(enumerate(placement.passage(document), 1))
        return self._segments[document]

    @cached_property
    def _by_id(self) -> dict[str, list[ProjectSegment]]:
        """The segments that have kept their ids from a test set."""
        by_id = defaultdict(list)
        for segment in self.context.placement.by_line.values():
            if ID_NOTE in segment.notes:
                by_id[segment.notes[ID_NOTE]].append(segment)
        return by_id

    def _goes_by_id(self, named: NamedJudgement) -> bool:
        if not named.is_by_id or not self._by_id:
            return False
        return named.document is None or ID_NOTE in self._numbered_segments(named.document)[1].notes

    def _segment_with_id(self, named: NamedJudgement) -> ProjectSegment | None:
        segments = self._by_id.get(str(named.segment), [])
        if segments and named.document:
            document_id = self._numbered_segments(named.document)[1].document_id
            segments = [segment for segment in segments if segment.document_id == document_id]
            if not segments:
                raise Refused(
                    f"The segment with the id {named.segment} is not in {named.document}. "
                    "If the numbers count within each document, call their column “segment”."
                )
        if len(segments) > 1:
            raise Refused(f"Several segments have the id {named.segment}. Add a column “document”.")
        return next(iter(segments), None)

    def _check_texts(self, named: NamedJudgement, translation: Translation, segment: ProjectSegment) -> None:
        """A score belongs to the text that was judged."""
        run = self._run(segment, named.length)
        compared = [("source", TextKey(segment.pk), named.source, _source(run))]
        if named.text:
            key = TextKey(segment.pk, translation.pk)
            compared.append(
                (f"text of {translation.name}", key, named.text, self._stored_text(translation, run))
            )
        history = self.context.placement.history
        for what, key, in_file, stored in compared:
            if in_file and not is_same_text(in_file, stored) and not history.reading_as(key, in_file):
                raise Refused(
                    f"The {what} is {quoted(in_file)} here, but {quoted(stored)} in the project's segment "
                    f"{named.segment}. Check the segments' numbers, which count from 1. If that column is "
                    "not what was judged, give it the role “ignore”."
                )

    def _add_named(self, named: NamedJudgement) -> None:
        translation = self.context.translation_called(named.translation)
        segment = (
            self._segment_with_id(named) if self._goes_by_id(named) else self._segment_with_number(named)
        )
        if segment is None:
            self.without_segment.append(named.place)
            return
        self._check_texts(named, translation, segment)
        ranking = None if named.ranking is None else abs(named.ranking)
        self._add(named.judgement_set, named, segment, named.place, ranking)

    def _segment_with_number(self, named: NamedJudgement) -> ProjectSegment:
        segments = self._numbered_segments(named.document)
        last = next(reversed(segments), 0)
        if named.of_lines not in (None, last):
            raise Refused(
                f"{named.translation} has {named.of_lines:,} scores, and the project {last:,} segments."
            )
        if named.segment not in segments:
            raise Refused(
                f"There is no segment {named.segment}. "
                f"Those of {named.document or 'the project'} go from 1 to {last:,}."
            )
        return segments[named.segment]


def _directions(opinions: dict[FileJudgementSet, dict[object, Opinion]]) -> list[str]:
    """Names the sets only if they go different ways."""
    scored = [file_set for file_set, in_set in opinions.items() if next(iter(in_set.values())).group is None]
    penalties = listed(dict.fromkeys(quoted(file_set.name) for file_set in scored if file_set.is_penalty))
    others = listed(dict.fromkeys(quoted(file_set.name) for file_set in scored if not file_set.is_penalty))
    if penalties and others:
        return [
            f"The scores are penalties in {penalties}: lower is better.",
            f"A higher score is taken to be better in {others}.",
        ]
    if penalties:
        return ["The scores are penalties: lower is better."]
    return ["A higher score is taken to be better."] if others else []


def store_judgements(context: ImportContext) -> None:
    if not context.bundle.judgements and not context.bundle.named_judgements:
        return
    judgements = _Judgements(context)
    context.bundle.remarks += _directions(judgements.opinions)
    for file_set, in_set in judgements.opinions.items():
        store_set(context, file_set, list(in_set.values()))
    if places := judgements.without_segment:
        context.bundle.remarks.append(
            f"Left out {counted(len(places), 'score')} for ids that no segment here has: {listed(places)}."
        )
    if places := judgements.of_halves:
        context.bundle.remarks.append(
            f"Left out {counted(len(places), 'score')} for part of a joined text: {listed(places)}."
        )
    if judgements.assumed_wordings and context.choices.wording is None:
        context.bundle.remarks.append(remark_on_assumed(judgements.assumed_wordings))
    if judgements.cut_spans:
        spans_end = counted(judgements.cut_spans, "error span ends", "error spans end")
        context.bundle.remarks.append(f"{spans_end} past the text, and so will end with it.")


def store_post_edits(context: ImportContext) -> None:
    if not context.bundle.post_edits:
        return
    expertise = {edit.editor: edit.expertise for edit in context.bundle.post_edits}
    editors = context.raters([Member(name=name, expertise=expertise[name]) for name in expertise])
    stored = OutsidePostEdit.objects.filter(translation__project=context.project)
    rows = stored.values_list("translation", "segment", "editor", "text")
    known = {(translation, segment, editor): text for translation, segment, editor, text in rows}
    new = []
    for edit in context.bundle.post_edits:
        translation = context.translations[edit.translation]
        segment_id = context.placement.segment(edit.segment).pk
        key = (translation.pk, segment_id, editors[edit.editor].pseudonym)
        if key not in known:
            known[key] = edit.text
            seen = context.placement.history.seen(
                TextKey(segment_id, translation.pk),
                edit.segment.source,
                edit.segment.texts.get(edit.translation),
            )
            new.append((*key, edit.expertise, edit.text, seen.source, seen.text))
        elif known[key] != edit.text:
            raise BadInput(
                edit.segment.place,
                f"The project has another post-edit of {edit.translation} by {quoted(edit.editor)}.",
            )
    columns = ["translation_id", "segment_id", "editor", "expertise", "text", "seen_source", "seen_text"]
    context.added["post-edit"] += insert_rows(OutsidePostEdit, columns, new)
