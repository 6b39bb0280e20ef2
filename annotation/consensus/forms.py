"""The forms that open a round and choose its panel."""

from typing import Any, NamedTuple

from django import forms
from django.db.models import Count, QuerySet
from django.http import QueryDict

from annotation.consensus.actions.rounds import LONGEST_NAME, RoundPlan, free_round_name
from annotation.consensus.models import PanelRole, Round
from annotation.projects.members.finding import translators
from annotation.projects.models import Document, Kind, Member, Project, Translation


class PanelChoice:
    """A part for each translator, as last chosen."""

    def __init__(self, data: QueryDict | None, project: Project, round: Round | None = None) -> None:
        seats = {seat.member: seat.part for seat in round.seats.select_related("member")} if round else {}
        self.parts: dict[Member, PanelRole] = {}
        for member in {**dict.fromkeys(translators(project)), **seats}:
            part = data.get(f"part-{member.pk}") if data else None
            if part not in PanelRole.values:
                part = seats.get(member, PanelRole.NONE)
            self.parts[member] = PanelRole(part)
        self.choices = PanelRole.choices


class DocumentOption(NamedTuple):
    document: Document
    is_chosen: bool


def choosable_documents(project: Project) -> QuerySet[Document]:
    return project.documents.filter(is_retired=False).annotate(length=Count("segments")).order_by("position")


def ticked_documents(data: QueryDict, project: Project) -> list[Document]:
    return [document for document in project.documents.all() if f"document-{document.pk}" in data]


class DraftOption(NamedTuple):
    translation: Translation
    is_chosen: bool
    # A member's id as the form sent it, or empty.
    author: str


class RoundForm(forms.Form):
    name = forms.CharField(
        label="Name",
        max_length=LONGEST_NAME,
        help_text="The published translation is called so too.",
    )
    shows_names = forms.BooleanField(
        label="The panel sees each other’s names", required=False, help_text="Otherwise they see pseudonyms."
    )
    are_independent = forms.BooleanField(
        label="I confirm that different people made these translations independently, "
        "without machine translation",
        help_text="Needed where no author is named, or the kind is not stated. That kind then becomes human.",
        required=False,
    )

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data, initial={"name": free_round_name(project)})
        self.panel = PanelChoice(data, project)
        self.documents = [
            DocumentOption(document, not self.is_bound or f"document-{document.pk}" in self.data)
            for document in choosable_documents(project)
        ]
        existing = project.translations.filter(kind__in=(Kind.HUMAN, Kind.NOT_STATED))
        existing = existing.annotate(length=Count("texts")).order_by("id")
        self.translations = [
            DraftOption(
                translation,
                f"draft-{translation.pk}" in self.data,
                self.data.get(f"author-{translation.pk}", ""),
            )
            for translation in existing.prefetch_related("authors")
        ]

    @property
    def has_all_documents(self) -> bool:
        return all(option.is_chosen for option in self.documents)

    def plan(self) -> RoundPlan:
        members = {str(member.pk): member for member in self.panel.parts}
        drafts = [option for option in self.translations if option.is_chosen]
        return RoundPlan(
            name=self.cleaned_data["name"],
            documents=[option.document for option in self.documents if option.is_chosen],
            panel=self.panel.parts,
            drafts={option.translation: members.get(option.author) for option in drafts},
            are_independent=self.cleaned_data["are_independent"],
            shows_names=self.cleaned_data["shows_names"],
        )
