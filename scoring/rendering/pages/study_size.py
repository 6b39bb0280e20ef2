"""The page that says how many judgements are enough."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotation.common.refusals import showing_refusals
from annotation.projects.access import ANALYSTS, Access, project_page
from scoring.models import ReportKind
from scoring.reports import freshness, requesting
from scoring.reports.study_sizes import SizeQuestion, how_much_is_enough, pilots_in


class SizeForm(forms.Form):
    judgement = forms.ChoiceField(label="Going by")
    difference = forms.FloatField(label="Difference to detect, in points", min_value=0.001, max_value=1e9)
    translations = forms.IntegerField(label="Translations to compare", min_value=2, max_value=1000)
    power = forms.IntegerField(label="Chance to detect it, %", min_value=50, max_value=99, initial=80)
    hourly_rate = forms.FloatField(label="Pay per hour", min_value=0, max_value=1e9, required=False)


@project_page(ANALYSTS)
def study_size(request: HttpRequest, access: Access) -> HttpResponse:
    report = requesting.for_a_reader(access.project, ReportKind.RANKING)
    pilots = pilots_in(report)
    most_translations = max((pilot.translations for pilot in pilots.values()), default=2)
    form = SizeForm(request.GET or None, initial={"translations": most_translations})
    fields: dict[str, Any] = form.fields
    fields["judgement"].choices = [(name, name) for name in pilots]
    if access.coordinates:
        fields["hourly_rate"].widget.attrs["placeholder"] = "The raters' rates"
    context = {"report": report, "status": freshness.status(report), "form": form, "has_pilot": bool(pilots)}
    if form.is_valid():
        with showing_refusals(form):
            question = SizeQuestion(**form.cleaned_data)
            context["answer"] = how_much_is_enough(
                access.project, report, question, shows_pay=access.coordinates
            )
    return TemplateResponse(request, "scoring/study_size.html", context)
