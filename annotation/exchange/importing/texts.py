"""Matching a file's translations with the project's, and storing their texts."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

from annotation.common.bulk_writes import insert_rows
from annotation.common.errors import BadInput, Refused
from annotation.common.joins import JOINED
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import is_same_text, is_same_translation, name_key
from annotation.consensus.actions.corrected_texts import keep_output_as_seen
from annotation.exchange.formats.bundle import FileSegment
from annotation.exchange.importing.context import ImportContext
from annotation.exchange.importing.corrections import Difference, corrections_among
from annotation.projects.models import STATED_KINDS, Blank, Kind, Project, TranslatedSegment, Translation
from annotation.projects.texts.blanks import set_kind
from annotation.projects.texts.stored_joins import TEXT_OR_JOINED
from annotation.projects.texts.translations import clean_translation_name
from annotation.projects.texts.wordings import TextKey, WordingHistory

# Texts by segment id.
Texts = Mapping[int, str]


class TextIsFixed(BadInput):
    """Comes with what is needed to offer the text as a new translation."""

    KEY = "fixed_translation"

    def __init__(self, place: str, cause: str, name: str, free_name: str, *, may_correct: bool) -> None:
        advice = "Add the new text under another name."
        if may_correct:
            advice = "Say that the file corrects it (--correct), or add the new text under another name."
        super().__init__(place, f"{cause} {advice}")
        self.particulars = {self.KEY: name, "free_name": free_name, "may_correct": may_correct}


def _is_twin(texts: Texts, translation: Translation, stored: Texts, history: WordingHistory) -> bool:
    """A few wordings from before a correction do not make it another translation."""
    earlier = {
        key.segment_id: stored[key.segment_id]
        for key in history.corrections
        if key.translation_id == translation.pk
        and key.segment_id in texts
        and key.segment_id in stored
        and history.reading_as(key, texts[key.segment_id])
    }
    if earlier and 2 * len(earlier) < len(texts):
        texts = {**texts, **earlier}
    return is_same_translation(texts, stored)


def _match(
    incoming: Mapping[str, Texts],
    known: list[Translation],
    stored: Mapping[int, Texts],
    history: WordingHistory,
) -> dict[str, Translation]:
    """The project's translation for each incoming name that is not new.

    Identical text decides, whatever the names. The name decides where the text does not.
    """
    by_name = {name_key(translation.name): translation for translation in known}
    namesakes = {name: by_name[name_key(name)] for name in incoming if name_key(name) in by_name}
    twins = {
        name: [
            translation
            for translation in known
            if _is_twin(texts, translation, stored[translation.pk], history)
        ]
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


def _free_name(project: Project, name: str) -> str:
    taken = set(map(name_key, project.translations.values_list("name", flat=True)))
    candidates = (f"{name[:190]} ({number})" for number in count(2))
    return next(candidate for candidate in candidates if name_key(candidate) not in taken)


def _check_changes(
    context: ImportContext, name: str, known: Texts, changed: list[Difference], added_at: list[str]
) -> None:
    """Refuses to change a text that no one has said to correct, and to change or add to an edition."""
    translation = context.translations[name]
    if translation.is_published and (changed or added_at):
        place = changed[0].place if changed else added_at[0]
        cause = f"{quoted(translation.name)} is what a round has published, and only the round can change it."
    elif changed and not context.choices.correct:
        place, key, wording = changed[0]
        differ = counted(len(changed), "text differs", "texts differ")
        cause = (
            f"{quoted(translation.name)} reads {quoted(wording)} here, and {quoted(known[key.segment_id])} "
            f"in the project. In all, {differ}."
        )
    else:
        return
    free_name = _free_name(context.project, translation.name)
    raise TextIsFixed(place, cause, name, free_name, may_correct=not translation.is_published)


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


class _IncomingTexts(NamedTuple):
    """One translation, as the file has it."""

    # By segment id.
    filled: dict[int, str]
    blank_segments: list[int]


def _incoming_texts(context: ImportContext) -> dict[str, _IncomingTexts]:
    incoming = {name: _IncomingTexts({}, []) for name in context.bundle.translations}
    for segment in context.bundle.segments:
        segment_id = context.placement.segment(segment).pk
        for name, text in segment.texts.items():
            if text:
                incoming[name].filled[segment_id] = text
            else:
                incoming[name].blank_segments.append(segment_id)
    return incoming


def _stored_texts(project: Project) -> dict[int, dict[int, str]]:
    stored: dict[int, dict[int, str]] = defaultdict(dict)
    texts = TranslatedSegment.objects.filter(translation__project=project)
    for translation_id, segment_id, text in texts.values_list(
        "translation", "segment", TEXT_OR_JOINED
    ).iterator():
        stored[translation_id][segment_id] = text
    return stored


def _stated_kind(context: ImportContext, name: str) -> Kind:
    chosen_kinds = {name_key(named): kind for named, kind in context.choices.kinds.items()}
    kind = chosen_kinds.get(name_key(name)) or context.bundle.translations[name] or ""
    return Kind(kind) if kind in dict(STATED_KINDS) else Kind.NOT_STATED


def _state_kind(context: ImportContext, translation: Translation, kind: Kind) -> None:
    """A later file may state a kind, but does not change one."""
    if kind in (Kind.NOT_STATED, translation.kind):
        return
    if translation.kind == Kind.NOT_STATED:
        context.added["empty output"] += set_kind(translation, kind)
        context.added["stated kind"] += 1
    else:
        context.bundle.remarks.append(
            f"{quoted(translation.name)} is “{kind.label}” here, and stays "
            f"“{translation.get_kind_display()}”. Change that under Texts."
        )


def _store_blanks(context: ImportContext, translation: Translation, segment_ids: list[int]) -> None:
    if translation.kind == Kind.MACHINE or context.bundle.are_blanks_empty_outputs:
        texts = ((translation.pk, segment_id, "") for segment_id in segment_ids)
        columns = ["translation_id", "segment_id", "text"]
        context.added["empty output"] += insert_rows(TranslatedSegment, columns, texts)
    elif segment_ids and not translation.is_published:
        new = set(segment_ids).difference(translation.blanks.values_list("segment", flat=True))
        rows = ((translation.pk, segment_id) for segment_id in sorted(new))
        insert_rows(Blank, ["translation_id", "segment_id"], rows)


def _check_joins(context: ImportContext, name: str, new: list[FileSegment]) -> None:
    """A run comes whole. A text that the project has already may have been rated or scored by itself."""
    placed = context.placement.segment
    places = {(segment.document_id, segment.position) for segment in map(placed, new)}
    for in_file in new:
        segment = placed(in_file)
        if in_file.texts[name] == JOINED and (segment.document_id, segment.position - 1) not in places:
            raise BadInput(
                in_file.place,
                f"{quoted(name)} is joined to the segment before, "
                "but the file brings no new text for that in the same document.",
            )


def _store_translation(
    context: ImportContext, name: str, texts: Texts, known: Texts, in_file: Mapping[int, FileSegment]
) -> list[Difference]:
    """Adds the texts that are new, and returns those that are to be corrected."""
    translation = context.translations[name]
    differences = [
        Difference(in_file[segment_id].place, TextKey(segment_id, translation.pk), text)
        for segment_id, text in texts.items()
        if segment_id in known and not is_same_text(text, known[segment_id])
    ]
    changed = corrections_among(context, differences)
    new = [segment_id for segment_id in texts if segment_id not in known]
    _check_changes(context, name, known, changed, [in_file[segment_id].place for segment_id in new[:1]])
    if new:
        document_ids = {context.placement.segment(in_file[segment_id]).document_id for segment_id in new}
        keep_output_as_seen(translation, document_ids)
    joined = [segment_id for segment_id in new if texts[segment_id] == JOINED]
    if joined:
        _check_joins(context, name, [in_file[segment_id] for segment_id in new])
    rows = (
        (translation.pk, segment_id, texts[segment_id]) for segment_id in new if texts[segment_id] != JOINED
    )
    insert_rows(TranslatedSegment, ["translation_id", "segment_id", "text"], rows)
    TranslatedSegment.objects.bulk_create(
        TranslatedSegment(translation=translation, segment_id=segment_id, is_joined=True)
        for segment_id in joined
    )
    context.added["translated segment"] += len(new)
    return changed


def store_texts(context: ImportContext) -> list[Difference]:
    """Returns the texts that are to be corrected."""
    if not context.bundle.translations:
        return []
    in_file = {context.placement.segment(segment).pk: segment for segment in context.bundle.segments}
    changed = []
    chosen_names = _chosen_names(context)
    incoming = _incoming_texts(context)
    stored = _stored_texts(context.project)
    filled = {chosen_name: incoming[name].filled for name, chosen_name in chosen_names.items()}
    matched = _match(filled, list(context.project.translations.all()), stored, context.placement.history)
    for name, chosen_name in chosen_names.items():
        kind = _stated_kind(context, name)
        translation = matched.get(chosen_name)
        if translation is None:
            translation = context.project.translations.create(name=chosen_name, kind=kind)
            context.added["translation"] += 1
        context.translations[name] = translation
        if name_key(translation.name) != name_key(chosen_name):
            context.bundle.remarks.append(
                f"{quoted(chosen_name)} is the project's {quoted(translation.name)}: the texts are identical."
            )
        texts, blank_segments = incoming[name]
        known = stored[translation.pk]
        changed += _store_translation(context, name, texts, known, in_file)
        # A table of the project's own has blank cells for a system's gaps too, and says nothing new.
        is_news = kind == Kind.MACHINE or translation.kind != Kind.MACHINE or texts.keys() - known.keys()
        if is_news:
            _store_blanks(context, translation, [pk for pk in blank_segments if pk not in known])
        _state_kind(context, translation, kind)
    return changed
