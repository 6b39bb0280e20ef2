"""A design as a script asks for it, by names. The API and the `assign` command both speak this."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field

from annotation.common.api import by_name
from annotation.common.api_bodies import Body, Id, Name, Names
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.projects.members.finding import translators
from annotation.projects.models import Project
from annotation.rating.campaigns.design import MOST_COLUMNS, Budget, Design, PoolTerms, Task, design_of
from annotation.rating.campaigns.passages import Documents, read_passages
from annotation.rating.campaigns.saved_designs import campaign_for, find_campaign
from annotation.rating.judgements import suggestion_sets
from annotation.rating.models import HOURS_TO_HOLD, Anchors, BudgetUnit, Campaign, Suggesting

Count = Annotated[int, Field(ge=1, lt=2**31)]
# The parts of a request that go into a Task as they are, with their names there.
TASK_FIELDS = {
    "protocol": "protocol",
    "typology": "typology",
    "guidelines": "guidelines",
    "hide_source": "hides_source",
    "unsuggested": "percent_unsuggested",
}
# The same for PoolTerms.
POOL_FIELDS = {
    "aim": "aim",
    "most_per_rater": "most_per_rater",
    "hours_to_hold": "hours_to_hold",
    "stop_when_met": "stops_when_met",
}


class WorkRequest(Body):
    """In a campaign that exists, what is not given stays as it is."""

    campaign: Annotated[Name | None, Field(description="Its name. A new name makes a new campaign.")] = None
    translations: Annotated[Names | None, Field(description="By default all.")] = None
    raters: Annotated[Names | None, Field(description="Pseudonyms. By default every translator.")] = None
    documents: Annotated[Names | None, Field(description="By default all.")] = None
    raters_per_document: Annotated[Id | None, Field(description="Per passage. By default everyone.")] = None
    start: Annotated[Count, Field(description="The first segment to rate in each document.")] = 1
    segments: Annotated[Count | None, Field(description="Only so many of each document.")] = None
    passage_words: Annotated[Count | None, Field(description="Cut into passages of about so many.")] = None
    passages: Annotated[dict[Name, Name], Field(description="By document, such as `1-4, 9-12`.")] = {}
    allow_gaps: bool = False
    anchors: Literal["one", "two", "all", "none"] | None = None
    protocol: Literal["grid", "grid-spans", "da", "esa", "mqm"] = "grid"
    typology: Annotated[str, Field(description="For MQM, an indented list. By default WMT's.")] = ""
    guidelines: Annotated[str, Field(description="By default the protocol's own.")] = ""
    reference: Annotated[Name | None, Field(description="A translation to show beside the source.")] = None
    hide_source: Annotated[bool, Field(description="Show the reference in its place.")] = False
    suggestions: Annotated[Name | None, Field(description="Imported spans by name, or `post-edits`.")] = None
    unsuggested: Annotated[Id, Field(description="The percentage of assignments done without them.")] = 20
    per_screen: Annotated[Count | None, Field(description="Translations side by side, up to six.")] = None
    budget: Annotated[float | None, Field(description="It is never exceeded.")] = None
    budget_unit: Literal["judgements", "hours", "money"] = "judgements"
    pool: Annotated[bool, Field(description="Raters draw their passages. What follows needs it.")] = False
    aim: Literal["even", "ranking", "best"] = "even"
    most_per_rater: Annotated[Count | None, Field(description="In screens.")] = None
    hours_to_hold: Annotated[float, Field(description="Then an idle passage returns.")] = HOURS_TO_HOLD
    stop_when_met: Annotated[bool, Field(description="Close the pool once its aim is met.")] = False
    dry_run: Annotated[bool, Field(description="Only say what would be handed out.")] = False


def _translations(project: Project, names: list[str] | None, unless: int | None = None) -> frozenset[int]:
    """With no names, all but the one given by id."""
    known = [translation for translation in project.translations.all() if names or translation.pk != unless]
    choice = listed((quoted(translation.name) for translation in known), most=30)
    if not known:
        raise Refused("The project has no translations. Import some first.")
    if names is None:
        return frozenset(translation.pk for translation in known)
    translation_called = by_name(known, "translation")
    try:
        return frozenset(translation_called(name).pk for name in names)
    except Refused as refusal:
        raise Refused(f"{refusal} It has {choice}.") from None


def _given_fields(project: Project, request: WorkRequest) -> dict[str, Any]:
    """The fields of a design that the request sets."""
    rater_called = by_name(translators(project), "translator", "pseudonym")
    documents = []
    if request.documents or request.passages:
        in_use = Documents(project).names
        documents = [document for document in project.documents.all() if document.pk in in_use]
    document_called = by_name(documents, "document")
    raters = None if request.raters is None else frozenset(rater_called(name).pk for name in request.raters)
    chosen = (
        None
        if request.documents is None
        else frozenset(document_called(name).pk for name in request.documents)
    )
    own = {document_called(name).pk: read_passages(typed) for name, typed in request.passages.items()}
    by_request_field = {
        "raters": ("raters", raters),
        "documents": ("documents", chosen),
        "raters_per_document": ("raters_per_passage", request.raters_per_document),
        "start": ("start", request.start),
        "segments": ("length", request.segments),
        "passage_words": ("passage_words", request.passage_words),
        "passages": ("own_passages", own),
        "per_screen": ("per_screen", request.per_screen),
        "allow_gaps": ("allow_gaps", request.allow_gaps),
        "anchors": ("anchors", Anchors(request.anchors) if request.anchors else None),
    }
    return dict(by_request_field[name] for name in request.model_fields_set if name in by_request_field)


def _suggestion_fields(project: Project, name: str | None) -> dict[str, Any]:
    if name is None:
        return {"suggesting": "", "suggestion_set_id": None}
    if name == Suggesting.POST_EDITS:
        return {"suggesting": name, "suggestion_set_id": None}
    sets = project.judgement_sets.filter(is_metric=False) | suggestion_sets(project)
    chosen = by_name(sets, "imported judgements called")(name)
    return {"suggesting": Suggesting.IMPORTED, "suggestion_set_id": chosen.pk}


def _task(project: Project, request: WorkRequest, saved: Task) -> Task:
    given = request.model_fields_set
    changes = {field: getattr(request, name) for name, field in TASK_FIELDS.items() if name in given}
    if "reference" in given:
        translation_called = by_name(project.translations.all(), "translation")
        changes["reference_id"] = (
            None if request.reference is None else translation_called(request.reference).pk
        )
    if "suggestions" in given:
        changes |= _suggestion_fields(project, request.suggestions)
    return replace(saved, **changes)


def _budget(request: WorkRequest, saved: Budget | None) -> Budget | None:
    given = request.model_fields_set
    if "budget" not in given:
        if saved and "budget_unit" in given and request.budget_unit != saved.unit:
            raise Refused("Give the budget together with its new unit.")
        return saved
    if request.budget is None:
        return None
    unit = saved.unit if saved and "budget_unit" not in given else request.budget_unit
    return Budget(Decimal(str(request.budget)), unit)


def _pool(request: WorkRequest, saved: PoolTerms | None) -> PoolTerms | None:
    given = request.model_fields_set
    changes = {field: getattr(request, name) for name, field in POOL_FIELDS.items() if name in given}
    is_pool = request.pool if "pool" in given else saved is not None
    if is_pool:
        return replace(saved or PoolTerms(), **changes)
    if PoolTerms(**changes) != PoolTerms():
        raise Refused("An aim, a limit for each rater and a time to hold need a pool. Add --pool.")
    return None


def supply_as_requested(design: Design) -> dict[str, object]:
    terms = design.pool or PoolTerms()
    return {
        "per_screen": design.per_screen,
        "budget": float(design.budget.amount) if design.budget else None,
        "budget_unit": design.budget.unit if design.budget else BudgetUnit.JUDGEMENTS,
        "pool": design.pool is not None,
        **{name: getattr(terms, field) for name, field in POOL_FIELDS.items()},
    }


def _check_is_meant(project: Project, request: WorkRequest, translations: frozenset[int]) -> None:
    """A project may have dozens of references, and all of them for everyone would be a costly slip."""
    says_how = request.translations or request.per_screen or request.pool or request.budget
    if len(translations) > MOST_COLUMNS and not says_how:
        choice = listed((quoted(translation.name) for translation in project.translations.all()), most=30)
        raise Refused(
            f"At most {MOST_COLUMNS} translations fit the grid. Show all in turn with --per-screen or, "
            f"with --translations, choose from {choice}."
        )


def task_as_requested(
    task: Task, translations: Mapping[int, str], sets: Mapping[int, str]
) -> dict[str, object]:
    """Translations and imported sets are named by id."""
    return {
        **{name: getattr(task, field) for name, field in TASK_FIELDS.items()},
        "reference": translations.get(task.reference_id or 0),
        "suggestions": sets.get(task.suggestion_set_id or 0, task.suggesting or None),
    }


def changed_design(campaign: Campaign, request: WorkRequest) -> Design:
    project = campaign.project
    given = _given_fields(project, request)
    saved = design_of(campaign)
    if "translations" in request.model_fields_set:
        translations = _translations(project, request.translations)
        if translations != saved.translations:
            saved = replace(saved, translations=translations, anchors=None)
    changed = replace(saved, budget=_budget(request, saved.budget), pool=_pool(request, saved.pool))
    return replace(changed, **given, task=_task(project, request, saved.task))


def new_design(project: Project, request: WorkRequest) -> Design:
    given = _given_fields(project, request)
    task = _task(project, request, Task())
    translations = _translations(project, request.translations, unless=task.reference_id)
    _check_is_meant(project, request, translations)
    return Design(translations, **given, task=task, budget=_budget(request, None), pool=_pool(request, None))


def requested(project: Project, request: WorkRequest) -> tuple[Campaign, Design]:
    """The campaign may be unsaved."""
    if request.campaign is None:
        design = new_design(project, request)
        return campaign_for(project, design), design
    if existing := find_campaign(project, request.campaign):
        return existing, changed_design(existing, request)
    return Campaign(project=project, name=request.campaign), new_design(project, request)
