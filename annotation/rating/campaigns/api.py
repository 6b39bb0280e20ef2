"""Campaigns and assignments in the REST API."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import documented, query_names
from annotation.common.errors import Refused
from annotation.projects.access import COORDINATORS
from annotation.projects.api_access import ProjectView
from annotation.rating.campaigns.design import design_of
from annotation.rating.campaigns.estimates import Estimate, Share
from annotation.rating.campaigns.handing_out import hand_out
from annotation.rating.campaigns.passages import passages_as_typed
from annotation.rating.campaigns.pool.opening import Extent, PoolPreview, open_pool
from annotation.rating.campaigns.pool.summary import PoolSummary, Price
from annotation.rating.campaigns.previewing import Preview
from annotation.rating.campaigns.work_requests import (
    WorkRequest,
    requested,
    supply_as_requested,
    task_as_requested,
)
from annotation.rating.models import Assignment, Campaign

FILTERS = {
    "rater": "By pseudonym. May be repeated.",
    "document": "By name. May be repeated.",
    "campaign": "By name. May be repeated.",
    "status": "May be repeated.",
}
LOOKUPS = {
    "rater": "member__pseudonym",
    "document": "document__name",
    "campaign": "campaign__name",
    "status": "status",
}


def _assignment_json(assignment: Assignment) -> dict[str, object]:
    return {
        "id": assignment.pk,
        "campaign": assignment.campaign.name if assignment.campaign else None,
        "protocol": assignment.protocol,
        "rater": assignment.member.pseudonym,
        "document": assignment.document.name,
        "first_segment": assignment.first_segment,
        "last_segment": assignment.last_segment,
        "status": assignment.status,
        "is_lapsed": assignment.is_lapsed,
        "minutes": assignment.minutes,
        "active_seconds": assignment.active_seconds,
        "submitted_at": assignment.submitted_at,
        "purpose": assignment.exercise.purpose if assignment.exercise else "rating",
        "columns": [column.translation.name for column in assignment.columns.all()],
    }


def _effort_json(work: Share | Estimate) -> dict[str, object]:
    pay = None if work.pay is None else float(work.pay)
    return {"assignments": work.assignments, "minutes": round(work.minutes, 1), "pay": pay}


def _preview_json(preview: Preview) -> dict[str, object]:
    estimate = preview.estimate
    return {
        "campaign": preview.campaign.name,
        "created": estimate.assignments - estimate.exercises,
        "remarks": [*preview.remarks, *preview.shortfalls],
        "estimate": _effort_json(estimate),
        "raters": [{"rater": share.member.pseudonym, **_effort_json(share)} for share in estimate.shares],
        "still_short": sum(passage.short for passage in preview.plan.passages),
        "anchors": {choice.anchors: _effort_json(choice.estimate) for choice in preview.anchor_choices},
    }


def _pool_preview_json(preview: PoolPreview) -> dict[str, object]:
    def extent_json(extent: Extent) -> dict[str, object]:
        price = Price(extent.judgements, extent.minutes, extent.pay)
        return {"passages": len(extent.passages), "screens": extent.screens, **_price_json(price)}

    return {
        "campaign": preview.campaign.name,
        "created": 0,
        "remarks": [*preview.remarks, *preview.shortfalls],
        "pool": extent_json(preview.whole),
        "within_budget": extent_json(preview.affordable) if preview.is_reach_known else None,
    }


def _price_json(price: Price) -> dict[str, object]:
    pay = None if price.pay is None else round(float(price.pay), 2)
    return {"judgements": price.judgements, "minutes": round(price.minutes, 1), "pay": pay}


class AssignmentsView(ProjectView):
    @documented("List the assignments", paged=True, query=FILTERS)
    def get(self, request: Request, **_: Any) -> Response:
        assignments = Assignment.objects.of(self.access.project)
        for parameter, lookup in LOOKUPS.items():
            if names := query_names(request, parameter):
                assignments = assignments.filter(**{f"{lookup}__in": names})
        assignments = assignments.select_related("member", "document", "exercise", "campaign")
        return self.page(assignments.prefetch_related("columns__translation"), _assignment_json)

    @documented("Hand out what a campaign lacks or open its pool, or preview that", WorkRequest, status=201)
    def post(self, request: Request, **_: Any) -> Response:
        body = self.body(WorkRequest)
        campaign, design = requested(self.access.project, body)
        if design.pool and body.dry_run:
            return Response(_pool_preview_json(PoolPreview(campaign, design)))
        if design.pool:
            return Response(_pool_preview_json(open_pool(campaign, design, actor=self.access.actor)), 201)
        if body.dry_run:
            return Response(_preview_json(Preview(campaign, design)))
        return Response(_preview_json(hand_out(campaign, design, actor=self.access.actor)), 201)


class CampaignsView(ProjectView):
    @documented("List the campaigns, with their designs as `assignments/` takes them", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        translations = dict(project.translations.values_list("pk", "name"))
        sets = dict(project.judgement_sets.values_list("pk", "name"))
        raters = dict(project.members.values_list("pk", "pseudonym"))
        documents = dict(project.documents.values_list("pk", "name"))

        def names(chosen: frozenset[int] | None, known: dict[int, str]) -> list[str] | None:
            return None if chosen is None else [name for key, name in known.items() if key in chosen]

        def campaign_json(campaign: Campaign) -> dict[str, object]:
            design = design_of(campaign)
            return {
                "id": campaign.pk,
                "campaign": campaign.name,
                "translations": names(design.translations, translations),
                "raters": names(design.raters, raters),
                "documents": names(design.documents, documents),
                "raters_per_document": design.raters_per_passage,
                "start": design.start,
                "segments": design.length,
                "passage_words": design.passage_words,
                "passages": {
                    documents[key]: passages_as_typed(own) for key, own in design.own_passages.items()
                },
                "allow_gaps": design.allow_gaps,
                "anchors": design.anchors,
                **task_as_requested(design.task, translations, sets),
                **supply_as_requested(design),
                "is_finished": campaign.is_finished,
            }

        return self.page(project.campaigns.all(), campaign_json)


class PoolView(ProjectView):
    roles = COORDINATORS

    @documented("How a campaign's pool stands: what is spent, what is decided and what more would cost")
    def get(self, request: Request, campaign_id: int, **_: Any) -> Response:
        campaign = get_object_or_404(self.access.project.campaigns, pk=campaign_id)
        if not campaign.is_pool:
            raise Refused(f"{campaign.name} is handed out in advance, and has no pool.")
        pool = PoolSummary(campaign)
        return Response(
            {
                "state": pool.state.lower(),
                "submitted": pool.submitted,
                "held": pool.held,
                "judgements_left": pool.judgements_left,
                "spent": _price_json(pool.spent),
                "budget_left": float(pool.budget.left) if pool.budget else None,
                "outlook": pool.outlook.model_dump(exclude={"prospects"}) if pool.outlook else None,
                "more": _price_json(pool.more) if pool.more else None,
            }
        )


project_urls = [
    path("assignments/", AssignmentsView.as_view(), name="api-assignments"),
    path("campaigns/", CampaignsView.as_view(), name="api-campaigns"),
    path("campaigns/<int:campaign_id>/pool/", PoolView.as_view(), name="api-pool"),
]
