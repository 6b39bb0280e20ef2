"""Matching a file's translations with the project's, and storing their texts."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from annotation.exchange.formats.bundle import Bundle, FileSegment
from annotation.exchange.importing.documents import BATCH, Placement
from annotation.projects.errors import BadInput, Refused
from annotation.projects.models import (
    Judgement,
    Kind,
    OutsidePostEdit,
    Project,
    TranslatedSegment,
    Translation,
)
from annotation.projects.text import comparable, name_key
from annotation.projects.translations import clean_translation_name
from annotation.projects.wording import listed, quoted
from annotation.rating.models import Column

# Texts by segment id.
Texts = Mapping[int, str]


def _same(one: str, other: str) -> bool:
    return one == other or comparable(one) == comparable(other)


def _is_same_translation(incoming: Texts, stored: Texts) -> bool:
    """One must hold all of the other. Agreeing on a few shared segments could be chance."""
    smaller, larger = sorted([incoming, stored], key=len)
    return bool(smaller) and all(key in larger and _same(text, larger[key]) for key, text in smaller.items())


def _match(
    incoming: Mapping[str, Texts], known: list[Translation], stored: Mapping[int, Texts]
) -> dict[str, Translation]:
    """Identical text decides, whatever the names. The name decides where the text does not."""
    namesakes = {name_key(translation.name): translation for translation in known}
    twins = {
        name: [each for each in known if _is_same_translation(texts, stored[each.pk])]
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
    fixed = set(Judgement.objects.filter(translation=translation).values_list("segment", flat=True))
    fixed.update(OutsidePostEdit.objects.filter(translation=translation).values_list("segment", flat=True))
    passages = Column.objects.filter(translation=translation).values_list(
        "assignment__document", "assignment__first_segment", "assignment__last_segment"
    )
    for document, first, last in set(passages):
        fixed.update(segment.pk for segment in placement.contents[document][first - 1 : last])
    return fixed


def store_texts(
    project: Project, bundle: Bundle, placement: Placement, added: Counter[str]
) -> dict[str, Translation]:
    """Returns the project's translation for each of the file's names."""
    incoming: dict[str, dict[int, str]] = {name: {} for name in bundle.translations}
    origins: dict[int, FileSegment] = {}
    for segment in bundle.segments:
        key = placement.segment(segment).pk
        origins[key] = segment
        for name, text in segment.texts.items():
            incoming[name][key] = text
    stored: dict[int, dict[int, str]] = defaultdict(dict)
    found = TranslatedSegment.objects.filter(translation__project=project)
    for translation_id, key, text in found.values_list("translation", "segment", "text").iterator():
        stored[translation_id][key] = text

    translations = _match(incoming, list(project.translations.all()), stored)
    for name, texts in incoming.items():
        if name not in translations:
            kind = bundle.translations[name] or Kind.HUMAN
            translations[name] = project.translations.create(name=clean_translation_name(name), kind=kind)
            added["translation"] += 1
        translation = translations[name]
        if name_key(translation.name) != name_key(name):
            bundle.remarks.append(
                f"{quoted(name)} is the project's {quoted(translation.name)}: the texts are identical."
            )
        known = stored[translation.pk]
        changed = [key for key, text in texts.items() if key in known and not _same(text, known[key])]
        fixed = _fixed_segments(translation, placement) if changed else set()
        if clash := next((key for key in changed if key in fixed), None):
            raise BadInput(
                origins[clash].place,
                f"{quoted(name)} reads {quoted(texts[clash])}, but {quoted(known[clash])} "
                "has been handed out or judged and cannot change. Add the new text under another name.",
            )
        new = [key for key in texts if key not in known]
        if translation.is_published and (new or changed):
            raise BadInput(
                origins[[*changed, *new][0]].place,
                f"{quoted(translation.name)} is what a round has published, "
                "and only the round can change it.",
            )
        TranslatedSegment.objects.bulk_create(
            [
                TranslatedSegment(translation_id=translation.pk, segment_id=key, text=texts[key])
                for key in new + changed
            ],
            BATCH,
            update_conflicts=True,
            unique_fields=["translation", "segment"],
            update_fields=["text"],
        )
        added["translated segment"] += len(new)
        added["replaced text"] += len(changed)
    return translations
