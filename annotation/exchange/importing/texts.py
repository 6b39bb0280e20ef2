"""Matching a file's translations with the project's, and storing their texts."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import count

from django.db.models import Q

from annotation.common.bulk_writes import insert_rows
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import is_same_text, is_same_translation, name_key
from annotation.exchange.importing.context import ImportContext
from annotation.exchange.importing.placement import BATCH, Placement
from annotation.projects.models import (
    STATED_KINDS,
    Judgement,
    Kind,
    OutsidePostEdit,
    Project,
    TranslatedSegment,
    Translation,
)
from annotation.projects.texts.translations import clean_translation_name
from annotation.rating.models import Column

# Texts by segment id.
Texts = Mapping[int, str]


class TextIsFixed(BadInput):
    """Comes with what is needed to offer the text as a new translation."""

    KEY = "fixed_translation"

    def __init__(self, place: str, cause: str, name: str, free_name: str) -> None:
        super().__init__(place, f"{cause} Add the new text under another name.")
        self.particulars = {self.KEY: name, "free_name": free_name}


def _match(
    incoming: Mapping[str, Texts], known: list[Translation], stored: Mapping[int, Texts]
) -> dict[str, Translation]:
    """Identical text decides, whatever the names. The name decides where the text does not."""
    namesakes = {name_key(translation.name): translation for translation in known}
    twins = {
        name: [each for each in known if is_same_translation(texts, stored[each.pk])]
        for name, texts in incoming.items()
    }
    matched = {
        name: namesakes[name_key(name)] for name in incoming if namesakes.get(name_key(name)) in twins[name]
    }
    for name in (name for name in incoming if name not in matched):
        namesake = namesakes.get(name_key(name))
        # A namesake that has none of these segments is being continued, not contradicted.
        if (
            namesake
            and namesake not in matched.values()
            and stored[namesake.pk].keys().isdisjoint(incoming[name])
        ):
            matched[name] = namesake
            continue
        free = [twin for twin in twins[name] if twin not in matched.values()]
        if len(free) > 1:
            raise Refused(
                f"{quoted(name)} has the same text as {listed(free)}. Call it by the name that is meant."
            )
        if free:
            matched[name] = free[0]
    for name in (name for name in incoming if name not in matched and name_key(name) in namesakes):
        if namesakes[name_key(name)] in matched.values():
            raise Refused(
                f"{quoted(name)} is not the project's translation of that name. Give it a new name."
            )
        matched[name] = namesakes[name_key(name)]
    return matched


def _fixed_segments(translation: Translation, placement: Placement) -> set[int]:
    """Segments whose text raters have been given, or that was judged or edited elsewhere."""
    scored = Judgement.objects.filter(Q(translation=translation) | Q(judgement_set__references=translation))
    fixed = set(scored.values_list("segment", flat=True))
    fixed.update(OutsidePostEdit.objects.filter(translation=translation).values_list("segment", flat=True))
    passages = Column.objects.filter(translation=translation).values_list(
        "assignment__document", "assignment__first_segment", "assignment__last_segment"
    )
    for document, first, last in set(passages):
        fixed.update(segment.pk for segment in placement.contents[document][first - 1 : last])
    return fixed


def _free_name(project: Project, name: str) -> str:
    taken = {name_key(each) for each in project.translations.values_list("name", flat=True)}
    return next(each for number in count(2) if name_key(each := f"{name[:190]} ({number})") not in taken)


def _check_changes(
    context: ImportContext, name: str, translation: Translation, texts: Texts, known: Texts
) -> list[int]:
    """Returns the segments whose text the file changes."""
    changed = [key for key, text in texts.items() if key in known and not is_same_text(text, known[key])]
    fixed = _fixed_segments(translation, context.placement) if changed else set()
    new = [key for key in texts if key not in known] if translation.is_published else []
    if clash := next((key for key in (*changed, *new) if key in fixed or translation.is_published), None):
        place = next(
            each.place for each in context.bundle.segments if context.placement.segment(each).pk == clash
        )
        cause = (
            f"{quoted(translation.name)} is what a round has published, and only the round can change it."
            if translation.is_published
            else f"{quoted(translation.name)} reads {quoted(texts[clash])}, but {quoted(known[clash])} "
            "has been handed out or judged and cannot change."
        )
        raise TextIsFixed(place, cause, name, _free_name(context.project, translation.name))
    return changed


def store_texts(context: ImportContext) -> None:
    project, bundle = context.project, context.bundle
    if not bundle.translations:
        return
    renamed, kinds = (
        {name_key(name): value for name, value in each.items()}
        for each in (context.choices.names, context.choices.kinds)
    )
    called = {name: clean_translation_name(renamed.get(name_key(name), name)) for name in bundle.translations}
    if len(set(map(name_key, called.values()))) < len(called):
        raise Refused(f"Two of its translations would have the same name: {listed(called.values(), 30)}.")
    incoming: dict[str, dict[int, str]] = {name: {} for name in called.values()}
    for segment in bundle.segments:
        key = context.placement.segment(segment).pk
        for name, text in segment.texts.items():
            incoming[called[name]][key] = text
    stored: dict[int, dict[int, str]] = defaultdict(dict)
    found = TranslatedSegment.objects.filter(translation__project=project)
    for translation_id, key, text in found.values_list("translation", "segment", "text").iterator():
        stored[translation_id][key] = text

    matched = _match(incoming, list(project.translations.all()), stored)
    for name, own in called.items():
        if own not in matched:
            kind = kinds.get(name_key(name)) or bundle.translations[name]
            matched[own] = project.translations.create(
                name=own, kind=kind if kind in dict(STATED_KINDS) else Kind.HUMAN
            )
            context.added["translation"] += 1
        translation = context.translations[name] = matched[own]
        if name_key(translation.name) != name_key(own):
            bundle.remarks.append(
                f"{quoted(own)} is the project's {quoted(translation.name)}: the texts are identical."
            )
        texts, known = incoming[own], stored[translation.pk]
        changed = _check_changes(context, name, translation, texts, known)
        for start in range(0, len(changed), BATCH):
            translation.texts.filter(segment__in=changed[start : start + BATCH]).delete()
        rows = (
            (translation.pk, key, texts[key])
            for key in (*changed, *(key for key in texts if key not in known))
        )
        stored_count = insert_rows(TranslatedSegment, ["translation_id", "segment_id", "text"], rows)
        context.added["translated segment"] += stored_count - len(changed)
        context.added["replaced text"] += len(changed)
