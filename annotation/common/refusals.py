"""Showing a refusal on a page."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from annotation.common.errors import Refused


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
