"""The judge's pages: how it does, and switching it on after a preview."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.common.refusals import showing_refusals, telling_refusals
from annotation.projects.access import ANALYSTS, COORDINATORS, Access, project_page
from annotation.projects.models import Kind, Project
from annotation.projects.page_endpoints import project_endpoint
from scoring.judge.prompts import PROMPTS, TASK_LABELS, JudgeTask
from scoring.models import Report, ReportKind
from scoring.rendering.pages.forms import offer, several
from scoring.rendering.pages.results import showing, showing_a_tab
from scoring.reports import judge_switch, requesting
from scoring.reports.judge_orders import LONGEST_PROMPT, MOST_REFERENCES, JudgeOrder


class JudgeOrderForm(forms.Form):
    without_reference = forms.BooleanField(label="Judge each text without a reference", required=False)
    references = several(
        "Judge it once with each of these references",
        help_text="To see whether an ORT helps, tick it and the box above.",
    )
    translations = several("Translations to judge", help_text="With none ticked, all.")
    documents = several("Documents", help_text="With none ticked, all.")
    only_rated = forms.BooleanField(label="Only texts that people have judged", required=False)
    prompt = forms.CharField(
        max_length=LONGEST_PROMPT,
        required=False,
        widget=forms.Textarea({"rows": 9}),
        help_text="The languages, scale and categories are added. Empty it to get ours back. "
        "Another prompt makes another judge, whose answers are paid for anew.",
    )

    def __init__(self, data: Any, project: Project, initial: JudgeOrder) -> None:
        self.task = initial.task
        super().__init__(
            data,
            initial=initial.model_dump() | {"prompt": initial.prompt or PROMPTS[JudgeTask(initial.task)]},
        )
        kinds = dict(project.translations.values_list("name", "kind"))
        offer(
            self,
            references=[name for name, kind in kinds.items() if kind != Kind.MACHINE],
            translations=kinds,
            documents=project.documents.filter(is_retired=False).values_list("name", flat=True),
        )

    def clean_references(self) -> list[str]:
        references: list[str] = self.cleaned_data["references"]
        if len(references) > MOST_REFERENCES:
            raise forms.ValidationError(f"Choose at most {MOST_REFERENCES}.")
        return references

    def order(self) -> JudgeOrder:
        return JudgeOrder(task=self.task, **self.cleaned_data)


class ConsentForm(forms.Form):
    key = forms.CharField(max_length=64, widget=forms.HiddenInput)
    token_cap = forms.IntegerField(label="Spend at most this many tokens", min_value=1, max_value=10**12)


def _last_order(project: Project, task: str | None) -> JudgeOrder:
    """So that a run which ended early is resumed by the same choices, and an edited prompt is not lost."""
    previews = project.reports.filter(kind=ReportKind.JUDGE_PREVIEW).order_by("data_as_of", "id")
    judges = project.judges.all()
    if task in TASK_LABELS:
        previews = previews.filter(parameters__task=task)
        judges = judges.filter(setup__task=task)
    if preview := previews.last():
        return JudgeOrder(**preview.parameters)
    if judge := judges.last():
        return JudgeOrder(task=judge.setup["task"], prompt=judge.prompt)
    return JudgeOrder.model_validate({"task": task if task in TASK_LABELS else JudgeTask.ESA.value})


def _chosen_preview(request: HttpRequest, project: Project) -> Report | None:
    previews = project.reports.filter(kind=ReportKind.JUDGE_PREVIEW)
    return next((preview for preview in previews if str(preview.pk) == request.GET.get("preview")), None)


@project_page(ANALYSTS)
def judge(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    context: dict[str, Any] = {"judge": judge_switch.judge_state(project)}
    if project.judges.exists():
        context |= showing_a_tab(request, requesting.for_a_reader(project, ReportKind.JUDGE))
    return TemplateResponse(request, "scoring/judge.html", context)


@project_endpoint(ANALYSTS, "GET")
def judge_progress(request: HttpRequest, access: Access) -> judge_switch.JudgeState:
    return judge_switch.judge_state(access.project)


@project_page(COORDINATORS)
def set_up_judge(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    preview = _chosen_preview(request, project)
    initial = JudgeOrder(**preview.parameters) if preview else _last_order(project, request.GET.get("task"))
    form = JudgeOrderForm(request.POST or None, project, initial)
    if form.is_valid():
        with showing_refusals(form):
            asked = judge_switch.ask_for_preview(project, form.order())
            return redirect(f"{reverse('set-up-judge', args=[project.slug])}?preview={asked.pk}")
    context = {"form": form, "tasks": TASK_LABELS, "judge": judge_switch.judge_state(project)}
    if preview and not form.is_bound:
        context |= showing(preview)
        if preview.sections and not preview.is_wanted:
            offered = {"key": preview.settings["key"], "token_cap": preview.settings["suggested_cap"]}
            context["consent"] = ConsentForm(initial=offered)
    return TemplateResponse(request, "scoring/judge_setup.html", context)


@project_page(COORDINATORS)
@require_POST
def switch_judge_on(request: HttpRequest, access: Access) -> HttpResponse:
    form = ConsentForm(request.POST)
    if form.is_valid():
        with telling_refusals(request):
            judge_switch.switch_on(
                access.project, form.cleaned_data["key"], form.cleaned_data["token_cap"], access.actor
            )
            return redirect("judge", access.project.slug)
    else:
        messages.error(request, "The cap must be a whole number of tokens, from 1.")
    return redirect("set-up-judge", access.project.slug)


@project_page(COORDINATORS)
@require_POST
def switch_judge_off(request: HttpRequest, access: Access) -> HttpResponse:
    judge_switch.switch_off(access.project, access.actor)
    return redirect("judge", access.project.slug)
