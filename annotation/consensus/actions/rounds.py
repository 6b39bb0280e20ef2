"""Opening a round, and deleting one in which no one has worked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count

from django.db import transaction

from annotation.common.errors import Conflict, Refused
from annotation.common.phrasing import quoted
from annotation.common.sameness import name_key
from annotation.consensus.actions.acting import acting
from annotation.consensus.actions.documents import create_texts
from annotation.consensus.actions.existing_drafts import DraftAuthors, draft_authors, take_as_drafts
from annotation.consensus.actions.owed_drafts import settle_drafts
from annotation.consensus.actions.panels import check_panel
from annotation.consensus.actor import Actor
from annotation.consensus.models import (
    AT_OPENING,
    Draft,
    PanelRole,
    Round,
)
from annotation.consensus.reading.summary import RoundSummary, summary_of
from annotation.consensus.sheet_keys import desk_sheet_name, draft_sheet_name
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_unless_closed
from annotation.projects.models import (
    Document,
    Kind,
    Member,
    Project,
    Save,
)
from annotation.projects.save_protocol import ACTIVE
from annotation.projects.texts.translations import clean_translation_name, state_kind

LONGEST_NAME = 150


@dataclass(frozen=True)
class RoundPlan:
    name: str
    documents: Sequence[Document]
    panel: Mapping[Member, PanelRole]
    # Existing translations to take as drafts, each with the creator who wrote it, if one did.
    drafts: DraftAuthors = field(default_factory=dict)
    # The coordinator's word that translations with no known author are by different people.
    are_independent: bool = False
    shows_names: bool = False


def _taken_names(project: Project) -> set[str]:
    names = (
        project.rounds.order_by()
        .values_list("name")
        .union(project.translations.order_by().values_list("name"))
    )
    return {name_key(name) for (name,) in names}


def free_round_name(project: Project) -> str:
    taken = _taken_names(project)
    names = chain(["ORT"], (f"ORT {number}" for number in count(2)))
    return next(name for name in names if name_key(name) not in taken)


def _clean_round_name(project: Project, name: str) -> str:
    name = clean_translation_name(name)
    if len(name) > LONGEST_NAME or name_key(name) in _taken_names(project):
        raise Refused(
            f"The result will be called {quoted(name)}. Choose a short name that no translation or round has."
        )
    return name


@transaction.atomic
def open_round(project: Project, plan: RoundPlan, actor: Actor) -> Round:
    lock_unless_closed(project)
    name = _clean_round_name(project, plan.name)
    if not plan.documents:
        raise Refused("Choose at least one document.")
    creators = check_panel(plan.panel)
    authors = draft_authors(plan.drafts, creators, plan.are_independent)
    if vouched_for := [translation for translation in authors if translation.kind == Kind.NOT_STATED]:
        state_kind(project, vouched_for, Kind.HUMAN, actor.coordinator or COMMAND)
    round = project.rounds.create(name=name, shows_names=plan.shows_names, creators_draft=len(authors) < 2)
    for member, part in plan.panel.items():
        if part != PanelRole.NONE:
            round.seats.create(member=member, part=part)
    texts = create_texts(round, plan.documents)
    with acting(round, actor) as action:
        action.log("opened")
        for seat in round.seats.all():
            action.log(f"seated-{seat.part}", subject_id=seat.member_id, note=AT_OPENING)
        take_as_drafts(action, texts, authors)
        settle_drafts(action, texts)
    return round


@transaction.atomic
def preview_round(project: Project, plan: RoundPlan, actor: Actor) -> RoundSummary:
    """Opens the round and rolls that back, so that the summary and its refusals are the real ones."""
    summary = summary_of(open_round(project, plan, actor))
    transaction.set_rollback(True)
    return summary


@transaction.atomic
def delete_untouched(round: Round, actor: str = COMMAND) -> None:
    """For a round that was set up wrongly. Once the panel has worked in it, its history stays."""
    lock_unless_closed(round.project)
    # Locking the drafts waits for any save that is under way.
    list(Draft.objects.filter(text__in=round.texts.all()).select_for_update().values_list("pk"))
    if not is_untouched(round):
        raise Conflict("The panel has begun to work in this round, so it stays.")
    log_event(round.project, actor, f"Deleted the round {round.name}, in which no one had worked.")
    round.delete()


def is_untouched(round: Round) -> bool:
    """Whether no one on the panel has typed or done anything. Time spent looking does not count."""
    draft_ids = Draft.objects.filter(text__round=round).values_list("pk", flat=True)
    desk_ids = round.texts.exclude(desks=None).values_list("desks", flat=True)
    sheets = [*map(draft_sheet_name, draft_ids), *map(desk_sheet_name, desk_ids)]
    saves = Save.objects.filter(sheet__in=sheets).values_list("changes", flat=True)
    has_typed = any(change.get("field") != ACTIVE for changes in saves.iterator() for change in changes)
    return not has_typed and not round.history.exclude(member=None).exclude(action="password-set").exists()
