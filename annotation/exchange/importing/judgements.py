"""Storing judgements and post-edits that were made elsewhere."""

from collections import Counter
from collections.abc import Mapping

from annotation.exchange.formats.bundle import Bundle
from annotation.exchange.importing.documents import BATCH, Placement
from annotation.projects.errors import BadInput
from annotation.projects.models import Judgement, OutsidePostEdit, Project, Translation
from annotation.projects.wording import quoted


def store_judgements(
    project: Project,
    bundle: Bundle,
    placement: Placement,
    translations: Mapping[str, Translation],
    added: Counter[str],
) -> None:
    for name, judgements in bundle.judgements.items():
        if not judgements:
            continue
        judgement_set, _ = project.judgement_sets.get_or_create(name=name)
        known = {
            (each.translation_id, each.segment_id): each.score for each in judgement_set.judgements.all()
        }
        new = []
        for each in judgements:
            key = (translations[each.translation].pk, placement.segment(each.segment).pk)
            if key not in known:
                known[key] = each.score
                new.append(
                    Judgement(
                        judgement_set=judgement_set,
                        translation_id=key[0],
                        segment_id=key[1],
                        score=each.score,
                    )
                )
            elif known[key] != each.score:
                raise BadInput(
                    each.segment.place,
                    f"{quoted(each.translation)} has the score {each.score} here and {known[key]} in {name}.",
                )
        added["judgement"] += len(Judgement.objects.bulk_create(new, BATCH))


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
