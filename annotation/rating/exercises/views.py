"""Setting up practice and attention checks."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import reverse

from annotation.common.phrasing import counted
from annotation.common.refusals import showing_refusals, telling_refusals
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.rating.campaigns.deleting_views import confirm_deletion
from annotation.rating.exercises import giving_out, setting_up
from annotation.rating.exercises.expectations import score_that_always_passes
from annotation.rating.exercises.forms import ExerciseForm, ExpectationsForm
from annotation.rating.models import Exercise


@project_page(COORDINATORS)
def exercises(request: HttpRequest, access: Access) -> HttpResponse:
    form = ExerciseForm(request.POST or None, access.project)
    if form.is_valid():
        with showing_refusals(form):
            data = form.cleaned_data
            exercise = setting_up.create_exercise(
                data["document"],
                data["purpose"],
                setting_up.passage_from(data["document"], data["start"], data["length"]),
                list(data["translations"]),
                actor=access.actor,
                protocol=data["protocol"],
                with_faults=data["with_faults"],
            )
            return redirect("exercise", access.project.slug, exercise.pk)
    context = {"form": form, "exercises": setting_up.counted_exercises(access.project)}
    return TemplateResponse(request, "rating/exercises.html", context)


@project_page(COORDINATORS)
def exercise(request: HttpRequest, access: Access, exercise_id: int) -> HttpResponse:
    exercise = get_object_or_404(Exercise, document__project=access.project, pk=exercise_id)
    form = ExpectationsForm(request.POST, exercise)
    if request.method == "POST":
        with telling_refusals(request), transaction.atomic():
            setting_up.set_expectations(exercise, form.expectations(), access.actor)
            given = giving_out.give_exercise(exercise, access.actor)
            raters = counted(given.raters, "more translator")
            saved = f"Saved, and given to {raters}." if given.raters else "Saved, and given out."
            saved += " Whoever gets work of its protocol later, also from a pool, gets it too."
            messages.success(request, " ".join([saved, *given.displacement.sentences]))
            return redirect("exercises", access.project.slug)
    effects = giving_out.displacement(exercise).sentences if exercise.is_draft else []
    context = {
        "exercise": exercise,
        "form": form,
        "effects": effects,
        "passing_score": score_that_always_passes(list(exercise.expectations.all())),
    }
    return TemplateResponse(request, "rating/exercise.html", context)


@project_page(COORDINATORS)
def delete_exercise(request: HttpRequest, access: Access, exercise_id: int) -> HttpResponse:
    exercise = get_object_or_404(Exercise, document__project=access.project, pk=exercise_id)
    return confirm_deletion(
        request,
        setting_up.describe_exercise(exercise),
        exercise.assignments.all(),
        lambda confirmed: setting_up.delete_exercise(exercise, confirmed, access.actor),
        reverse("exercises", args=[access.project.slug]),
    )
