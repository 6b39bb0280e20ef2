"""Storing what was judged, scored or edited elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from annotation.common.bulk_writes import insert_rows
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats.bundle import FileJudgementSet, at
from annotation.exchange.importing.context import ImportContext
from annotation.projects.members.anonymising import known_as
from annotation.projects.models import (
    Judgement,
    JudgementSet,
    OutsidePostEdit,
    Translation,
)


class _PlacedJudgement(NamedTuple):
    place: str
    translation: Translation
    segment: int
    score: float
    ranking: int | None = None


def _place_named(context: ImportContext) -> Iterator[tuple[FileJudgementSet, _PlacedJudgement]]:
    placement = context.placement
    documents = {
        name_key(name): dict(enumerate(placement.contents[document.pk], 1))
        for name, document in placement.documents.items()
    }
    existing_texts = context.existing_texts()
    for named in context.bundle.named_judgements:
        with at(named.place):
            translation = context.translation_called(named.translation)
            segments = (
                placement.by_line if named.document is None else documents.get(name_key(named.document))
            )
            if segments is None:
                raise Refused(f"The project has no document {quoted(named.document or '')}.")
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
            if (translation.pk, segments[named.segment].pk) not in existing_texts:
                raise Refused(f"{translation.name} has no text for that segment.")
        score = -named.score if context.choices.lower_is_better and named.ranking is None else named.score
        yield (
            named.judgement_set,
            _PlacedJudgement(named.place, translation, segments[named.segment].pk, score, named.ranking),
        )


def _references(context: ImportContext, names: tuple[str, ...]) -> list[Translation]:
    """Several may be joined by a plus, unless a translation has that very name."""
    known = {
        name_key(name)
        for name in (*context.translations, *context.project.translations.values_list("name", flat=True))
    }
    parts = (part for name in names for part in ([name] if name_key(name) in known else name.split("+")))
    return sorted(set(map(context.translation_called, parts)), key=lambda translation: translation.pk)


def _set_for(context: ImportContext, file_set: FileJudgementSet, *, is_ranking: bool) -> JudgementSet:
    sets = context.project.judgement_sets
    if file_set.references is None:
        if name_key(file_set.name) in context.project.rubric.keys:
            raise Refused(
                f"{quoted(file_set.name)} is a category of the rubric. Give the judgements another name."
            )
        return sets.get_or_create(name=file_set.name, is_metric=False, defaults={"is_ranking": is_ranking})[0]
    references = _references(context, file_set.references)
    for known in sets.filter(name=file_set.name, is_metric=True):
        if set(known.references.all()) == set(references):
            return known
    created = sets.create(name=file_set.name, is_metric=True)
    created.references.set(references)
    return created


def _store_set(
    context: ImportContext, file_set: FileJudgementSet, judgements: list[_PlacedJudgement]
) -> None:
    with at(judgements[0].place):
        judgement_set = _set_for(context, file_set, is_ranking=judgements[0].ranking is not None)
    known = {
        (translation, segment, group): score
        for translation, segment, group, score in judgement_set.judgements.values_list(
            "translation", "segment", "group", "score"
        )
    }
    new = []
    repeats = Counter[tuple[int, int]]()
    for judgement in judgements:
        if judgement_set.is_ranking != (judgement.ranking is not None):
            raise BadInput(judgement.place, f"{file_set.name} cannot hold both scores and rankings.")
        text = judgement.translation.pk, judgement.segment
        # A metric has one score for a text.
        repeats[text] = 1 if judgement_set.is_metric else repeats[text] + 1
        group = repeats[text] if judgement.ranking is None else abs(judgement.ranking)
        key = (*text, group)
        if key not in known:
            known[key] = judgement.score
            new.append((judgement_set.pk, *key, judgement.score))
        elif known[key] != judgement.score:
            raise BadInput(
                judgement.place,
                f"{quoted(judgement.translation.name)} has the score {judgement.score} here "
                f"and {known[key]} in {file_set.name}. To keep both, give these scores another name.",
            )
    columns = ["judgement_set_id", "translation_id", "segment_id", "group", "score"]
    noun = "metric score" if judgement_set.is_metric else "judgement"
    context.added[noun] += insert_rows(Judgement, columns, new)


def store_judgements(context: ImportContext) -> None:
    lower_is_better = context.choices.lower_is_better
    sets: dict[FileJudgementSet, list[_PlacedJudgement]] = defaultdict(list)
    for file_set, judgements in context.bundle.judgements.items():
        for judgement in judgements:
            segment_id = context.placement.segment(judgement.segment).pk
            translation = context.translations[judgement.translation]
            score = -judgement.score if lower_is_better else judgement.score
            sets[file_set].append(_PlacedJudgement(judgement.segment.place, translation, segment_id, score))
    if context.bundle.named_judgements:
        for file_set, placed in _place_named(context):
            sets[file_set].append(placed)
    for file_set, in_set in sets.items():
        _store_set(context, file_set, in_set)
    has_scores = any(in_set[0].ranking is None for in_set in sets.values())
    if has_scores and lower_is_better:
        context.bundle.remarks.append("Lower is better, so the scores are negated.")
    elif has_scores:
        context.bundle.remarks.append("A higher score is taken to be better.")


def store_post_edits(context: ImportContext) -> None:
    if not context.bundle.post_edits:
        return
    stored = OutsidePostEdit.objects.filter(translation__project=context.project)
    rows = stored.values_list("translation", "segment", "editor", "text")
    known = {(translation, segment, editor): text for translation, segment, editor, text in rows}
    new = []
    erased = known_as(context.project, {edit.editor for edit in context.bundle.post_edits})
    for edit in context.bundle.post_edits:
        editor = erased[edit.editor].pseudonym if edit.editor in erased else edit.editor
        key = (context.translations[edit.translation].pk, context.placement.segment(edit.segment).pk, editor)
        if key not in known:
            known[key] = edit.text
            new.append((*key, edit.expertise, edit.text))
        elif known[key] != edit.text:
            raise BadInput(
                edit.segment.place,
                f"The project has another post-edit of {edit.translation} by {quoted(edit.editor)}.",
            )
    columns = ["translation_id", "segment_id", "editor", "expertise", "text"]
    context.added["post-edit"] += insert_rows(OutsidePostEdit, columns, new)
