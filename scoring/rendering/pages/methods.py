"""The page on which a project's error analysis and further metrics are set up."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from annotation.common.refusals import showing_refusals
from annotation.exchange.views.importing import files_of
from annotation.projects.access import ANALYSTS, Access, accesses, project_page
from annotation.projects.models import Project
from scoring.rendering.pages.forms import set_choices, several
from scoring.reports.method_choices import (
    SCOPES,
    MethodChoices,
    choices_of,
    choose_methods,
    installed_metrics,
    taggers,
)
from scoring.reports.preferences import (
    DataSet,
    data_sets,
    spacy_models,
)


class _SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class PreferencesForm(forms.Form):
    references = several(
        "References for the error profiles",
        help_text="With none ticked, an ORT or else the best rated human translation.",
    )
    tagger = forms.ChoiceField(label="Parts of speech", required=False)
    conllu = forms.Field(
        label="CoNLL-U files",
        required=False,
        widget=_SeveralFiles,
        help_text="The translations and post-edits as a tagger such as UDPipe writes them. "
        "They are added to earlier ones.",
    )
    scope = forms.ChoiceField(label="TerrorCat trains on", choices=list(SCOPES.items()), required=False)
    left_out = several("Leaving out", help_text="Data sets of the projects whose results you may read.")
    metrics = several(
        "Neural and other metrics", help_text="They can take minutes. Each text is scored only once."
    )

    def __init__(self, data: Any, files: Any, project: Project, data_sets: list[DataSet]) -> None:
        # Here, since its package loads NumPy, which no other page needs.
        from scoring.metrics.scorers import scorers

        super().__init__(data, files, initial=vars(choices_of(project)))
        set_choices(self, "references", project.translations.values_list("pk", "name"))
        set_choices(self, "tagger", taggers().items())
        set_choices(self, "left_out", [(data_set.key, data_set.label) for data_set in data_sets])
        set_choices(self, "metrics", installed_metrics().items())

        self.lacks = {scorer.label: scorer.lack() for scorer in scorers().values() if scorer.lack()}
        if not spacy_models():
            self.lacks["spaCy"] = (
                'Install the extra, pip install ".[tags]", and a model: python -m spacy download NAME'
            )

    def choices(self) -> MethodChoices:
        data = self.cleaned_data
        references = [int(key) for key in data["references"]]
        return MethodChoices(references, data["tagger"], data["metrics"], data["scope"], data["left_out"])


@project_page(ANALYSTS)
def methods(request: HttpRequest, access: Access) -> HttpResponse:
    readable = data_sets(accesses(request))
    form = PreferencesForm(request.POST or None, request.FILES or None, access.project, readable)
    if form.is_valid():
        with showing_refusals(form):
            choose_methods(access.project, form.choices(), readable, access.actor, files_of(request))
            messages.success(request, "Saved. The results are being brought up to date.")
            return redirect("methods", access.project.slug)
    return TemplateResponse(request, "scoring/methods.html", {"form": form})
