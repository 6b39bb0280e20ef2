"""The part of a campaign's form that says what raters are shown and asked."""

from typing import Any

from django import forms

from annotation.projects.models import Project, Translation
from annotation.rating.campaigns.design import Task
from annotation.rating.judgements import suggestion_sets
from annotation.rating.models import ProtocolName, Suggesting
from annotation.rating.protocols.protocol import PROTOCOLS
from annotation.rating.protocols.typology import WMT_TYPOLOGY

PROTOCOL_MEANINGS = {
    ProtocolName.GRID: "a score for each category of the project's rubric, and a post-edit",
    ProtocolName.GRID_SPANS: "the same, with minor and major errors marked",
    ProtocolName.DA: "one score from 0 to 100",
    ProtocolName.ESA: "minor and major errors are marked, then a score from 0 to 100",
    ProtocolName.MQM: "errors are marked with severity and category, and the penalty is computed",
}


def _as_stored(typed: str) -> str:
    return typed.replace("\r\n", "\n").rstrip()


class TaskForm(forms.Form):
    protocol = forms.ChoiceField(
        label="What raters give each text",
        choices=[(name, f"{name.label}: {meaning}") for name, meaning in PROTOCOL_MEANINGS.items()],
        widget=forms.RadioSelect,
    )
    typology = forms.CharField(
        label="Severities, categories and weights",
        help_text="WMT's at first. Indent a subcategory. A weight follows a colon.",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 14, "spellcheck": "false"}),
    )
    guidelines = forms.CharField(
        label="Guidelines of its own",
        help_text="Leave it empty for those that come with the protocol or, for categories, the project's.",
        required=False,
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
    )
    reference = forms.ModelChoiceField(
        Translation.objects.none(), label="Show a reference", empty_label="None", required=False
    )
    hides_source = forms.BooleanField(label="Show it in place of the source", required=False)
    suggestions = forms.ChoiceField(label="Suggest errors from", required=False)
    percent_unsuggested = forms.IntegerField(
        label="Percent of assignments without them",
        help_text="These show how far suggestions sway raters, and how much time they save.",
        min_value=0,
        max_value=99,
    )

    def __init__(self, data: Any, project: Project, saved: Task, initial: dict[str, Any]) -> None:
        own_initial = {
            "protocol": saved.protocol,
            "typology": saved.typology or WMT_TYPOLOGY,
            "guidelines": saved.guidelines,
            "reference": saved.reference_id,
            "hides_source": saved.hides_source,
            "suggestions": saved.suggestion_set_id or saved.suggesting,
            "percent_unsuggested": saved.percent_unsuggested,
        }
        super().__init__(data, initial=initial | own_initial)
        sets = suggestion_sets(project).values_list("pk", "name", "is_metric")
        fields: dict[str, Any] = self.fields
        fields["reference"].queryset = project.translations.all()
        fields["suggestions"].choices = [
            ("", "Nowhere"),
            (Suggesting.POST_EDITS, "The project's post-edits"),
            *(
                (pk, f"{'Model-labelled' if is_metric else 'Imported'}: {name}")
                for pk, name, is_metric in sets
            ),
        ]

    def task(self) -> Task:
        """What the chosen protocol has no use for is dropped, since the page hides those fields."""
        data = self.cleaned_data
        protocol = PROTOCOLS[data["protocol"]]
        typology = _as_stored(data["typology"])
        is_own_typology = protocol.has_typology and typology != _as_stored(WMT_TYPOLOGY)
        suggestions: str = data["suggestions"] if protocol.has_spans else ""
        is_imported = suggestions.isdecimal()
        return Task(
            protocol=data["protocol"],
            typology=typology if is_own_typology else "",
            guidelines=_as_stored(data["guidelines"]),
            reference_id=data["reference"].pk if data["reference"] else None,
            hides_source=data["hides_source"],
            suggesting=Suggesting.IMPORTED if is_imported else suggestions,
            suggestion_set_id=int(suggestions) if is_imported else None,
            percent_unsuggested=data["percent_unsuggested"],
        )
