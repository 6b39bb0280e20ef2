"""The forms that filter a report and ask a question, and what the results pages' forms share."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.http import HttpRequest

from annotation.projects.models import Document, Expertise, Kind, Project
from annotation.rating.judgements import campaign_judgements
from annotation.rating.models import Assignment
from annotation.rating.scope import Scope
from scoring.reports.questions import COMBINES, METRIC_LABELS, STATISTICS, Question, group_name

# More are too many to find one among, and take seconds to draw.
MOST_CHECKBOXES = 200


class NamesOnLines(forms.Textarea):
    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        lines = (line.strip() for typed in data.getlist(name) for line in typed.splitlines())
        return [line for line in lines if line]

    def format_value(self, value: Any) -> str:
        return "\n".join(value or [])


def several(label: str, *, required: bool = False, help_text: str = "") -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label, required=required, help_text=help_text, widget=forms.CheckboxSelectMultiple
    )


def set_choices(form: forms.Form, field: str, choices: Iterable[tuple[object, str]]) -> None:
    form.fields[field].choices = choices  # type: ignore[attr-defined]


def offer(form: forms.Form, **names_by_field: Iterable[str]) -> None:
    for field, names in names_by_field.items():
        choices = [(name, name) for name in names]
        if len(choices) > MOST_CHECKBOXES and isinstance(form.fields[field], forms.MultipleChoiceField):
            form.fields[field].widget = NamesOnLines({"rows": 3, "placeholder": "A name on each line"})
        set_choices(form, field, choices)


def chosen_document(request: HttpRequest, documents: Sequence[Document]) -> Document:
    """The one that the address names, or else the first."""
    name = request.GET.get("document")
    return next((document for document in documents if document.name == name), documents[0])


def outside_judgements(project: Project) -> list[str]:
    """The names of those that are not by the rubric: imported sets, and campaigns with their own score."""
    return [
        *project.judgement_sets.filter(is_metric=False).values_list("name", flat=True),
        *(own.name for own in campaign_judgements(project) if own.has_scores),
    ]


class ScopeForm(forms.Form):
    expertise = several("Expertise")
    raters = several("Raters")
    documents = several("Documents")
    unfinished = forms.BooleanField(label="Count work that has not been submitted", required=False)

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        work = Assignment.objects.of(project).counted(unfinished=True)
        raters = work.order_by("member__pseudonym").values_list("member__pseudonym", flat=True).distinct()
        documents = project.documents.filter(pk__in=work.values("document")).values_list("name", flat=True)
        offer(self, expertise=Expertise.values, raters=raters, documents=documents)

    def scope(self) -> Scope:
        return Scope(**self.cleaned_data) if self.is_valid() else Scope()


class QuestionForm(forms.Form):
    metric = forms.ChoiceField(choices=METRIC_LABELS.items())
    references = several("References", required=True)
    combine = forms.ChoiceField(label="Several references combine by", choices=COMBINES.items())
    judgement = forms.ChoiceField(label="Judgement")
    expertise = forms.ChoiceField(label="Raters", choices=[("", "All"), *Expertise.choices], required=False)
    standardised = forms.BooleanField(label="Standardise each rater’s scores", required=False)
    statistic = forms.ChoiceField(choices=STATISTICS.items())
    other_metric = forms.ChoiceField(
        label="Compare with the metric", choices=[("", "The same"), *METRIC_LABELS.items()], required=False
    )
    other_references = several("Compare with the references", help_text="With none ticked, the same.")

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        rubric = project.rubric
        references = [
            *project.translations.exclude(kind=Kind.MACHINE).values_list("name", flat=True),
            *map(group_name, Expertise.values),
        ]
        judgements = dict.fromkeys([*outside_judgements(project), rubric.overall.key, *rubric.keys])
        offer(self, references=references, other_references=references, judgement=judgements)

    def question(self) -> Question:
        return Question(**{key: value for key, value in self.cleaned_data.items() if value})
