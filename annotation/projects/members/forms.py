"""The forms that invite people and change a member."""

from dataclasses import replace
from typing import Any, Self

from django import forms
from django.conf import settings

from annotation.common.errors import Refused
from annotation.common.limits import NAME_CHARACTERS
from annotation.projects.members.inviting import Person
from annotation.projects.members.rates import Rate, check_currency, read_rate
from annotation.projects.members.roster import read_roster
from annotation.projects.models import Expertise, Member, PayUnit, Project, Role


class ExpertiseAndPayForm(forms.Form):
    """What one person and a whole list have in common."""

    expertise = forms.ChoiceField(choices=[("", "Not stated"), *Expertise.choices], required=False)
    rate = forms.CharField(
        required=False, widget=forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})
    )
    pay_unit = forms.ChoiceField(label="Paid", choices=PayUnit.choices, required=False)

    def __init__(self, project: Project, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.project = project

    def clean_rate(self) -> Rate | None:
        if not self.cleaned_data["rate"]:
            return None
        try:
            rate = read_rate(self.cleaned_data["rate"])
            check_currency(rate.currency, self.project.currency, "the project’s pay")
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return rate

    def person(self) -> Person:
        data = self.cleaned_data
        person = Person(
            data.get("name", ""),
            data.get("roles", [Role.TRANSLATOR]),
            data["expertise"],
            data.get("email", ""),
            pay_unit=data["pay_unit"] or PayUnit.HOUR,
        )
        if rate := data["rate"]:
            return replace(person, rate=rate.amount, pay_unit=rate.unit or person.pay_unit)
        return person


class MemberForm(ExpertiseAndPayForm):
    name = forms.CharField(max_length=NAME_CHARACTERS, widget=forms.TextInput({"autocomplete": "off"}))
    email = forms.EmailField(label="E-mail (optional)", required=False, max_length=254)
    roles = forms.MultipleChoiceField(
        choices=Role.choices, initial=[Role.TRANSLATOR], required=False, widget=forms.CheckboxSelectMultiple
    )

    @classmethod
    def showing(cls, member: Member, data: Any) -> Self:
        initial = {name: getattr(member, name) for name in cls.base_fields}
        rate = "" if member.rate is None else f"{member.rate:.4f}".removesuffix("00").removesuffix(".00")
        return cls(member.project, data, initial={**initial, "rate": rate})


class SendingForm(forms.Form):
    send = forms.BooleanField(
        label="E-mail the link, where there is an address", required=False, initial=True
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.SENDS_EMAIL:
            del self.fields["send"]


class InviteForm(MemberForm, SendingForm):
    def clean_roles(self) -> list[str]:
        if not self.cleaned_data["roles"]:
            raise forms.ValidationError("Choose at least one role.")
        return list(self.cleaned_data["roles"])


class RosterForm(ExpertiseAndPayForm, SendingForm):
    roster = forms.CharField(
        label="One translator per line",
        max_length=200_000,
        help_text="A name and, if you like, an e-mail address, an expertise "
        "(professional, student or layman) and a rate. "
        "Rows from a spreadsheet, with their header, and the address line of an e-mail "
        "can be pasted as they are.",
        widget=forms.Textarea(
            {"rows": 10, "placeholder": "Sample Translator, sample@example.org, professional, 25"}
        ),
    )

    def people(self, remarks: list[str]) -> list[Person]:
        return read_roster(self.cleaned_data["roster"], self.person(), self.project.currency, remarks)
