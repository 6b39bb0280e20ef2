"""Designing a campaign, handing it out and seeing what it lacks."""

from dataclasses import replace

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.common.refusals import showing_refusals, telling_refusals
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.rating.campaigns import handing_out, saved_designs
from annotation.rating.campaigns.coverage import Survey
from annotation.rating.campaigns.design import Design, design_of
from annotation.rating.campaigns.forms import DesignForm
from annotation.rating.campaigns.pool.opening import PoolPreview, open_pool
from annotation.rating.campaigns.previewing import Preview
from annotation.rating.campaigns.summaries import summarise
from annotation.rating.models import Anchors, Campaign, Handout

PASSAGES_PER_PAGE = 100


@project_page(COORDINATORS)
def latest_design(request: HttpRequest, access: Access) -> HttpResponse:
    """Where “Hand out work” leads, so that coming back carries on with what was designed."""
    if campaign := access.project.campaigns.filter(is_finished=False).last():
        return redirect("campaign-design", access.project.slug, campaign.pk)
    return redirect("new-campaign", access.project.slug)


@project_page(COORDINATORS)
def design(request: HttpRequest, access: Access, campaign_id: int | None = None) -> HttpResponse:
    project = access.project
    if campaign_id is None:
        campaign = Campaign(project=project, name=saved_designs.free_name(project))
    else:
        campaign = get_object_or_404(project.campaigns, pk=campaign_id)
    form = DesignForm(request.POST or None, campaign)
    if form.is_valid():
        with showing_refusals(form):
            campaign.name = form.cleaned_data["name"]
            chosen = form.design()
            saved_designs.save_campaign(campaign, chosen, access.actor)
            if chosen.task.typology != form.saved.task.typology and campaign.assignments.exists():
                messages.info(request, "The typology has changed, and every penalty now goes by its weights.")
            return redirect("campaign-preview", project.slug, campaign.pk)
    context = {"form": form, "campaign": campaign, "campaigns": project.campaigns.all()}
    return TemplateResponse(request, "rating/campaign_design.html", context)


def _with_anchors(campaign: Campaign, chosen: str | None) -> Design:
    saved = design_of(campaign)
    return replace(saved, anchors=Anchors(chosen)) if chosen in Anchors.values else saved


def _preview_pool(request: HttpRequest, access: Access, campaign: Campaign) -> HttpResponse:
    slug = access.project.slug
    if request.method == "POST":
        with telling_refusals(request):
            confirmed = request.POST.get("confirmed", "")
            opened = open_pool(campaign, design_of(campaign), confirmed=confirmed, actor=access.actor)
            messages.success(request, opened.headline())
            return redirect("pool", slug, campaign.pk)
        return redirect(request.get_full_path())
    with telling_refusals(request):
        shown = PoolPreview(campaign, design_of(campaign))
        return TemplateResponse(request, "rating/pool_preview.html", {"campaign": campaign, "preview": shown})
    return redirect("campaign-design", slug, campaign.pk)


@project_page(COORDINATORS)
def preview(request: HttpRequest, access: Access, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(access.project.campaigns, pk=campaign_id)
    if campaign.is_pool:
        return _preview_pool(request, access, campaign)
    chosen = _with_anchors(campaign, (request.POST or request.GET).get("anchors"))
    if request.method == "POST":
        with telling_refusals(request):
            confirmed = request.POST.get("confirmed", "")
            done = handing_out.hand_out(campaign, chosen, confirmed=confirmed, actor=access.actor)
            messages.success(request, done.headline())
            return redirect("assignments", access.project.slug)
        return redirect(request.get_full_path())
    try:
        shown = Preview(campaign, chosen)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("campaign-design", access.project.slug, campaign.pk)
    context = {"campaign": campaign, "preview": shown, "headline": shown.headline("This hands out")}
    return TemplateResponse(request, "rating/campaign_preview.html", context)


@project_page(COORDINATORS)
def coverage(request: HttpRequest, access: Access, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(access.project.campaigns, pk=campaign_id)
    summary = summarise(campaign, Survey(access.project))
    page = Paginator(summary.passages_to_show, PASSAGES_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "campaign": campaign,
        "summary": summary,
        "page": page,
        "rows": [summary.row(passage) for passage in page],
        "handouts": handing_out.counted_handouts(campaign).order_by("-pk"),
        "has_assignments": campaign.assignments.exists(),
    }
    return TemplateResponse(request, "rating/campaign.html", context)


@project_page(COORDINATORS)
@require_POST
def undo_handout(request: HttpRequest, access: Access, handout_id: int) -> HttpResponse:
    handout = get_object_or_404(Handout, campaign__project=access.project, pk=handout_id)
    with telling_refusals(request):
        taken = handing_out.undo_handout(handout, access.actor)
        messages.success(request, f"Took back {counted(taken, 'assignment')}. The design is kept.")
    return redirect("campaign", access.project.slug, handout.campaign_id)


@project_page(COORDINATORS)
@require_POST
def finish(request: HttpRequest, access: Access, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(access.project.campaigns, pk=campaign_id)
    with telling_refusals(request):
        saved_designs.set_finished(campaign, "resume" not in request.POST, access.actor)
    return redirect("pool" if campaign.is_pool else "campaign", access.project.slug, campaign.pk)


@project_page(COORDINATORS)
@require_POST
def delete(request: HttpRequest, access: Access, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(access.project.campaigns, pk=campaign_id)
    with telling_refusals(request):
        saved_designs.delete_campaign(campaign, access.actor)
        messages.success(request, f"Deleted {campaign.name}.")
    return redirect("assignments", access.project.slug)
