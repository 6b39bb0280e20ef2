"""The form in which a campaign is designed."""

from dataclasses import dataclass
from typing import Any

from django import forms

from annotation.common.errors import Refused
from annotation.common.limits import NAME_CHARACTERS
from annotation.projects.members.standing import Standing, standing_of
from annotation.projects.models import Member, Role, Translation
from annotation.rating.campaigns.design import FEWEST_PASSAGE_WORDS, MOST_COLUMNS, Design, design_of
from annotation.rating.campaigns.passages import Documents, passages_as_typed, read_passages
from annotation.rating.campaigns.supply_form import SupplyForm, supply_as_shown
from annotation.rating.campaigns.task_form import TaskForm
from annotation.rating.models import Campaign

LARGEST_NUMBER = 1_000_000


@dataclass
class DocumentChoice:
    """A row of the form's table of documents, as last typed."""

    id: int
    name: str
    length: int
    chosen: bool
    passages: str


def _rater_label(member: Member) -> str:
    standing = standing_of(member)
    return member.name if standing == Standing.AVAILABLE else f"{member.name} ({standing.label.lower()})"


def _optional_number(
    label: str, placeholder: str, help_text: str = "", lowest: int = 1
) -> forms.IntegerField:
    return forms.IntegerField(
        label=label,
        min_value=lowest,
        max_value=LARGEST_NUMBER,
        required=False,
        help_text=help_text,
        widget=forms.NumberInput({"placeholder": placeholder}),
    )


class DesignForm(TaskForm, SupplyForm):
    name = forms.CharField(label="Name of the campaign", max_length=NAME_CHARACTERS)
    translations = forms.ModelMultipleChoiceField(
        Translation.objects.none(),
        label="Translations to compare",
        help_text="Raters see them as numbered columns, in a balanced order.",
        error_messages={"required": "Choose at least one translation."},
        widget=forms.CheckboxSelectMultiple,
    )
    per_screen = forms.IntegerField(
        label="Translations on one screen",
        help_text="With more, a passage takes several screens, and all pairs meet about equally often.",
        min_value=1,
        max_value=MOST_COLUMNS,
        required=False,
        widget=forms.NumberInput({"placeholder": f"Up to {MOST_COLUMNS}"}),
    )
    allow_gaps = forms.BooleanField(
        label="Show a translation even where it lacks some segments of the passage",
        help_text="Otherwise it is left out of that passage. Gaps make a translation easy to recognise.",
        required=False,
    )
    raters = forms.ModelMultipleChoiceField(
        Member.objects.none(),
        label="Translators",
        help_text="With all of them ticked, those whom you invite later are included too.",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    raters_per_passage = _optional_number(
        "Raters per passage",
        "Everyone, or one in a pool",
        "Ratings that count, or are under way, are part of this number.",
    )
    start = _optional_number("Start at segment", "1")
    length = _optional_number("Segments to rate", "All")
    passage_words = _optional_number(
        "Cut into passages of about so many words",
        "Not cut",
        "Each passage is an assignment of its own. Segments are never split.",
        FEWEST_PASSAGE_WORDS,
    )

    def __init__(self, data: Any, campaign: Campaign) -> None:
        project = campaign.project
        translations = project.translations.all()
        if campaign.pk:
            self.saved = design_of(campaign)
        else:
            all_that_fit = translations if len(translations) <= MOST_COLUMNS else []
            self.saved = Design(frozenset(translation.pk for translation in all_that_fit))
        # Someone who has since left stays in a design that names them.
        self.all_raters = frozenset(
            member.pk
            for member in project.members.all()
            if (Role.TRANSLATOR in member.roles and not member.is_participant)
            or member.pk in (self.saved.raters or ())
        )
        initial = {
            "name": campaign.name,
            "translations": list(self.saved.translations),
            "per_screen": self.saved.per_screen,
            "allow_gaps": self.saved.allow_gaps,
            "raters": list(self.all_raters if self.saved.raters is None else self.saved.raters),
            "raters_per_passage": self.saved.raters_per_passage,
            "start": self.saved.start if self.saved.start > 1 else None,
            "length": self.saved.length,
            "passage_words": self.saved.passage_words,
            **supply_as_shown(self.saved),
        }
        super().__init__(data, project, self.saved.task, initial)
        fields: dict[str, Any] = self.fields
        fields["translations"].queryset = translations
        fields["raters"].queryset = project.members.filter(pk__in=self.all_raters)
        fields["raters"].label_from_instance = _rater_label
        documents = Documents(project)
        self.documents = [
            self._choice(pk, name, documents.lengths[pk]) for pk, name in documents.names.items()
        ]

    def _choice(self, document: int, name: str, length: int) -> DocumentChoice:
        if self.is_bound:
            chosen = f"document-{document}" in self.data
            passages = self.data.get(f"passages-{document}", "").strip()
        else:
            chosen = self.saved.documents is None or document in self.saved.documents
            passages = passages_as_typed(self.saved.own_passages.get(document, ()))
        return DocumentChoice(document, name, length, chosen, passages)

    def has_exceptions(self) -> bool:
        return any(document.passages or not document.chosen for document in self.documents)

    def _own_passages(self) -> dict[int, tuple[range, ...]]:
        """Those of documents that are retired or set aside are not in the form, and stay."""
        in_form = {document.id for document in self.documents}
        own = {key: passages for key, passages in self.saved.own_passages.items() if key not in in_form}
        for document in self.documents:
            try:
                passages = read_passages(document.passages) if document.chosen else ()
            except Refused as refusal:
                raise Refused(f"{document.name}: {refusal}") from None
            if passages:
                own[document.id] = passages
        return own

    def _chosen_documents(self) -> frozenset[int] | None:
        if all(document.chosen for document in self.documents):
            return None
        not_in_form = (self.saved.documents or frozenset()) - {document.id for document in self.documents}
        return not_in_form | {document.id for document in self.documents if document.chosen}

    def design(self) -> Design:
        data = self.cleaned_data
        translations = frozenset(translation.pk for translation in data["translations"])
        raters = frozenset(rater.pk for rater in data["raters"])
        if self.all_raters and not raters:
            raise Refused("Choose at least one translator.")
        return Design(
            translations=translations,
            raters=None if raters == self.all_raters else raters,
            raters_per_passage=data["raters_per_passage"],
            documents=self._chosen_documents(),
            start=data["start"] or 1,
            length=data["length"],
            passage_words=data["passage_words"],
            own_passages=self._own_passages(),
            allow_gaps=data["allow_gaps"],
            # Another late translation is another decision.
            anchors=self.saved.anchors if translations == self.saved.translations else None,
            task=self.task(),
            per_screen=data["per_screen"],
            budget=self.chosen_budget(),
            pool=self.pool_terms(),
        )
