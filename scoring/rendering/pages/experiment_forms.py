"""The forms that ask for a tuning set and for reachability."""

from typing import Any

from django import forms

from annotation.projects.models import Kind, Project
from scoring.inputs.strategies import DEFAULT_ALPHA, STRATEGIES
from scoring.oracle import LEAST_OVERLAP, MOST_PARAPHRASES, MOST_TRANSLATIONS, OPERATIONS
from scoring.rendering.pages.forms import offer, set_choices, several
from scoring.reports.experiments import requests
from scoring.reports.experiments.requests import Reachability, TuningSet


class _ExperimentForm(forms.Form):
    documents = several("Documents", help_text="With none ticked, all.")

    def __init__(self, data: Any, project: Project, compared: str) -> None:
        """`compared` is the field in which translations are chosen."""
        kinds = dict(project.translations.values_list("name", "kind"))
        self.compared = compared
        self.translation_names = list(kinds)
        references = [name for name, kind in kinds.items() if kind != Kind.MACHINE]
        super().__init__(data, initial={compared: references[: requests.MOST_TRANSLATIONS_COMPARED]})
        documents = project.documents.filter(is_retired=False).values_list("name", flat=True)
        offer(self, documents=documents, **{compared: kinds})

    def clean(self) -> None:
        if len(self.cleaned_data.get(self.compared, ())) > requests.MOST_TRANSLATIONS_COMPARED:
            self.add_error(self.compared, f"Choose at most {requests.MOST_TRANSLATIONS_COMPARED}.")

    def given(self) -> dict[str, Any]:
        return {key: value for key, value in self.cleaned_data.items() if value not in ("", None, [])}


class TuningSetForm(_ExperimentForm):
    inputs = several("Inputs", required=True)
    strategy = forms.ChoiceField(
        choices=[(name, f"{name} · {meaning}") for name, meaning in STRATEGIES.items()]
    )
    anchor = forms.ChoiceField(required=False, help_text="Your own system’s translation of the source.")
    end = forms.ChoiceField(
        label="Of whole sets, take",
        choices=[("hardest", "The hardest"), ("easiest", "The easiest")],
        required=False,
    )
    by = forms.ChoiceField(
        label="Judged by", choices=[("bleu", "BLEU"), ("length", "Length")], required=False
    )
    alpha = forms.FloatField(
        label="Width of b1-sg’s penalty",
        initial=DEFAULT_ALPHA,
        min_value=0.01,
        max_value=1000,
        required=False,
    )

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data, project, "inputs")
        anchors = [(name, name) for name in self.translation_names]
        set_choices(self, "anchor", [("", "None: the other inputs"), *anchors])

    def parameters(self) -> TuningSet:
        return TuningSet(**self.given())


def _count(label: str, initial: int, lowest: int, highest: int, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(
        label=label, initial=initial, min_value=lowest, max_value=highest, required=False, help_text=help_text
    )


class ReachabilityForm(_ExperimentForm):
    table = forms.TypedChoiceField(label="Phrase table", coerce=int)
    references = several("References", required=True)
    together = forms.BooleanField(label="Also against all of them at once", required=False)
    operations = several("Operations")
    segments = _count("The first segments", requests.DEFAULT_SEGMENTS, 1, requests.MOST_SEGMENTS)
    beam = _count("Beam", 1, 1, requests.WIDEST_BEAM)
    translations = _count("Translations per phrase", MOST_TRANSLATIONS, 0, 10_000, "0 for all.")
    paraphrases = _count("Paraphrases per phrase", MOST_PARAPHRASES, 0, 10_000, "0 for all.")
    overlap = forms.FloatField(
        label="Overlap of a paraphrase",
        initial=LEAST_OVERLAP,
        min_value=0,
        max_value=1,
        required=False,
        help_text="0 inflates the bound.",
    )

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data, project, "references")
        self.fields["operations"].initial = OPERATIONS
        offer(self, operations=OPERATIONS)
        set_choices(self, "table", project.phrase_tables.order_by("-id").values_list("pk", "name"))

    def parameters(self) -> Reachability:
        return Reachability(**self.given())
