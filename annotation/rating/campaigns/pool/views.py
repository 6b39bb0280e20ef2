"""A pool's live page for coordinators, and the button that raters draw with."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from annotation.common.refusals import telling_refusals
from annotation.projects.access import COORDINATORS, TRANSLATORS, Access, project_page
from annotation.rating.campaigns.design import design_of
from annotation.rating.campaigns.pool import drawing
from annotation.rating.campaigns.pool.summary import PoolSummary
from annotation.rating.campaigns.summaries import design_in_words


@project_page(COORDINATORS)
def pool(request: HttpRequest, access: Access, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(access.project.campaigns, pk=campaign_id)
    if not campaign.is_pool:
        return redirect("campaign", access.project.slug, campaign.pk)
    context = {
        "campaign": campaign,
        "pool": PoolSummary(campaign),
        "design": design_in_words(design_of(campaign), access.project),
    }
    return TemplateResponse(request, "rating/pool.html", context)


@project_page(TRANSLATORS)
@require_POST
def draw(request: HttpRequest, access: Access, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(access.project.campaigns, pk=campaign_id)
    if access.rater.is_participant:
        # Their own page looks at their practice and checks first.
        return redirect("participation", access.project.slug)
    with telling_refusals(request):
        return redirect("grid", access.project.slug, drawing.draw(access.rater, campaign).key)
    return redirect("my-work", access.project.slug)
