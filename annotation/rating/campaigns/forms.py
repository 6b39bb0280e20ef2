from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Count

from annotation.common.errors import Refused
from annotation.projects.members.finding import translators
from annotation.projects.models import Member, Project, Translation
from annotation.rating.campaigns.handing_out import MOST_COLUMNS, Design


@dataclass
class DocumentChoice:
    """A row of the form's table of documents, as last typed."""

    id: int
    name: str
    length: int
    chosen: bool
    first: str
    last: str


class DesignForm(forms.Form):
    translations = forms.ModelMultipleChoiceField(
        Translation.objects.none(),
        label="Translations to compare",
        help_text=f"1 to {MOST_COLUMNS}. Raters see them as numbered columns, in a balanced order.",
        error_messages={"required": "Choose at least one translation."},
        widget=forms.CheckboxSelectMultiple,
    )
    allow_gaps = forms.BooleanField(
        label="Show a translation even where it lacks some segments of the passage",
        help_text="Otherwise it is left out of that document. Gaps make a translation easy to recognise.",
        required=False,
    )
    raters = forms.ModelMultipleChoiceField(
        Member.objects.none(),
        label="Translators",
        error_messages={"required": "Choose at least one translator."},
        widget=forms.CheckboxSelectMultiple,
    )
    raters_per_document = forms.IntegerField(
        min_value=1,
        required=False,
        help_text="Those who have the document already count.",
        widget=forms.NumberInput({"placeholder": "Everyone"}),
    )
    start = forms.IntegerField(
        label="Start at segment", min_value=1, required=False, widget=forms.NumberInput({"placeholder": "1"})
    )
    length = forms.IntegerField(
        label="Segments to rate",
        min_value=1,
        required=False,
        widget=forms.NumberInput({"placeholder": "All"}),
    )

    def __init__(self, data: Any, project: Project) -> None:
        raters = [member.pk for member in translators(project)]
        translations = project.translations.all()
        preselected = list(translations) if len(translations) <= MOST_COLUMNS else []
        super().__init__(data, initial={"translations": preselected, "raters": raters})
        fields: dict[str, Any] = self.fields
        fields["translations"].queryset = translations
        fields["raters"].queryset = project.members.filter(pk__in=raters)
        documents = (
            project.documents.filter(exercise=None).annotate(length=Count("segments")).order_by("position")
        )
        self.documents = [
            DocumentChoice(
                pk,
                name,
                length,
                chosen=not self.is_bound or f"document-{pk}" in self.data,
                first=self.data.get(f"first-{pk}", "").strip(),
                last=self.data.get(f"last-{pk}", "").strip(),
            )
            for pk, name, length in documents.values_list("pk", "name", "length")
        ]

    def has_exceptions(self) -> bool:
        return any(each.first or each.last or not each.chosen for each in self.documents)

    def _passage(self, document: DocumentChoice) -> range:
        if not all(
            typed.isdecimal() and len(typed) < 10 for typed in (document.first, document.last) if typed
        ):
            raise Refused(f"Give the passage of {document.name} as whole numbers.")
        first = int(document.first or self.cleaned_data["start"] or 1)
        length = self.cleaned_data["length"] or document.length
        return range(first, int(document.last or min(document.length, first + length - 1)) + 1)

    def design(self) -> Design:
        return Design(
            translations=list(self.cleaned_data["translations"]),
            raters=list(self.cleaned_data["raters"]),
            passages={document.id: self._passage(document) for document in self.documents if document.chosen},
            raters_per_document=self.cleaned_data["raters_per_document"],
            allow_gaps=self.cleaned_data["allow_gaps"],
        )
