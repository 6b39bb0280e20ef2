"""The form that describes a translation."""

from typing import Any

from django import forms
from django.db.models import Q

from annotation.common.limits import NAME_CHARACTERS
from annotation.projects.members.standing import name_and_standing
from annotation.projects.models import STATED_KINDS, Kind, Member, Translation
from annotation.projects.texts.translations import possible_origins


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
        help_text="No one is given a translation that they wrote, and their ratings of it do not count.",
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, translation: Translation) -> None:
        initial = {
            "name": translation.name,
            "kind": translation.kind,
            "edited_from": translation.edited_from_id,
            "authors": translation.authors.all(),
        }
        super().__init__(data, initial=initial)
        fields: dict[str, Any] = self.fields
        project = translation.project
        fields["edited_from"].queryset = possible_origins(translation)
        fields["authors"].label_from_instance = name_and_standing
        fields["authors"].queryset = project.members.exclude(
            Q(roles=[]) & ~Q(pk__in=translation.authors.all())
        )
        if translation.kind == Kind.NOT_STATED:
            fields["kind"].choices = [(Kind.NOT_STATED.value, Kind.NOT_STATED.label), *STATED_KINDS]
        if translation.is_published:
            fields["kind"].choices = Kind.choices
            fields["kind"].disabled = True
            del fields["edited_from"]
