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
    """The project's translation for each incoming name that is not new.

    Identical text decides, whatever the names. The name decides where the text does not.
    """
    by_name = {name_key(translation.name): translation for translation in known}
    namesakes = {name: by_name[name_key(name)] for name in incoming if name_key(name) in by_name}
    twins = {
        name: [translation for translation in known if is_same_translation(texts, stored[translation.pk])]
        for name, texts in incoming.items()
    }
    matched = {name: namesake for name, namesake in namesakes.items() if namesake in twins[name]}
    for name in incoming:
        if name in matched:
            continue
        namesake = namesakes.get(name)
        # A namesake that has none of these segments is being continued, not contradicted.
        if (
            namesake
            and namesake not in matched.values()
            and stored[namesake.pk].keys().isdisjoint(incoming[name])
        ):
            matched[name] = namesake
            continue
        free_twins = [twin for twin in twins[name] if twin not in matched.values()]
        if len(free_twins) > 1:
            raise Refused(
                f"{quoted(name)} has the same text as {listed(free_twins)}. "
                "Call it by the name that is meant."
            )
        if free_twins:
            matched[name] = free_twins[0]
    for name, namesake in namesakes.items():
        if name in matched:
            continue
        if namesake in matched.values():
            raise Refused(
                f"{quoted(name)} is not the project's translation of that name. Give it a new name."
            )
        matched[name] = namesake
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
    taken = set(map(name_key, project.translations.values_list("name", flat=True)))
    candidates = (f"{name[:190]} ({number})" for number in count(2))
    return next(candidate for candidate in candidates if name_key(candidate) not in taken)


def _check_changes(context: ImportContext, name: str, texts: Texts, known: Texts, changed: list[int]) -> None:
    """Refuses to change a text that is fixed, or to add one to what a round has published."""
    translation = context.translations[name]
    if translation.is_published:
        clashes = changed or [segment_id for segment_id in texts if segment_id not in known]
    else:
        fixed = _fixed_segments(translation, context.placement) if changed else set()
        clashes = [segment_id for segment_id in changed if segment_id in fixed]
    if not clashes:
        return
    clash = clashes[0]
    place = next(
        segment.place for segment in context.bundle.segments if context.placement.segment(segment).pk == clash
    )
    if translation.is_published:
        cause = f"{quoted(translation.name)} is what a round has published, and only the round can change it."
    else:
        cause = (
            f"{quoted(translation.name)} reads {quoted(texts[clash])}, but {quoted(known[clash])} "
            "has been handed out or judged and cannot change."
        )
    raise TextIsFixed(place, cause, name, _free_name(context.project, translation.name))


def _chosen_names(context: ImportContext) -> dict[str, str]:
    """What each of the file's translations is to be called."""
    renamed = {name_key(old): new for old, new in context.choices.names.items()}
    names = {
        name: clean_translation_name(renamed.get(name_key(name), name))
        for name in context.bundle.translations
    }
    if len(set(map(name_key, names.values()))) < len(names):
        raise Refused(f"Two of its translations would have the same name: {listed(names.values(), 30)}.")
    return names


def _incoming_texts(context: ImportContext, chosen_names: dict[str, str]) -> dict[str, dict[int, str]]:
    incoming: dict[str, dict[int, str]] = {name: {} for name in chosen_names.values()}
    for segment in context.bundle.segments:
        segment_id = context.placement.segment(segment).pk
        for name, text in segment.texts.items():
            incoming[chosen_names[name]][segment_id] = text
    return incoming


def _stored_texts(project: Project) -> dict[int, dict[int, str]]:
    stored: dict[int, dict[int, str]] = defaultdict(dict)
    texts = TranslatedSegment.objects.filter(translation__project=project)
    for translation_id, segment_id, text in texts.values_list("translation", "segment", "text").iterator():
        stored[translation_id][segment_id] = text
    return stored


def _create_translation(context: ImportContext, name: str, chosen_name: str) -> Translation:
    chosen_kinds = {name_key(named): kind for named, kind in context.choices.kinds.items()}
    kind = chosen_kinds.get(name_key(name)) or context.bundle.translations[name]
    context.added["translation"] += 1
    return context.project.translations.create(
        name=chosen_name, kind=kind if kind in dict(STATED_KINDS) else Kind.HUMAN
    )


def _store_translation(context: ImportContext, name: str, texts: Texts, known: Texts) -> None:
    translation = context.translations[name]
    changed = [
        segment_id
        for segment_id, text in texts.items()
        if segment_id in known and not is_same_text(text, known[segment_id])
    ]
    _check_changes(context, name, texts, known, changed)
    for start in range(0, len(changed), BATCH):
        translation.texts.filter(segment__in=changed[start : start + BATCH]).delete()
    new = [segment_id for segment_id in texts if segment_id not in known]
    rows = ((translation.pk, segment_id, texts[segment_id]) for segment_id in changed + new)
    insert_rows(TranslatedSegment, ["translation_id", "segment_id", "text"], rows)
    context.added["translated segment"] += len(new)
    context.added["replaced text"] += len(changed)


def store_texts(context: ImportContext) -> None:
    if not context.bundle.translations:
        return
    chosen_names = _chosen_names(context)
    incoming = _incoming_texts(context, chosen_names)
    stored = _stored_texts(context.project)
    matched = _match(incoming, list(context.project.translations.all()), stored)
    for name, chosen_name in chosen_names.items():
        translation = matched.get(chosen_name) or _create_translation(context, name, chosen_name)
        context.translations[name] = translation
        if name_key(translation.name) != name_key(chosen_name):
            context.bundle.remarks.append(
                f"{quoted(chosen_name)} is the project's {quoted(translation.name)}: the texts are identical."
            )
        _store_translation(context, name, incoming[chosen_name], stored[translation.pk])
