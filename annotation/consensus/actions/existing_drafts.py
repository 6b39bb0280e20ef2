"""Taking translations that the project already has as a new round's drafts."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import combinations

from django.utils import timezone

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from annotation.common.sameness import SEGMENTS_BEYOND_CHANCE, is_same_translation
from annotation.consensus.actions.acting import ActionInProgress
from annotation.consensus.models import Draft, DraftSegment, RoundText
from annotation.projects.models import Kind, Member, TranslatedSegment, Translation
from annotation.projects.texts.authors import add_authors, effects_of_naming

# For each translation, the creator who wrote it, if one did.
DraftAuthors = Mapping[Translation, Member | None]
# One translation's wordings, by round text and position.
Wordings = dict[RoundText, dict[int, str]]


def draft_authors(named_authors: DraftAuthors, creators: list[Member], are_independent: bool) -> DraftAuthors:
    """Checks the method's first condition: drafts by different people, and none by a machine.

    Where the coordinator has named no author, a creator whom the project knows as one is filled in.
    """
    writers = {}
    authors = {}
    for translation, named in named_authors.items():
        if translation.kind == Kind.NOT_STATED and not are_independent:
            raise Refused(
                f"No one has stated how {translation.name} was made. Confirm that the drafts are the "
                "independent work of people, or state its kind under Texts."
            )
        if translation.kind not in (Kind.HUMAN, Kind.NOT_STATED):
            raise Refused(
                f"{translation.name} is {translation.get_kind_display().lower()}. "
                "A draft is one person's own work."
            )
        known = set(translation.authors.all())
        if named and (named not in creators or (known and named not in known)):
            raise Refused(f"{named.name} is not both a creator and an author of {translation.name}.")
        writers[translation] = known | {named} if named else known
        authors[translation] = named or next((creator for creator in creators if creator in known), None)
    for first, second in combinations(writers, 2):
        if shared := writers[first] & writers[second]:
            raise Refused(
                f"{listed(shared)} wrote both {first.name} and {second.name}. "
                "Drafts must be by different people."
            )
    unknown = [translation for translation in writers if not writers[translation]]
    if unknown and not are_independent:
        raise Refused(
            f"It is not known who wrote {listed(unknown)}. Say who, "
            "or confirm that the drafts are independent."
        )
    return authors


def effects_of_drafts(authors: DraftAuthors) -> list[str]:
    """Which ratings would stop counting, since their rater is named as a draft's author."""
    return [
        effect
        for translation, author in authors.items()
        if author
        for effect in effects_of_naming(translation, [author])
    ]


def _read_wordings(
    translations: Collection[Translation], texts: list[RoundText]
) -> dict[Translation, Wordings]:
    segments = TranslatedSegment.objects.filter(
        translation__in=translations, segment__document__in=[text.document_id for text in texts]
    )
    rows = segments.values_list("translation", "segment__document", "segment__position", "text")
    stored: dict[tuple[int, int], dict[int, str]] = defaultdict(dict)
    for translation_id, document_id, position, wording in rows:
        stored[translation_id, document_id][position] = wording
    wordings = {}
    for translation in translations:
        wordings[translation] = {text: stored[translation.pk, text.document_id] for text in texts}
    return wordings


def _check_all_differ(wordings: Mapping[Translation, Wordings]) -> None:
    long_enough = {}
    for translation, by_text in wordings.items():
        segments = {
            (text.pk, position): wording
            for text, by_position in by_text.items()
            for position, wording in by_position.items()
        }
        # Drafts of a segment or two may well be alike, and must not be refused for that.
        if len(segments) >= SEGMENTS_BEYOND_CHANCE:
            long_enough[translation] = segments
    for first, second in combinations(long_enough, 2):
        if is_same_translation(long_enough[first], long_enough[second]):
            raise Refused(f"{first.name} and {second.name} are the same text, so they are not two drafts.")


def _take_as_draft(
    action: ActionInProgress, translation: Translation, author: Member | None, wordings: Wordings
) -> None:
    """A draft with gaps is not handed in, so that its author can fill them."""
    gaps = {text: text.length - len(by_position) for text, by_position in wordings.items()}
    if author is None and any(gaps.values()):
        documents = [text.document.name for text in gaps if gaps[text]]
        raise Refused(
            f"{translation.name} lacks {counted(sum(gaps.values()), 'segment')}, in {listed(documents, 4)}. "
            "Import them, leave those documents out, or name the creator who wrote it, "
            "who is then asked to fill the gaps."
        )
    if author:
        add_authors(translation, [author], action.actor.coordinator)
    note = "" if translation.authors.exists() else "vouched"
    action.log("draft-taken", translation=translation, subject=author, note=note)
    drafts = Draft.objects.bulk_create(
        Draft(
            text=text, author=author, origin=translation, handed_in_at=None if gaps[text] else timezone.now()
        )
        for text in wordings
    )
    segments = (
        DraftSegment(draft=draft, position=position, wording=wording)
        for draft in drafts
        for position, wording in wordings[draft.text].items()
    )
    DraftSegment.objects.bulk_create(segments, 2000)


def take_as_drafts(action: ActionInProgress, texts: list[RoundText], authors: DraftAuthors) -> None:
    wordings = _read_wordings(authors, texts)
    _check_all_differ(wordings)
    for translation, author in authors.items():
        _take_as_draft(action, translation, author, wordings[translation])
