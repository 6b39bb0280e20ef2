"""Campaigns, their hand-outs and their pools in the REST API."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any, TypedDict

from django.shortcuts import get_object_or_404
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api_bodies import Body, Confirmation, DryRun, MayBeDryRun, Name
from annotation.common.api_safeguards import deletion, documented_deletion, undone_if
from annotation.common.api_schema import documented
from annotation.common.errors import Refused
from annotation.projects.access import COORDINATORS
from annotation.projects.api_access import ProjectView
from annotation.projects.models import Project
from annotation.rating.campaigns import saved_designs
from annotation.rating.campaigns.api_previews import (
    PreviewJson,
    PriceJson,
    carry_out,
    preview_json,
    preview_of,
    price_json,
)
from annotation.rating.campaigns.design import design_of
from annotation.rating.campaigns.handing_out import counted_handouts, undo_handout
from annotation.rating.campaigns.passages import passages_as_typed
from annotation.rating.campaigns.pool.summary import PoolSummary
from annotation.rating.campaigns.work_requests import (
    WorkRequest,
    changed_design,
    new_design,
    supply_as_requested,
    task_as_requested,
)
from annotation.rating.models import Anchors, Campaign, Handout


class CampaignChange(WorkRequest):
    """What is not given stays as it is."""

    campaign: Annotated[Name | None, Field(description="A new name.")] = None
    is_finished: Annotated[bool | None, Field(description="No more is wanted, and a pool closes.")] = None


class HandingOut(Body):
    anchors: Annotated[Anchors | None, Field(description="What stands beside a late translation.")] = None
    confirmation: Annotated[Confirmation, Field(description="From a dry run: do only what that showed.")] = (
        None
    )
    dry_run: DryRun = False


class CampaignJson(TypedDict):
    """But for `id` and `is_finished`, the fields are those of a WorkRequest."""

    id: int
    campaign: str
    translations: list[str]
    raters: list[str] | None
    documents: list[str] | None
    raters_per_document: int | None
    start: int
    segments: int | None
    passage_words: int | None
    passages: dict[str, str]
    allow_gaps: bool
    anchors: str | None
    protocol: str
    typology: str
    guidelines: str
    hide_source: bool
    unsuggested: int
    reference: str | None
    suggestions: str | None
    per_screen: int | None
    budget: float | None
    budget_unit: str
    pool: bool
    aim: str
    most_per_rater: int | None
    hours_to_hold: float
    stop_when_met: bool
    is_finished: bool


class HandoutJson(TypedDict):
    id: int
    at: datetime
    # How many assignments it made, how many of them are still out, and how many of those are unstarted.
    size: int
    given: int
    unstarted: int


class UndoneJson(TypedDict):
    taken_back: int


class PoolJson(TypedDict):
    state: str
    submitted: int
    held: int
    judgements_left: int
    spent: PriceJson
    budget_left: float | None
    outlook: dict[str, Any] | None
    more: PriceJson | None


def _names(chosen: frozenset[int] | None, known: Mapping[int, str]) -> list[str] | None:
    return None if chosen is None else [name for key, name in known.items() if key in chosen]


class DesignWriter:
    """Writes a project's designs with the names that requests use."""

    def __init__(self, project: Project) -> None:
        self.translations = dict(project.translations.values_list("pk", "name"))
        self.sets = dict(project.judgement_sets.values_list("pk", "name"))
        self.raters = dict(project.members.values_list("pk", "pseudonym"))
        self.documents = dict(project.documents.values_list("pk", "name"))

    def campaign_json(self, campaign: Campaign) -> dict[str, object]:
        design = design_of(campaign)
        return {
            "id": campaign.pk,
            "campaign": campaign.name,
            "translations": _names(design.translations, self.translations),
            "raters": _names(design.raters, self.raters),
            "documents": _names(design.documents, self.documents),
            "raters_per_document": design.raters_per_passage,
            "start": design.start,
            "segments": design.length,
            "passage_words": design.passage_words,
            "passages": {
                self.documents[key]: passages_as_typed(own) for key, own in design.own_passages.items()
            },
            "allow_gaps": design.allow_gaps,
            "anchors": design.anchors,
            **task_as_requested(design.task, self.translations, self.sets),
            **supply_as_requested(design),
            "is_finished": campaign.is_finished,
        }


class CampaignsView(ProjectView):
    @documented("List the campaigns, with their designs", paged=CampaignJson, name="campaigns_list")
    def get(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        return self.page(project.campaigns.all(), DesignWriter(project).campaign_json)

    @documented(
        "Save the design of a new campaign. Nothing is handed out",
        WorkRequest,
        answer=CampaignJson,
        status=201,
    )
    def post(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        body = self.body(WorkRequest)
        name = saved_designs.free_name(project) if body.campaign is None else body.campaign
        campaign = Campaign(project=project, name=name)
        with undone_if(body.dry_run):
            saved_designs.save_campaign(campaign, new_design(project, body), self.access.actor)
            return Response(DesignWriter(project).campaign_json(campaign), 200 if body.dry_run else 201)


class CampaignView(ProjectView):
    def campaign(self) -> Campaign:
        return get_object_or_404(self.access.project.campaigns, pk=self.kwargs["campaign_id"])


class OneCampaignView(CampaignView):
    @documented("A campaign, with its design", answer=CampaignJson)
    def get(self, request: Request, **_: Any) -> Response:
        return Response(DesignWriter(self.access.project).campaign_json(self.campaign()))

    @documented(
        "Change a design, or finish or resume the campaign. Work that is out stays",
        CampaignChange,
        answer=CampaignJson,
    )
    def patch(self, request: Request, **_: Any) -> Response:
        campaign = self.campaign()
        change = self.body(CampaignChange)
        if change.campaign is not None:
            campaign.name = change.campaign
        with undone_if(change.dry_run):
            # A campaign can be finished even if its design could no longer be saved.
            if change.model_fields_set - {"is_finished", "dry_run"}:
                saved_designs.save_campaign(campaign, changed_design(campaign, change), self.access.actor)
            if change.is_finished is not None:
                saved_designs.set_finished(campaign, change.is_finished, self.access.actor)
            return Response(DesignWriter(self.access.project).campaign_json(campaign))

    @documented_deletion("Delete a campaign that has no assignments")
    def delete(self, request: Request, **_: Any) -> Response:
        campaign = self.campaign()
        effect = f"Deletes the design of {campaign.name}."
        return deletion(request, lambda: saved_designs.delete_campaign(campaign, self.access.actor), effect)


class HandoutsView(CampaignView):
    roles = COORDINATORS

    @documented("List the hand-outs of which something is still out", paged=HandoutJson)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(counted_handouts(self.campaign()).values(*HandoutJson.__annotations__))

    @documented(
        "Hand out what the campaign lacks or open its pool, or preview that",
        HandingOut,
        answer=PreviewJson,
        status=201,
    )
    def post(self, request: Request, **_: Any) -> Response:
        campaign = self.campaign()
        body = self.body(HandingOut)
        design = design_of(campaign)
        if body.anchors and not design.pool:
            design = replace(design, anchors=body.anchors)
        if body.dry_run:
            preview = preview_of(campaign, design)
            return Response({**preview_json(preview), "confirmation": preview.fingerprint})
        return carry_out(campaign, design, self.access.actor, body.confirmation)


class UndoHandoutView(ProjectView):
    roles = COORDINATORS

    @documented("Take back all of a hand-out that is unstarted", MayBeDryRun, answer=UndoneJson)
    def post(self, request: Request, handout_id: int, **_: Any) -> Response:
        handout = get_object_or_404(Handout, campaign__project=self.access.project, pk=handout_id)
        with undone_if(self.body(MayBeDryRun).dry_run):
            return Response(UndoneJson(taken_back=undo_handout(handout, self.access.actor)))


class PoolView(CampaignView):
    roles = COORDINATORS

    @documented(
        "How a campaign's pool stands: what is spent, what is decided and what more would cost",
        answer=PoolJson,
    )
    def get(self, request: Request, **_: Any) -> Response:
        campaign = self.campaign()
        if not campaign.is_pool:
            raise Refused(f"{campaign.name} is handed out in advance, and has no pool.")
        pool = PoolSummary(campaign)
        return Response(
            {
                "state": pool.state.lower(),
                "submitted": pool.submitted,
                "held": pool.held,
                "judgements_left": pool.judgements_left,
                "spent": price_json(pool.spent),
                "budget_left": float(pool.budget.left) if pool.budget else None,
                "outlook": pool.outlook.model_dump(exclude={"prospects"}) if pool.outlook else None,
                "more": price_json(pool.more) if pool.more else None,
            }
        )


CAMPAIGN = "campaigns/<int:campaign_id>/"

project_urls = [
    path("campaigns/", CampaignsView.as_view(), name="api-campaigns"),
    path(CAMPAIGN, OneCampaignView.as_view(), name="api-campaign"),
    path(f"{CAMPAIGN}hand-outs/", HandoutsView.as_view(), name="api-hand-outs"),
    path(f"{CAMPAIGN}pool/", PoolView.as_view(), name="api-pool"),
    path("hand-outs/<int:handout_id>/undo/", UndoHandoutView.as_view(), name="api-undo-handout"),
]
