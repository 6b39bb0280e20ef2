"""The pages on which a coordinator opens, follows and publishes rounds."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from annotation.common.cleaning import clean_text
from annotation.common.phrasing import counted
from annotation.common.refusals import showing_refusals, telling_refusals
from annotation.consensus.actions import documents, publishing, rounds
from annotation.consensus.actions.existing_drafts import effects_of_drafts
from annotation.consensus.actions.machine_output import show_machine_output
from annotation.consensus.actions.panels import change_panel, effects_of_seating, let_advisers_rate
from annotation.consensus.actor import Actor
from annotation.consensus.forms import (
    DocumentOption,
    PanelChoice,
    RoundForm,
    choosable_documents,
    ticked_documents,
)
from annotation.consensus.models import Ending, PanelRole, Stage
from annotation.consensus.reading import history
from annotation.consensus.reading.board import board_of
from annotation.consensus.reading.first_condition import MACHINE_KINDS
from annotation.consensus.reading.viewers import viewer_of
from annotation.projects.access import ANALYSTS, COORDINATORS, Access, project_page


@project_page(ANALYSTS)
def list_rounds(request: HttpRequest, access: Access) -> HttpResponse:
    counts = {stage: Count("texts", filter=Q(texts__stage=stage, texts__ending="")) for stage in Stage.values}
    counts |= {ending: Count("texts", filter=Q(texts__ending=ending)) for ending in Ending.values}
    rows = []
    for round in access.project.rounds.annotate(**counts).order_by("id"):
        rows.append(
            (round, [(label, getattr(round, value)) for value, label in [*Stage.choices, *Ending.choices]])
        )
    return TemplateResponse(request, "consensus/rounds.html", {"rounds": rows})


def _ask_first(request: HttpRequest, action: str, effects: list[str]) -> HttpResponse | None:
    """The question to put, where an action makes raters the authors of what they have rated."""
    if not effects or "confirmed" in request.POST:
        return None
    return TemplateResponse(request, "consensus/confirm_authors.html", {"action": action, "effects": effects})


@project_page(COORDINATORS)
def new_round(request: HttpRequest, access: Access) -> HttpResponse:
    form = RoundForm(request.POST or None, access.project)
    if form.is_valid() and "change" not in request.POST:
        plan = form.plan()
        actor = Actor(coordinator=access.actor)
        with showing_refusals(form):
            if "confirmed" not in request.POST:
                context = {
                    "effects": effects_of_drafts(plan.drafts),
                    "summary": rounds.preview_round(access.project, plan, actor),
                }
                return TemplateResponse(request, "consensus/round_summary.html", context)
            round = rounds.open_round(access.project, plan, actor)
            messages.success(request, "The round is open. The panel finds it through their personal links.")
            return redirect("round", access.project.slug, round.pk)
    return TemplateResponse(request, "consensus/new_round.html", {"form": form})


@project_page(ANALYSTS)
def board(request: HttpRequest, access: Access, round_id: int) -> HttpResponse:
    viewer = viewer_of(access, round_id)
    board = board_of(viewer)
    columns = []
    in_round = [document for document in board["documents"] if not document["ending"]]
    for stage in Stage:
        columns.append((stage.label, [document for document in in_round if document["stage"] == stage]))
    context = {
        "round": viewer.round,
        "board": board,
        "columns": columns,
        "ended": [document for document in board["documents"] if document["ending"]],
        "locked_out": [
            seat for seat in board["panel"] if seat["part"] != PanelRole.NONE and not seat["can_sign_in"]
        ],
        "notices": history.notices(viewer),
        "editions": viewer.round.editions.select_related("translation"),
    }
    return TemplateResponse(request, "consensus/board.html", context)


@project_page(COORDINATORS)
def panel(request: HttpRequest, access: Access, round_id: int) -> HttpResponse:
    viewer = viewer_of(access, round_id)
    choice = PanelChoice(request.POST or None, access.project, viewer.round)
    if request.method == "POST":
        if question := _ask_first(
            request, "Change the panel", effects_of_seating(viewer.round, choice.parts)
        ):
            return question
        with telling_refusals(request):
            reason = clean_text(request.POST.get("reason", ""))
            change_panel(viewer.round, viewer.as_coordinator(), choice.parts, reason)
            messages.success(request, "The panel has been changed, and the change is in the record.")
            return redirect("round", access.project.slug, round_id)
    shown = viewer.round.history.filter(action="machine-shown").values("translation")
    context = {
        "round": viewer.round,
        "panel": choice,
        "machines": access.project.translations.filter(kind__in=MACHINE_KINDS).exclude(pk__in=shown),
        "has_existing_drafts": viewer.round.texts.filter(drafts__origin__isnull=False).exists(),
        "is_at_work": viewer.round.texts.filter(ending="").exclude(stage=Stage.PUBLISHED).exists(),
        "has_advisers": viewer.round.history.filter(action=f"seated-{PanelRole.ADVISER}").exists(),
        "is_untouched": rounds.is_untouched(viewer.round),
    }
    return TemplateResponse(request, "consensus/panel.html", context)


@project_page(COORDINATORS)
def change_documents(request: HttpRequest, access: Access, round_id: int) -> HttpResponse:
    viewer = viewer_of(access, round_id)
    round = viewer.round
    ticked = ticked_documents(request.POST, access.project)
    if request.method == "POST":
        with telling_refusals(request):
            if "drop" in request.POST:
                documents.drop_documents(
                    round, viewer.as_coordinator(), ticked, request.POST.get("reason", "")
                )
                messages.success(
                    request, f"Dropped {counted(len(ticked), 'document')}. The panel's work is kept."
                )
            else:
                documents.add_documents(round, viewer.as_coordinator(), ticked)
                messages.success(request, f"Added {counted(len(ticked), 'document')}.")
            return redirect("round", access.project.slug, round_id)
    in_round = round.texts.filter(ending="")
    others = choosable_documents(access.project).exclude(pk__in=in_round.values("document"))
    context = {
        "round": round,
        "to_add": [DocumentOption(document, document in ticked) for document in others],
        "ended_ids": set(round.texts.exclude(ending="").values_list("document", flat=True)),
        "at_work": in_round.exclude(stage=Stage.PUBLISHED).select_related("document"),
        "ticked": ticked,
    }
    return TemplateResponse(request, "consensus/documents.html", context)


@project_page(COORDINATORS)
@require_POST
def abandon(request: HttpRequest, access: Access, round_id: int) -> HttpResponse:
    viewer = viewer_of(access, round_id)
    with telling_refusals(request):
        documents.abandon(viewer.round, viewer.as_coordinator(), request.POST.get("reason", ""))
    return redirect("round", access.project.slug, round_id)


@project_page(COORDINATORS)
@require_POST
def advisers(request: HttpRequest, access: Access, round_id: int) -> HttpResponse:
    viewer = viewer_of(access, round_id)
    with telling_refusals(request):
        let_advisers_rate(viewer.round, viewer.as_coordinator(), may_rate="may-rate" in request.POST)
    return redirect("round-panel", access.project.slug, round_id)


@project_page(COORDINATORS)
@require_POST
def show_machine(request: HttpRequest, access: Access, round_id: int) -> HttpResponse:
    viewer = viewer_of(access, round_id)
    translations = {str(translation.pk): translation for translation in access.project.translations.all()}
    if translation := translations.get(request.POST.get("translation", "")):
        with telling_refusals(request):
            show_machine_output(viewer.round, viewer.as_coordinator(), translation)
            messages.success(request, f"The panel now sees {translation.name} wherever the drafts are in.")
    return redirect("round", access.project.slug, round_id)


@project_page(COORDINATORS)
@require_POST
def delete_round(request: HttpRequest, access: Access, round_id: int) -> HttpResponse:
    round = viewer_of(access, round_id).round
    with telling_refusals(request):
        rounds.delete_untouched(round, access.actor)
        messages.success(request, f"Deleted the round {round.name}.")
    return redirect("rounds", access.project.slug)


@project_page(COORDINATORS)
@require_POST
def publish(request: HttpRequest, access: Access, round_id: int, text_id: int) -> HttpResponse:
    viewer = viewer_of(access, round_id)
    text = viewer.text(text_id)
    form = request.POST
    with telling_refusals(request):
        if "reopen" in form:
            publishing.reopen(text, viewer.as_coordinator())
            messages.success(request, f"Reopened {text.document.name}. What was published stays as it is.")
        else:
            # No text has version -1, so a page that showed another version is refused.
            version = text.version if form.get("version") == str(text.version) else -1
            optimal = "not-optimal" not in form
            effects = publishing.effects_of_publishing(text, optimal=optimal)
            if question := _ask_first(request, "Publish", effects):
                return question
            translation = publishing.publish(text, viewer.as_coordinator(), version, optimal=optimal)
            messages.success(
                request,
                f"Published {text.document.name} in {translation.name}. It can now be rated, "
                "and serves as a reference.",
            )
    return redirect("round", access.project.slug, round_id)
