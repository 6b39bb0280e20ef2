"""The form in which a segment's source and texts are corrected."""

from typing import Any, NamedTuple

from django import forms

from annotation.common.cleaning import clean_text
from annotation.corrections.changes import TextCorrection
from annotation.projects.models import Segment, Translation


class _Wording(NamedTuple):
    # None for the source.
    translation: Translation | None
    text: str


class SegmentForm(forms.Form):
    """Each wording has a hidden twin with what the page first showed, so that only what was typed counts."""

    def __init__(self, data: Any, segment: Segment) -> None:
        super().__init__(data)
        self.segment = segment
        self.wordings = {"source": _Wording(None, segment.source)}
        self.published = []
        # The translations that have this segment as one with the segment before.
        self.joined = []
        for text in segment.texts.select_related("translation").order_by("translation"):
            if text.is_joined:
                self.joined.append(text.translation)
            elif text.translation.is_published:
                self.published.append(text)
            else:
                self.wordings[f"text-{text.translation_id}"] = _Wording(text.translation, text.text)
        languages = segment.document.project.languages
        for name, (translation, wording) in self.wordings.items():
            attributes = {"rows": 2 + len(wording) // 110, **languages["target" if translation else "source"]}
            self.fields[name] = forms.CharField(
                label=translation.name if translation else "Source",
                initial=wording,
                required=False,
                strip=False,
                widget=forms.Textarea(attributes),
            )
            self.fields[f"was-{name}"] = forms.CharField(
                initial=wording, required=False, strip=False, widget=forms.HiddenInput
            )

    def corrections(self) -> list[TextCorrection]:
        corrections = []
        for name, (translation, _) in self.wordings.items():
            typed = self.cleaned_data[name]
            shown = self.cleaned_data[f"was-{name}"]
            if clean_text(typed) != clean_text(shown):
                translation_id = translation.pk if translation else None
                corrections.append(TextCorrection(self.segment.pk, translation_id, typed, replaces=shown))
        return corrections
