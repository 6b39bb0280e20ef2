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
    TranslatedSegment,
    Translation,
)


class _Placed(NamedTuple):
    place: str
    translation: Translation
    segment: int
    score: float
    ranking: int | None = None


def _find_named(context: ImportContext) -> Iterator[tuple[FileJudgementSet, _Placed]]:
    placement = context.placement
    documents = {
        name_key(name): dict(enumerate(placement.contents[each.pk], 1))
        for name, each in placement.documents.items()
    }
    present = set(
        TranslatedSegment.objects.filter(translation__project=context.project).values_list(
            "translation", "segment"
        )
    )
    for each in context.bundle.named_judgements:
        with at(each.place):
            translation = context.translation_called(each.translation)
            segments = placement.by_line if each.document is None else documents.get(name_key(each.document))
            if segments is None:
                raise Refused(f"The project has no document {quoted(each.document or '')}.")
            last = next(reversed(segments), 0)
            if each.of_lines not in (None, last):
                raise Refused(
                    f"{each.translation} has {each.of_lines:,} scores, and the project {last:,} segments."
                )
            if each.segment not in segments:
                raise Refused(
                    f"There is no segment {each.segment}. "
                    f"Those of {each.document or 'the project'} go from 1 to {last:,}."
                )
            if (translation.pk, segments[each.segment].pk) not in present:
                raise Refused(f"{translation.name} has no text for that segment.")
        score = -each.score if context.choices.lower_is_better and each.ranking is None else each.score
        yield (
            each.judgement_set,
            _Placed(each.place, translation, segments[each.segment].pk, score, each.ranking),
        )


def _references(context: ImportContext, names: tuple[str, ...]) -> list[Translation]:
    """Several may be joined by a plus, unless a translation has that very name."""
    known = {
        name_key(name)
        for name in (*context.translations, *context.project.translations.values_list("name", flat=True))
    }
    parts = (part for name in names for part in ([name] if name_key(name) in known else name.split("+")))
    return sorted(set(map(context.translation_called, parts)), key=lambda each: each.pk)


def _set_for(context: ImportContext, scoring: FileJudgementSet, *, is_ranking: bool) -> JudgementSet:
    sets = context.project.judgement_sets
    if scoring.references is None:
        if name_key(scoring.name) in context.project.rubric.keys:
            raise Refused(
                f"{quoted(scoring.name)} is a category of the rubric. Give the judgements another name."
            )
        return sets.get_or_create(name=scoring.name, is_metric=False, defaults={"is_ranking": is_ranking})[0]
    references = _references(context, scoring.references)
    for known in sets.filter(name=scoring.name, is_metric=True):
        if set(known.references.all()) == set(references):
            return known
    created = sets.create(name=scoring.name, is_metric=True)
    created.references.set(references)
    return created


def _store_set(context: ImportContext, scoring: FileJudgementSet, judgements: list[_Placed]) -> None:
    with at(judgements[0].place):
        judgement_set = _set_for(context, scoring, is_ranking=judgements[0].ranking is not None)
    known = {
        row[:3]: row[3]
        for row in judgement_set.judgements.values_list("translation", "segment", "group", "score")
    }
    new, repeats = [], Counter[tuple[int, int]]()
    for each in judgements:
        if judgement_set.is_ranking != (each.ranking is not None):
            raise BadInput(each.place, f"{scoring.name} cannot hold both scores and rankings.")
        cell = each.translation.pk, each.segment
        # A metric has one score for a text.
        repeats[cell] = 1 if judgement_set.is_metric else repeats[cell] + 1
        key = (*cell, repeats[cell] if each.ranking is None else abs(each.ranking))
        if key not in known:
            known[key] = each.score
            new.append((judgement_set.pk, *key, each.score))
        elif known[key] != each.score:
            raise BadInput(
                each.place,
                f"{quoted(each.translation.name)} has the score {each.score} here and {known[key]} in "
                f"{scoring.name}. "
                "To keep both, give these scores another name.",
            )
    columns = ["judgement_set_id", "translation_id", "segment_id", "group", "score"]
    context.added["metric score" if judgement_set.is_metric else "judgement"] += insert_rows(
        Judgement, columns, new
    )


def store_judgements(context: ImportContext) -> None:
    sets, sign = defaultdict(list), -1 if context.choices.lower_is_better else 1
    for scoring, judgements in context.bundle.judgements.items():
        for each in judgements:
            key = context.placement.segment(each.segment).pk
            sets[scoring].append(
                _Placed(each.segment.place, context.translations[each.translation], key, sign * each.score)
            )
    for scoring, placed in _find_named(context) if context.bundle.named_judgements else ():
        sets[scoring].append(placed)
    for scoring, members in sets.items():
        _store_set(context, scoring, members)
    if any(members[0].ranking is None for members in sets.values()):
        context.bundle.remarks.append(
            "A higher score is taken to be better."
            if sign > 0
            else "Lower is better, so the scores are negated."
        )


def store_post_edits(context: ImportContext) -> None:
    if not context.bundle.post_edits:
        return
    stored = OutsidePostEdit.objects.filter(translation__project=context.project)
    known = {row[:3]: row[3] for row in stored.values_list("translation", "segment", "editor", "text")}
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
