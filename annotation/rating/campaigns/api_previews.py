"""Handing out and opening a pool, as the REST API previews them and answers."""

from typing import NotRequired, TypedDict

from rest_framework.response import Response

from annotation.rating.campaigns.design import Design
from annotation.rating.campaigns.estimates import Estimate, Share
from annotation.rating.campaigns.handing_out import hand_out
from annotation.rating.campaigns.pool.opening import Extent, PoolPreview, open_pool
from annotation.rating.campaigns.pool.summary import Price
from annotation.rating.campaigns.previewing import Preview
from annotation.rating.models import Campaign


class EffortJson(TypedDict):
    assignments: int
    minutes: float
    pay: float | None


class ShareJson(EffortJson):
    rater: str


class PriceJson(TypedDict):
    judgements: int
    minutes: float
    pay: float | None


class ExtentJson(PriceJson):
    passages: int
    screens: int


class OutcomeJson(TypedDict):
    campaign: str
    created: int
    remarks: list[str]
    # Only in the dry run of a saved design.
    confirmation: NotRequired[str]


class HandOutJson(OutcomeJson):
    estimate: EffortJson
    raters: list[ShareJson]
    still_short: int
    anchors: dict[str, EffortJson]


class OpenedPoolJson(OutcomeJson):
    pool: ExtentJson
    within_budget: ExtentJson | None


PreviewJson = HandOutJson | OpenedPoolJson


def price_json(price: Price) -> PriceJson:
    pay = None if price.pay is None else round(float(price.pay), 2)
    return {"judgements": price.judgements, "minutes": round(price.minutes, 1), "pay": pay}


def _effort_json(work: Share | Estimate) -> EffortJson:
    pay = None if work.pay is None else float(work.pay)
    return {"assignments": work.assignments, "minutes": round(work.minutes, 1), "pay": pay}


def _extent_json(extent: Extent) -> ExtentJson:
    price = Price(extent.judgements, extent.minutes, extent.pay)
    return {"passages": len(extent.passages), "screens": extent.screens, **price_json(price)}


def preview_json(preview: Preview | PoolPreview) -> PreviewJson:
    outcome: OutcomeJson = {
        "campaign": preview.campaign.name,
        "created": 0,
        "remarks": [*preview.remarks, *preview.shortfalls],
    }
    if isinstance(preview, PoolPreview):
        opened: OpenedPoolJson = {
            **outcome,
            "pool": _extent_json(preview.whole),
            "within_budget": _extent_json(preview.affordable) if preview.is_reach_known else None,
        }
        return opened
    estimate = preview.estimate
    handed_out: HandOutJson = {
        **outcome,
        "created": estimate.assignments - estimate.exercises,
        "estimate": _effort_json(estimate),
        "raters": [{"rater": share.member.pseudonym, **_effort_json(share)} for share in estimate.shares],
        "still_short": sum(passage.short for passage in preview.plan.passages),
        "anchors": {choice.anchors: _effort_json(choice.estimate) for choice in preview.anchor_choices},
    }
    return handed_out


def preview_of(campaign: Campaign, design: Design) -> Preview | PoolPreview:
    return PoolPreview(campaign, design) if design.pool else Preview(campaign, design)


def carry_out(campaign: Campaign, design: Design, actor: str, confirmed: str | None = None) -> Response:
    action = open_pool if design.pool else hand_out
    return Response(preview_json(action(campaign, design, confirmed=confirmed, actor=actor)), 201)
