"""The page on which a project's error analysis and further metrics are set up."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from annotation.common.cleaning import UNSTORABLE
from annotation.common.errors import Refused
from annotation.common.languages import base_language
from annotation.common.refusals import showing_refusals
from annotation.exchange.formats.bundle import in_file
from annotation.exchange.formats.decoding import check_size, decode, split_lines
from annotation.projects.access import ANALYSTS, Access, accesses, project_page
from annotation.projects.models import Project
from scoring.rendering.pages.forms import set_choices, several
from scoring.reports.preferences import (
    CONLLU,
    DataSet,
    change_preferences,
    data_sets,
    preferences_of,
    spacy_models,
)

STORED_AS_CHOSEN = ("tagger", "scope", "metrics", "left_out")
SCOPES = [
    ("", "The judgement that it is compared with"),
    ("pair", "Every data set of this language pair"),
    ("target", "Every data set of this target language"),
    ("all", "Every data set"),
]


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
    scope = forms.ChoiceField(label="TerrorCat trains on", choices=SCOPES, required=False)
    left_out = several("Leaving out", help_text="Data sets of the projects whose results you may read.")
    metrics = several(
        "Neural and other metrics", help_text="They can take minutes. Each text is scored only once."
    )

    def __init__(self, data: Any, files: Any, project: Project, data_sets: list[DataSet]) -> None:
        # Here, since its package loads NumPy, which no other page needs.
        from scoring.metrics.scorers import scorers

        self.project = project
        self.data_sets = data_sets
        self.stored = preferences_of(project)
        initial = {name: getattr(self.stored, name) for name in ("references", *STORED_AS_CHOSEN)}
        super().__init__(data, files, initial=initial)

        taggers = [("", "None: lemmas only"), (CONLLU, "From CoNLL-U files")]
        taggers += [(model, f"spaCy: {model}") for model in spacy_models()]
        available = [(name, scorer.label) for name, scorer in scorers().items() if not scorer.lack()]
        set_choices(self, "references", project.translations.values_list("pk", "name"))
        set_choices(self, "tagger", taggers)
        set_choices(self, "left_out", [(data_set.key, data_set.label) for data_set in data_sets])
        set_choices(self, "metrics", available)

        self.lacks = {scorer.label: scorer.lack() for scorer in scorers().values() if scorer.lack()}
        if not spacy_models():
            self.lacks["spaCy"] = (
                'Install the extra, pip install ".[tags]", and a model: python -m spacy download NAME'
            )

    def _tagged_sentences(self) -> dict[str, object]:
        # Here, so that the web process loads NumPy only when it must.
        from scoring.errors.conllu import read_conllu

        sentences = dict(self.stored.tagged_sentences)
        for file in self.cleaned_data["conllu"]:
            with in_file(file.name):
                check_size(file.size)
                text = UNSTORABLE.sub("\ufffd", decode(file.read()))
                try:
                    sentences.update(read_conllu(split_lines(text)))
                except ValueError as error:
                    raise Refused(str(error)) from None
        return sentences

    def _is_in_scope(self, other: Project) -> bool:
        scope = self.cleaned_data["scope"]
        same_source = base_language(other.source_language) == base_language(self.project.source_language)
        same_target = base_language(other.target_language) == base_language(self.project.target_language)
        if scope == "pair":
            return same_source and same_target
        return same_target or scope == "all"

    def _training_sets(self) -> list[tuple[int, str]] | None:
        if not self.cleaned_data["scope"]:
            return None
        return [
            (data_set.project.pk, data_set.name)
            for data_set in self.data_sets
            if data_set.key not in self.cleaned_data["left_out"] and self._is_in_scope(data_set.project)
        ]

    def values(self) -> dict[str, object]:
        """By field of Preferences."""
        values = {name: self.cleaned_data[name] for name in STORED_AS_CHOSEN}
        values["references"] = [int(key) for key in self.cleaned_data["references"]]
        values["training_sets"] = self._training_sets()
        if self.cleaned_data["conllu"]:
            values["tagger"] = CONLLU
            values["tagged_sentences"] = self._tagged_sentences()
        return values


@project_page(ANALYSTS)
def methods(request: HttpRequest, access: Access) -> HttpResponse:
    readable = data_sets(accesses(request))
    form = PreferencesForm(request.POST or None, request.FILES or None, access.project, readable)
    if form.is_valid():
        with showing_refusals(form):
            change_preferences(access.project, access.actor, **form.values())
            messages.success(request, "Saved. The results are being brought up to date.")
            return redirect("methods", access.project.slug)
    return TemplateResponse(request, "scoring/methods.html", {"form": form})
