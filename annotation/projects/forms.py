from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from django import forms
from django.contrib import messages
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from annotation.projects import languages
from annotation.projects.errors import Refused
from annotation.projects.limits import NAME_CHARACTERS, SEGMENT_CHARACTERS
from annotation.projects.models import STATED_KINDS, Kind, Member, Project, Translation
from annotation.projects.projects import ProjectDetails
from annotation.projects.rubric import DEFAULT_GUIDELINES, DEFAULT_RUBRIC, Rubric


@contextmanager
def showing_refusals(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Turns a refusal into an error of the form, which keeps all that was typed."""
    try:
        yield
    except Refused as refusal:
        form.add_error(field, str(refusal))


@contextmanager
def telling_refusals(request: HttpRequest) -> Iterator[None]:
    """Turns a refusal into a message on the next page."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))


class AccountForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=NAME_CHARACTERS)
    username = forms.CharField(
        label="User name or e-mail",
        max_length=100,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text="At least 10 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    repeated = forms.CharField(
        label="Password again", strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def clean(self) -> None:
        repeated = self.cleaned_data.pop("repeated", None)
        if self.cleaned_data.get("password", repeated) != repeated:
            self.add_error("repeated", "The two passwords differ.")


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
        def typed(tag: str) -> str:
            return languages.language_names().get(tag, tag)

        return cls(
            initial={
                "name": project.name,
                "source_language": typed(project.source_language),
                "target_language": typed(project.target_language),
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
        typed = self.cleaned_data
        return ProjectDetails(
            typed["name"],
            typed["source_language"],
            typed["target_language"],
            typed["guidelines"].replace("\r\n", "\n"),
            Rubric.from_lines(typed["categories"], typed["lowest"], typed["highest"]),
            typed["currency"],
        )


class TranslationForm(forms.Form):
    name = forms.CharField(max_length=NAME_CHARACTERS, help_text="Raters never see it.")
    kind = forms.ChoiceField(choices=STATED_KINDS, help_text="Every kind but machine serves as a reference.")
    edited_from = forms.ModelChoiceField(
        Translation.objects.none(),
        label="Post-edited from",
        required=False,
        empty_label="Not known, or not post-edited",
        help_text="Results are flagged where that system is scored against this translation.",
    )
    authors = forms.ModelMultipleChoiceField(
        Member.objects.none(),
        required=False,
        help_text="No one is given a translation that they wrote.",
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, translation: Translation) -> None:
        initial = {
            "name": translation.name,
            "kind": translation.kind,
            "edited_from": translation.edited_from_id,
        }
        super().__init__(data, initial={**initial, "authors": translation.authors.all()})
        fields: dict[str, Any] = self.fields
        project = translation.project
        fields["edited_from"].queryset = project.translations.filter(kind=Kind.MACHINE).exclude(
            pk=translation.pk
        )
        fields["authors"].queryset = project.members.all()
        if translation.is_published:
            fields["kind"].choices, fields["kind"].disabled = Kind.choices, True
            del fields["edited_from"]
