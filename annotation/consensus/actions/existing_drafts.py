"""Taking translations that the project already has as a round's drafts."""

from collections.abc import Collection, Mapping
from itertools import combinations

from django.db.models import Q
from django.utils import timezone

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from annotation.common.sameness import SEGMENTS_BEYOND_CHANCE, is_same_translation
from annotation.consensus.actions.acting import ActionInProgress
from annotation.consensus.joins import JOINED_WORDING
from annotation.consensus.models import Draft, DraftSegment, Round, RoundText
from annotation.consensus.reading.first_condition import MACHINE_KINDS
from annotation.projects.models import Kind, Member, TranslatedSegment, Translation
from annotation.projects.texts.authors import add_authors, effects_of_naming

# For each translation, the creator who wrote it, if one did.
DraftAuthors = Mapping[Translation, Member | None]
# One translation's wordings, by round text and position.
WordingsByText = dict[RoundText, dict[int, str]]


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


def _read_wordings(translation: Translation, texts: Collection[RoundText]) -> WordingsByText:
    """An empty output is a gap here, since a draft has words for every segment that it does not join."""
    segments = TranslatedSegment.objects.filter(
        Q(is_joined=True, segment__position__gt=1) | ~Q(text=""),
        translation=translation,
        segment__document__in=[text.document_id for text in texts],
    )
    by_document = {text.document_id: text for text in texts}
    wordings: WordingsByText = {text: {} for text in texts}
    for document_id, position, wording in segments.values_list(
        "segment__document", "segment__position", "text"
    ):
        text = by_document[document_id]
        if position in text.positions:
            wordings[text][position] = wording
    return wordings


def _check_all_differ(wordings: Mapping[Translation, WordingsByText]) -> None:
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


def _store_wordings(drafts: list[Draft], wordings: WordingsByText) -> None:
    segments = (
        DraftSegment(draft=draft, position=position, wording=wording, is_joined=wording == JOINED_WORDING)
        for draft in drafts
        for position, wording in wordings[draft.text].items()
    )
    DraftSegment.objects.bulk_create(segments, 2000)


def copy_for(successor_id: int, text: RoundText, origin: Translation) -> Draft:
    """A new draft with what the translation has of the text, for a creator to finish and hand in."""
    wordings = _read_wordings(origin, [text])
    draft = text.drafts.create(author_id=successor_id, origin=origin, began_empty=not wordings[text])
    _store_wordings([draft], wordings)
    return draft


def _create_drafts(translation: Translation, author: Member | None, wordings: WordingsByText) -> None:
    """A draft with gaps is not handed in, so that a creator can fill them."""
    drafts = Draft.objects.bulk_create(
        Draft(
            text=text,
            author=author,
            origin=translation,
            handed_in_at=timezone.now() if len(by_position) == text.length else None,
            began_empty=not by_position,
        )
        for text, by_position in wordings.items()
    )
    _store_wordings(drafts, wordings)


def _check_has_no_gaps(translation: Translation, wordings: WordingsByText) -> None:
    gaps = {text: text.length - len(by_position) for text, by_position in wordings.items()}
    if documents := [text.document.name for text in gaps if gaps[text]]:
        raise Refused(
            f"{translation.name} lacks {counted(sum(gaps.values()), 'segment')}, in {listed(documents, 4)}. "
            "Import them, leave those documents out, or name the creator who wrote it, "
            "who is then asked to fill the gaps."
        )


def take_as_drafts(action: ActionInProgress, texts: list[RoundText], authors: DraftAuthors) -> None:
    """For the texts that a round opens with."""
    wordings = {translation: _read_wordings(translation, texts) for translation in authors}
    _check_all_differ(wordings)
    for translation, author in authors.items():
        if author:
            add_authors(translation, [author], action.actor.coordinator)
        else:
            _check_has_no_gaps(translation, wordings[translation])
        note = "" if translation.authors.exists() else "vouched"
        action.log("draft-taken", translation=translation, subject=author, note=note)
        _create_drafts(translation, author, wordings[translation])


def take_same_drafts(round: Round, texts: list[RoundText]) -> None:
    """For texts that are added later: the translations that the round began with, unless a machine's."""
    takings = round.history.filter(action="draft-taken").exclude(translation__kind__in=MACHINE_KINDS)
    authors = {
        entry.translation: entry.subject
        for entry in takings.select_related("translation", "subject")
        if entry.translation
    }
    wordings = {translation: _read_wordings(translation, texts) for translation in authors}
    _check_all_differ(wordings)
    for translation, author in authors.items():
        _create_drafts(translation, author, wordings[translation])
