"""Storing what was judged or edited elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from annotation.exchange.formats.bundle import Bundle, NamedJudgement, at
from annotation.exchange.importing.documents import BATCH, Placement
from annotation.projects.errors import BadInput, Refused
from annotation.projects.models import Judgement, OutsidePostEdit, Project, TranslatedSegment, Translation
from annotation.projects.text import name_key
from annotation.projects.wording import listed, quoted


class _Placed(NamedTuple):
    place: str
    translation: Translation
    segment: int
    score: float
    ranking: int | None = None


def _find_named(
    project: Project, judgements: list[NamedJudgement], placement: Placement
) -> Iterator[tuple[str, _Placed]]:
    known = list(project.translations.all())
    documents = {name_key(name): placement.contents[each.pk] for name, each in placement.documents.items()}
    everything = [segment for segments in documents.values() for segment in segments]
    present = set(
        TranslatedSegment.objects.filter(translation__project=project).values_list("translation", "segment")
    )

    @cache
    def translation_called(name: str) -> Translation:
        """WMT's files are called after their systems, as in newstest2012.cs-en.onlineB."""
        found = [each for each in known if name_key(each.name) == name_key(name)] or [
            each for each in known if name_key(each.name).endswith(f".{name_key(name)}")
        ]
        if len(found) != 1:
            raise Refused(
                f"The project has no translation {quoted(name)}, only {listed(known, 20) or 'none'}. "
                "Import the texts first."
            )
        return found[0]

    for each in judgements:
        with at(each.place):
            translation = translation_called(each.translation)
            segments = everything if each.document is None else documents.get(name_key(each.document))
            if segments is None:
                raise Refused(f"The project has no document {quoted(each.document or '')}.")
            if not 1 <= each.segment <= len(segments):
                raise Refused(
                    f"There is no segment {each.segment}. "
                    f"Those of {each.document or 'the project'} go from 1 to {len(segments):,}."
                )
            if (translation.pk, segments[each.segment - 1].pk) not in present:
                raise Refused(f"{translation.name} has no text for that segment.")
        yield (
            each.name,
            _Placed(each.place, translation, segments[each.segment - 1].pk, each.score, each.ranking),
        )


def _store_set(project: Project, name: str, judgements: list[_Placed]) -> int:
    if name_key(name) in project.rubric.keys:
        raise Refused(f"{quoted(name)} is a category of the rubric. Give the judgements another name.")
    is_ranking = judgements[0].ranking is not None
    judgement_set, _ = project.judgement_sets.get_or_create(name=name, defaults={"is_ranking": is_ranking})
    known = {
        row[:3]: row[3]
        for row in judgement_set.judgements.values_list("translation", "segment", "group", "score")
    }
    new, repeats = [], Counter[tuple[int, int]]()
    for each in judgements:
        if judgement_set.is_ranking != (each.ranking is not None):
            raise BadInput(each.place, f"{name} cannot hold both scores and rankings.")
        cell = each.translation.pk, each.segment
        repeats[cell] += 1
        key = (*cell, repeats[cell] if each.ranking is None else abs(each.ranking))
        if key not in known:
            known[key] = each.score
            new.append(
                Judgement(
                    judgement_set=judgement_set,
                    translation_id=key[0],
                    segment_id=key[1],
                    group=key[2],
                    score=each.score,
                )
            )
        elif known[key] != each.score:
            raise BadInput(
                each.place,
                f"{quoted(each.translation.name)} has the score {each.score} here and {known[key]} in "
                f"{name}. "
                "To keep both, give these judgements another name.",
            )
    return len(Judgement.objects.bulk_create(new, BATCH))


def store_judgements(
    project: Project,
    bundle: Bundle,
    placement: Placement,
    translations: Mapping[str, Translation],
    added: Counter[str],
) -> None:
    sets = defaultdict(list)
    for name, judgements in bundle.judgements.items():
        for each in judgements:
            sets[name].append(
                _Placed(
                    each.segment.place,
                    translations[each.translation],
                    placement.segment(each.segment).pk,
                    each.score,
                )
            )
    for name, placed in (
        _find_named(project, bundle.named_judgements, placement) if bundle.named_judgements else ()
    ):
        sets[name].append(placed)
    for name, members in sets.items():
        added["judgement"] += _store_set(project, name, members)


def store_post_edits(
    project: Project,
    bundle: Bundle,
    placement: Placement,
    translations: Mapping[str, Translation],
    added: Counter[str],
) -> None:
    if not bundle.post_edits:
        return
    stored = OutsidePostEdit.objects.filter(translation__project=project)
    known = {row[:3]: row[3] for row in stored.values_list("translation", "segment", "editor", "text")}
    new = []
    for edit in bundle.post_edits:
        key = (translations[edit.translation].pk, placement.segment(edit.segment).pk, edit.editor)
        if key not in known:
            known[key] = edit.text
            new.append(
                OutsidePostEdit(
                    translation_id=key[0],
                    segment_id=key[1],
                    editor=edit.editor,
                    expertise=edit.expertise,
                    text=edit.text,
                )
            )
        elif known[key] != edit.text:
            raise BadInput(
                edit.segment.place,
                f"The project has another post-edit of {edit.translation} by {quoted(edit.editor)}.",
            )
    added["post-edit"] += len(OutsidePostEdit.objects.bulk_create(new, BATCH))
