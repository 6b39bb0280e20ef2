"""The form for a project's settings."""

from typing import Any, Self

from django import forms

from annotation.common import languages
from annotation.common.errors import Refused
from annotation.common.limits import NAME_CHARACTERS, SEGMENT_CHARACTERS
from annotation.projects.lifecycle import ProjectDetails
from annotation.projects.models import Project
from annotation.projects.rubric import DEFAULT_GUIDELINES, DEFAULT_RUBRIC, Rubric


class LanguageField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(widget=forms.TextInput({"list": "languages", "autocomplete": "off"}))

    def clean(self, value: Any) -> str:
        try:
            return languages.clean_language(super().clean(value))
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None


class ProjectForm(forms.Form):
    name = forms.CharField(label="Project name", max_length=NAME_CHARACTERS, help_text="Translators see it.")
    source_language = LanguageField()
    target_language = LanguageField()
    guidelines = forms.CharField(
        required=False,
        initial=DEFAULT_GUIDELINES,
        max_length=SEGMENT_CHARACTERS,
        help_text="Plain text, shown beside the grid. Do not name the translations here.",
        widget=forms.Textarea({"rows": 14}),
    )
    categories = forms.CharField(
        initial=DEFAULT_RUBRIC.to_lines(),
        max_length=SEGMENT_CHARACTERS,
        help_text="One per line: a name, a colon and what it means.",
        widget=forms.Textarea({"rows": 8}),
    )
    lowest = forms.IntegerField(label="Worst score", initial=DEFAULT_RUBRIC.lowest, min_value=0, max_value=99)
    highest = forms.IntegerField(
        label="Best score", initial=DEFAULT_RUBRIC.highest, min_value=1, max_value=100
    )

    currency = forms.CharField(
        label="Currency of pay", required=False, max_length=10, widget=forms.TextInput({"placeholder": "EUR"})
    )

    @classmethod
    def showing(cls, project: Project) -> Self:
        def name_of(tag: str) -> str:
            return languages.language_names().get(tag, tag)

        return cls(
            initial={
                "name": project.name,
                "source_language": name_of(project.source_language),
                "target_language": name_of(project.target_language),
                "guidelines": project.guidelines,
                "categories": project.rubric.to_lines(),
                "lowest": project.rubric.lowest,
                "highest": project.rubric.highest,
                "currency": project.currency,
            }
        )

    def language_names(self) -> list[str]:
        return list(languages.language_names().values())

    def details(self) -> ProjectDetails:
        data = self.cleaned_data
        return ProjectDetails(
            data["name"],
            data["source_language"],
            data["target_language"],
            data["guidelines"].replace("\r\n", "\n") if "guidelines" in self.data else None,
            Rubric.from_lines(data["categories"], data["lowest"], data["highest"]),
            data["currency"] if "currency" in self.data else None,
        )
