"""The coordinator's form for a link, and the form by which someone joins."""

from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone

from annotation.projects.models import Expertise, Project
from annotation.rating.models import OpenLink
from annotation.rating.open_links.joining import Application, wording_digest
from annotation.rating.open_links.platforms import ID_CHARACTERS, Arrival
from annotation.rating.open_links.questions import ANSWER_CHARACTERS, JoiningQuestion, read_questions
from annotation.rating.open_links.saved_links import TERMS

USUAL_LIFE = timedelta(days=14)


class OpenLinkForm(forms.ModelForm):  # type: ignore[type-arg]
    expertise = forms.ChoiceField(choices=[("", "Not stated"), *Expertise.choices], required=False)

    class Meta:
        model = OpenLink
        fields = ["campaign", *TERMS]
        labels = {
            "expires_at": "Expires at (UTC)",
            "passages": "Passages for each person",
            "consent": "Consent text",
            "needs_id": "Everyone must have a participant id",
            "practice_percent": "Pass mark of the practice, in percent",
            "failed_checks_to_stop": "Stop after this many failed checks",
            "stop_code": "Code for those who are stopped",
            "pay_unit": "Paid",
            "joins_per_network": "Joins from one network in 15 minutes",
        }
        help_texts = {
            "name": "Only coordinators see it.",
            "passages": "Practice and checks come on top. Leave it empty for the pool’s own limit.",
            "consent": "They must agree to it to join. Leave it empty to ask for none.",
            "questions": "One a line, with any choices after bars: Native language? | Czech | Other. "
            "A question that ends in (optional) may be passed over.",
            "needs_id": "Prolific and MTurk put it in the address. Anyone else must type it.",
            "practice_percent": "The share of your expectations to meet. Empty lets everyone pass.",
            "failed_checks_to_stop": "Each text with an expectation is one check. Empty stops no one.",
            "completion_code": "Such as the one from Prolific. If empty, each person gets their own.",
            "return_address": "Shown as a link at the end. {code} in it becomes the person’s code.",
            "joins_per_network": "A class often shares one network. For a crowd, 5 is plenty.",
        }
        widgets = {
            "expires_at": forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
            "consent": forms.Textarea({"rows": 5, "dir": "auto"}),
            "questions": forms.Textarea({"rows": 3, "dir": "auto"}),
        }

    def __init__(self, project: Project, data: Any, link: OpenLink | None = None) -> None:
        super().__init__(data, instance=link)
        if link:
            del self.fields["campaign"]
            return
        pools = project.campaigns.filter(is_pool=True)
        campaign: Any = self.fields["campaign"]
        campaign.queryset = pools
        campaign.empty_label = None
        campaign.label_from_instance = lambda pool: pool.name
        self.initial["campaign"] = pools.last()
        self.initial["expires_at"] = timezone.now() + USUAL_LIFE

    def clean_expires_at(self) -> Any:
        """The field has no seconds, and their loss is no change."""
        stored = self.instance.expires_at
        entered = self.cleaned_data["expires_at"]
        return stored if stored and stored.replace(second=0, microsecond=0) == entered else entered


def _answer_field(question: JoiningQuestion) -> forms.Field:
    is_required = not question.is_optional
    if not question.choices:
        widget = forms.TextInput({"dir": "auto", "autocomplete": "off"})
        return forms.CharField(
            label=question.wording, required=is_required, max_length=ANSWER_CHARACTERS, widget=widget
        )
    choices = [(choice, choice) for choice in question.choices]
    return forms.ChoiceField(
        label=question.wording, required=is_required, choices=choices, widget=forms.RadioSelect
    )


class JoiningForm(forms.Form):
    def __init__(self, link: OpenLink, arrival: Arrival, data: Any) -> None:
        self.wording = wording_digest(link)
        # What was ticked or typed for other words must not be taken for an answer to these.
        self.is_outdated = data is not None and data.get("wording") != self.wording
        super().__init__(None if self.is_outdated else data)
        self.arrival = arrival
        self.questions = {
            f"answer_{number}": question for number, question in enumerate(read_questions(link.questions), 1)
        }
        if link.consent:
            self.fields["consents"] = forms.BooleanField(label="I have read this, and I agree to take part")
        if link.needs_id and not arrival.participant_id:
            self.fields["participant_id"] = forms.CharField(
                label="Your participant id", max_length=ID_CHARACTERS
            )
        for name, question in self.questions.items():
            self.fields[name] = _answer_field(question)

    def application(self) -> Application:
        entered = self.cleaned_data
        return Application(
            wording_seen=self.wording,
            consents=entered.get("consents", False),
            answers={question.wording: entered[name] for name, question in self.questions.items()},
            participant_id=self.arrival.participant_id or entered.get("participant_id", ""),
            submission=self.arrival.submission,
        )
