"""Creating, changing, finishing and deleting campaigns."""

from dataclasses import replace
from itertools import count, pairwise

from django.db import transaction

from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_unless_closed
from annotation.projects.members.finding import translators
from annotation.projects.models import Project
from annotation.projects.signals import Data, data_changed
from annotation.rating.campaigns.design import (
    FEWEST_PASSAGE_WORDS,
    LARGEST_BUDGET,
    MOST_COLUMNS,
    MOST_HOURS_TO_HOLD,
    Budget,
    Design,
    PoolTerms,
    design_of,
    store_design,
)
from annotation.rating.campaigns.passages import Documents, covers, passages_of
from annotation.rating.campaigns.pay import CENT
from annotation.rating.campaigns.task_checks import check_task
from annotation.rating.models import BudgetUnit, Campaign, ProtocolName

MOST_RATERS_IN_A_POOL = 1000


def find_campaign(project: Project, name: str) -> Campaign | None:
    key = name_key(clean_name(name))
    return next((campaign for campaign in project.campaigns.all() if name_key(campaign.name) == key), None)


def free_name(project: Project) -> str:
    taken = {name_key(name) for name in project.campaigns.values_list("name", flat=True)}
    names = (f"Campaign {number}" for number in count(1))
    return next(name for name in names if name_key(name) not in taken)


def _check_raters(project: Project, design: Design) -> None:
    count = len(translators(project))
    if not count or design.raters == frozenset():
        raise Refused("There is no translator to give the work to. Invite one first.")
    if design.raters_per_passage is not None and not 1 <= design.raters_per_passage <= count:
        raise Refused(f"Raters per passage must be between 1 and {count}, the number of translators.")


def _check_budget(budget: Budget) -> None:
    if not budget.amount.is_finite() or not 0 < budget.amount <= LARGEST_BUDGET:
        raise Refused(f"A budget must be more than 0, and at most {LARGEST_BUDGET:,}.")
    if budget.unit == BudgetUnit.JUDGEMENTS and budget.amount % 1:
        raise Refused("A budget of judgements is a whole number.")
    if budget.amount % CENT:
        raise Refused("A budget has at most two decimals.")


def _check_pool(terms: PoolTerms, raters_per_passage: int | None) -> None:
    if not 0 < terms.hours_to_hold <= MOST_HOURS_TO_HOLD:
        raise Refused("A passage must be held for more than 0 hours, and for at most a year.")
    if raters_per_passage is not None and not 1 <= raters_per_passage <= MOST_RATERS_IN_A_POOL:
        raise Refused(f"In a pool, raters per passage must be between 1 and {MOST_RATERS_IN_A_POOL}.")


def _check_passages(design: Design, documents: Documents) -> None:
    if design.passage_words is not None and design.passage_words < FEWEST_PASSAGE_WORDS:
        raise Refused(f"Passages of fewer than {FEWEST_PASSAGE_WORDS} words are too short to be judged.")
    for document, passages in design.own_passages.items():
        if document not in documents.names:
            continue
        name = documents.names[document]
        length = documents.lengths[document]
        if not all(passage and passage.start >= 1 and passage[-1] <= length for passage in passages):
            raise Refused(f"A passage of {name} must lie within its segments 1 to {length}.")
        if any(first.stop > second.start for first, second in pairwise(passages)):
            raise Refused(f"Two passages of {name} overlap.")
    passages_by_document = passages_of(design, documents)
    if not passages_by_document:
        raise Refused("Choose at least one document.")
    if not any(passages_by_document.values()):
        raise Refused(f"None of these documents has a segment {design.start:,}.")


def check_design(campaign: Campaign, design: Design, documents: Documents) -> None:
    if not design.translations:
        raise Refused("Choose at least one translation.")
    if design.per_screen is not None and not 1 <= design.per_screen <= MOST_COLUMNS:
        raise Refused(f"A screen has room for 1 to {MOST_COLUMNS} translations.")
    if design.budget:
        _check_budget(design.budget)
    if design.pool:
        _check_pool(design.pool, design.raters_per_passage)
    # Those who have left since may have done their part, so a number that was sound stays so.
    is_sound = campaign.pk is not None and campaign.raters_per_passage == design.raters_per_passage
    # A pool may wait for its raters.
    if design.raters == frozenset() or not (is_sound or design.pool):
        _check_raters(campaign.project, design)
    _check_passages(design, documents)
    check_task(campaign, design)


def _extends(design: Design, earlier: Design, documents: Documents) -> bool:
    """Whether a design wants all that an earlier one did."""
    has_its_raters = design.raters is None or (earlier.raters is not None and earlier.raters <= design.raters)
    wanted = design.raters_per_passage
    wants_as_many = wanted is None or (earlier.raters_per_passage or wanted + 1) <= wanted
    return (
        earlier.task == design.task
        and (earlier.pool is None) == (design.pool is None)
        # A script that gives no budget must not lift one.
        and (earlier.budget is None or design.budget is not None)
        and earlier.translations <= design.translations
        and has_its_raters
        and wants_as_many
        and covers(passages_of(design, documents), passages_of(earlier, documents))
    )


def campaign_for(project: Project, design: Design) -> Campaign:
    """For a script that names none: the campaign that the design carries on, or else a new, unsaved one."""
    documents = Documents(project)
    for campaign in project.campaigns.filter(is_imported=False).reverse():
        if _extends(design, design_of(campaign), documents):
            return campaign
    return Campaign(project=project, name=free_name(project))


def _parts(design: Design) -> dict[str, object]:
    inner = vars(design.task) | vars(design.pool or PoolTerms())
    return vars(design) | inner | {"task": None, "pool": design.pool is not None}


def _changes(before: Design, after: Design) -> list[str]:
    old = _parts(before)
    changed = [name for name, value in _parts(after).items() if value != old[name]]
    return [name.removesuffix("_id").replace("_", " ") for name in changed]


@transaction.atomic
def save_campaign(campaign: Campaign, design: Design, actor: str = COMMAND) -> Campaign:
    """Stores a new campaign or a changed one. Work that is out stays as it is."""
    project = campaign.project
    lock_unless_closed(project)
    if design.documents is not None:
        own = {
            document: passages
            for document, passages in design.own_passages.items()
            if document in design.documents
        }
        design = replace(design, own_passages=own)
    check_design(campaign, design, Documents(project))
    campaign.name = clean_name(campaign.name)
    namesake = find_campaign(project, campaign.name)
    if namesake and namesake.pk != campaign.pk:
        raise Refused(f"Another campaign is called {quoted(campaign.name)}.")
    if stored := project.campaigns.filter(pk=campaign.pk).first():
        # A worker may have stopped it since it was read.
        campaign.is_finished = stored.is_finished
        campaign.is_opened = stored.is_opened
        changes = _changes(design_of(stored), design)
        if stored.name != campaign.name:
            changes.append(f"name, which was {stored.name}")
        if not changes:
            return campaign
        event = f"In the campaign {campaign.name}, changed the {listed(changes, 20)}."
    else:
        translations = project.translations.filter(pk__in=design.translations)
        event = f"Designed the campaign {campaign.name}, to compare {listed(translations)}."
    store_design(campaign, design)
    log_event(project, actor, event)
    # Results go by its name, its weights and its aim.
    if stored and (campaign.protocol != ProtocolName.GRID or campaign.is_pool):
        data_changed.send(Project, project=project, what=[Data.RATINGS])
    return campaign


@transaction.atomic
def set_finished(campaign: Campaign, is_finished: bool, actor: str = COMMAND) -> None:
    lock_unless_closed(campaign.project)
    if Campaign.objects.filter(pk=campaign.pk, is_finished=not is_finished).update(is_finished=is_finished):
        verb = "Finished" if is_finished else "Resumed"
        log_event(campaign.project, actor, f"{verb} the campaign {campaign.name}.")
    campaign.is_finished = is_finished


@transaction.atomic
def delete_campaign(campaign: Campaign, actor: str = COMMAND) -> None:
    lock_unless_closed(campaign.project)
    if campaign.assignments.exists():
        raise Refused(f"{campaign.name} has assignments, so it stays. Mark it as finished instead.")
    if campaign.open_links.exists():
        raise Refused(f"{campaign.name} has an open link. Delete that first.")
    log_event(campaign.project, actor, f"Deleted the campaign {campaign.name}, which had no assignments.")
    campaign.delete()
