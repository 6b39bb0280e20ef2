"""The page that says which references to buy."""

from typing import Any
from urllib.parse import quote

from django import forms
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotation.common.errors import Refused
from annotation.common.refusals import showing_refusals
from annotation.projects.access import ANALYSTS, Access, project_page
from annotation.projects.models import Project
from scoring.rendering.pages.forms import outside_judgements, set_choices
from scoring.rendering.pages.results import showing
from scoring.reports import requesting
from scoring.reports.plan_requests import (
    DEFAULT_METRIC,
    EDITORS,
    HIGHEST_PRICE,
    MOST_PRICES,
    PlanRequest,
    measured_prices,
    purchasable,
)
from scoring.reports.questions import METRIC_LABELS


def _money(label: str, **options: Any) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=0, max_value=HIGHEST_PRICE, **options)


class PlanForm(forms.Form):
    budget = _money("Budget per segment")
    metric = forms.ChoiceField(choices=METRIC_LABELS.items(), initial=DEFAULT_METRIC, required=False)
    judgement = forms.ChoiceField(label="To agree with", required=False)

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        judgements = [(name, name) for name in outside_judgements(project)]
        own = (project.rubric.overall.key, "Our ratings")
        set_choices(self, "judgement", [("", "Whoever judged most texts"), *judgements, own])
        measured = measured_prices(project)
        # By field, what it is the price of.
        self.priced = {f"price-{quote(name, safe='')}": name for name in purchasable(project)}
        for field, name in self.priced.items():
            self.fields[field] = _money(
                name[0].upper() + name[1:] if name in EDITORS else name,
                required=False,
                initial=measured.get(name),
                help_text=f"Measured here: {measured[name]:g} {project.currency}" if name in measured else "",
            )

    def translation_prices(self) -> list[forms.BoundField]:
        return [self[field] for field, name in self.priced.items() if name not in EDITORS]

    def editing_prices(self) -> list[forms.BoundField]:
        return [self[field] for field, name in self.priced.items() if name in EDITORS]

    def request(self) -> PlanRequest:
        data = self.cleaned_data
        prices = {name: data[field] for field, name in self.priced.items() if data[field] is not None}
        if not 1 <= len(prices) <= MOST_PRICES:
            raise Refused(f"Give from 1 to {MOST_PRICES} prices.")
        return PlanRequest(
            prices=prices,
            budget=data["budget"],
            metric=data["metric"] or DEFAULT_METRIC,
            judgement=data["judgement"] or None,
        )


@project_page(ANALYSTS)
def planner(request: HttpRequest, access: Access) -> HttpResponse:
    form = PlanForm(request.GET or None, access.project)
    context = {}
    if form.is_valid():
        with showing_refusals(form):
            context = showing(requesting.ask(access.project, form.request()))
    return TemplateResponse(request, "scoring/planner.html", {**context, "form": form})
