from typing import Any

from django import forms
from django.db.models import Count
from django.http import QueryDict

from annotation.consensus.actions.rounds import LONGEST_NAME, RoundPlan
from annotation.consensus.models import PanelRole, Round
from annotation.projects.members.finding import translators
from annotation.projects.models import Kind, Member, Project


class PanelChoice:
    """A part for each translator, as last chosen."""

    def __init__(self, data: QueryDict | None, project: Project, round: Round | None = None) -> None:
        seats = {seat.member: seat.part for seat in round.seats.select_related("member")} if round else {}
        self.parts: dict[Member, PanelRole] = {}
        for member in {**dict.fromkeys(translators(project)), **seats}:
            typed = data.get(f"part-{member.pk}") if data else None
            self.parts[member] = PanelRole(
                typed if typed in PanelRole.values else seats.get(member, PanelRole.NONE)
            )
        self.choices = PanelRole.choices


class RoundForm(forms.Form):
    name = forms.CharField(
        label="Name",
        initial="ORT",
        max_length=LONGEST_NAME,
        help_text="The published translation is called so too.",
    )
    shows_names = forms.BooleanField(
        label="The panel sees each other’s names", required=False, help_text="Otherwise they see pseudonyms."
    )
    are_independent = forms.BooleanField(
        label="Where no author is named, "
        "I confirm that different people made these translations independently",
        required=False,
    )

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        self.panel = PanelChoice(data, project)
        documents = project.documents.annotate(length=Count("segments")).order_by("position")
        self.documents = [
            (each, not self.is_bound or f"document-{each.pk}" in self.data) for each in documents
        ]
        existing = project.translations.filter(kind=Kind.HUMAN).annotate(length=Count("texts")).order_by("id")
        self.translations = [
            (each, f"draft-{each.pk}" in self.data, self.data.get(f"author-{each.pk}", ""))
            for each in existing.prefetch_related("authors")
        ]

    def plan(self) -> RoundPlan:
        members = {str(member.pk): member for member in self.panel.parts}
        return RoundPlan(
            self.cleaned_data["name"],
            [document for document, is_chosen in self.documents if is_chosen],
            self.panel.parts,
            {
                translation: members.get(author)
                for translation, is_chosen, author in self.translations
                if is_chosen
            },
            self.cleaned_data["are_independent"],
            self.cleaned_data["shows_names"],
        )
