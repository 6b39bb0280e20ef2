"""The form that creates an account."""

from django import forms
from django.contrib.auth.password_validation import validate_password

from annotation.common.limits import NAME_CHARACTERS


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
