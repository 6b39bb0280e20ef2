"""What a coordinator does to a round: open it, change its panel, show machine output."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from annotation.common.errors import Conflict, Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import SEGMENTS_BEYOND_CHANCE, is_same_translation, name_key
from annotation.consensus.actions.acting import ActionInProgress, acting
from annotation.consensus.actions.drafting import ask_for_drafts, check_enough_drafts, unseal_if_complete
from annotation.consensus.actions.panels import check_panel
from annotation.consensus.actor import Actor
from annotation.consensus.models import (
    AT_OPENING,
    Draft,
    DraftSegment,
    PanelRole,
    Round,
    RoundText,
)
from annotation.consensus.sheet_keys import desk_sheet_name, draft_sheet_name
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.models import (
    Document,
    Kind,
    Member,
    Project,
    Save,
    TranslatedSegment,
    Translation,
)
from annotation.projects.save_protocol import ACTIVE
from annotation.projects.texts.translations import add_authors, clean_translation_name

LONGEST_NAME = 150


@dataclass(frozen=True)
class RoundPlan:
    name: str
    documents: Sequence[Document]
    panel: Mapping[Member, PanelRole]
    # Existing translations to take as drafts, each with the creator who wrote it, if one did.
    drafts: Mapping[Translation, Member | None] = field(default_factory=dict)
    # The coordinator's word that translations with no known author are by different people.
    are_independent: bool = False
    shows_names: bool = False


def draft_authors(plan: RoundPlan, creators: list[Member]) -> dict[Translation, Member | None]:
    """The first condition: drafts by different people, and none by a machine."""
    writers, authors = {}, {}
    for translation, named in plan.drafts.items():
        if translation.kind != Kind.HUMAN:
            raise Refused(
                f"{translation.name} is {translation.get_kind_display().lower()}. "
                "A draft is one person's own work."
            )
        known = set(translation.authors.all())
        if named and (named not in creators or (known and named not in known)):
            raise Refused(f"{named.name} is not both a creator and an author of {translation.name}.")
        writers[translation] = known | ({named} if named else set())
        authors[translation] = named or next((each for each in creators if each in known), None)
    for one, other in combinations(writers, 2):
        if shared := writers[one] & writers[other]:
            raise Refused(
                f"{listed(shared)} wrote both {one.name} and {other.name}. "
                "Drafts must be by different people."
            )
    if (unknown := [each for each in writers if not writers[each]]) and not plan.are_independent:
        raise Refused(
            f"It is not known who wrote {listed(unknown)}. Say who, "
            "or confirm that the drafts are independent."
        )
    return authors


def take_as_drafts(
    current: ActionInProgress, texts: list[RoundText], authors: Mapping[Translation, Member | None]
) -> None:
    stored: dict[tuple[int, int], dict[int, str]] = defaultdict(dict)
    found = TranslatedSegment.objects.filter(
        translation__in=authors, segment__document__in=[each.document_id for each in texts]
    )
    for key, document, position, wording in found.values_list(
        "translation", "segment__document", "segment__position", "text"
    ):
        stored[key, document][position] = wording
    in_round = {
        translation: {
            (text.pk, position): wording
            for text in texts
            for position, wording in stored[translation.pk, text.document_id].items()
        }
        for translation in authors
    }
    # Drafts of a segment or two may well be alike, and must not be refused for that.
    long_enough = [each for each in authors if len(in_round[each]) >= SEGMENTS_BEYOND_CHANCE]
    for one, other in combinations(long_enough, 2):
        if is_same_translation(in_round[one], in_round[other]):
            raise Refused(f"{one.name} and {other.name} are the same text, so they are not two drafts.")
    for translation, author in authors.items():
        gaps = {text: text.length - len(stored[translation.pk, text.document_id]) for text in texts}
        if author is None and any(gaps.values()):
            raise Refused(
                f"{translation.name} lacks {counted(sum(gaps.values()), 'segment')}, in "
                f"{listed((text.document.name for text in texts if gaps[text]), 4)}. Import them, "
                "leave those "
                "documents out, or name the creator who wrote it, who is then asked to fill the gaps."
            )
        if author:
            add_authors(translation, [author])
        current.log(
            "draft-taken",
            translation=translation,
            subject=author,
            note="" if translation.authors.exists() else "vouched",
        )
        drafts = Draft.objects.bulk_create(
            Draft(
                text=text,
                author=author,
                origin=translation,
                handed_in_at=None if gaps[text] else timezone.now(),
            )
            for text in texts
        )
        segments = (
            DraftSegment(draft=draft, position=position, wording=wording)
            for draft in drafts
            for position, wording in stored[translation.pk, draft.text.document_id].items()
        )
        DraftSegment.objects.bulk_create(segments, 2000)


@transaction.atomic
def open_round(project: Project, plan: RoundPlan, actor: Actor) -> Round:
    lock_project(project)
    name = clean_translation_name(plan.name)
    taken = [
        *project.rounds.values_list("name", flat=True),
        *project.translations.values_list("name", flat=True),
    ]
    if len(name) > LONGEST_NAME or name_key(name) in map(name_key, taken):
        raise Refused(
            f"The result will be called {quoted(name)}. Choose a short name that no translation or round has."
        )
    if not plan.documents:
        raise Refused("Choose at least one document.")
    authors = draft_authors(plan, check_panel(plan.panel))
    round = project.rounds.create(name=name, shows_names=plan.shows_names, creators_draft=len(authors) < 2)
    for member, part in plan.panel.items():
        if part != PanelRole.NONE:
            round.seats.create(member=member, part=part)
    documents = project.documents.filter(pk__in=[each.pk for each in plan.documents]).annotate(
        length=Count("segments")
    )
    texts = RoundText.objects.bulk_create(
        RoundText(round=round, document=each, length=each.length) for each in documents.order_by("position")
    )
    with acting(round, actor) as current:
        current.log("opened")
        for seat in round.seats.all():
            current.log(f"seated-{seat.part}", subject_id=seat.member_id, note=AT_OPENING)
        take_as_drafts(current, texts, authors)
        if round.creators_draft:
            ask_for_drafts(current, texts)
        for text in texts:
            check_enough_drafts(current, text)
            unseal_if_complete(current, text)
    return round


@transaction.atomic
def delete_untouched(round: Round, actor: str = COMMAND) -> None:
    """For a round that was set up wrongly. Once the panel has worked in it, its history stays."""
    lock_project(round.project)
    list(Draft.objects.filter(text__in=round.texts.all()).select_for_update().values_list("pk"))
    if not is_untouched(round):
        raise Conflict("The panel has begun to work in this round, so it stays.")
    log_event(round.project, actor, f"Deleted the round {round.name}, in which no one had worked.")
    round.delete()


def is_untouched(round: Round) -> bool:
    sheets = [
        draft_sheet_name(key) for key in Draft.objects.filter(text__round=round).values_list("pk", flat=True)
    ]
    sheets += [
        desk_sheet_name(key) for key in round.texts.exclude(desks=None).values_list("desks", flat=True)
    ]
    saves = Save.objects.filter(sheet__in=sheets).values_list("changes", flat=True)
    has_typed = any(change.get("field") != ACTIVE for changes in saves.iterator() for change in changes)
    return not has_typed and not round.history.exclude(member=None).exclude(action="password-set").exists()
