from typing import Any

from django import forms

from annotation.common.cleaning import UNSTORABLE
from annotation.common.errors import Refused
from annotation.common.languages import base_language
from annotation.exchange.formats.bundle import in_file
from annotation.exchange.formats.decoding import check_size, decode, split_lines
from annotation.projects.access import Access
from annotation.projects.models import Project
from scoring.metrics.scorers import scorers
from scoring.rendering.pages.forms import several
from scoring.reports.preferences import CONLLU, data_sets, preferences_of, spacy_models

SCOPES = [
    ("", "The judgement that it is compared with"),
    ("pair", "Every data set of this language pair"),
    ("target", "Every data set of this target language"),
    ("all", "Every data set"),
]


class _SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class PreferencesForm(forms.Form):
    references = several(
        "References for the error profiles",
        help_text="With none ticked, an ORT or else the best rated human translation.",
    )
    tagger = forms.ChoiceField(label="Parts of speech", required=False)
    conllu = forms.Field(
        label="CoNLL-U files",
        required=False,
        widget=_SeveralFiles,
        help_text="The translations and post-edits as a tagger such as UDPipe writes them. "
        "They are added to earlier ones.",
    )
    scope = forms.ChoiceField(label="TerrorCat trains on", choices=SCOPES, required=False)
    left_out = several("Leaving out", help_text="Data sets of the projects whose results you may read.")
    metrics = several(
        "Neural and other metrics", help_text="They can take minutes. Each text is scored only once."
    )

    def __init__(self, data: Any, files: Any, project: Project, accesses: list[Access]) -> None:
        self.project, self.chosen, self.sets = project, preferences_of(project), data_sets(accesses)
        keys = {f"{key}:{name}": (key, name) for key, name in self.sets}
        initial = {
            name: getattr(self.chosen, name)
            for name in ("references", "tagger", "scope", "metrics", "left_out")
        }
        super().__init__(data, files, initial=initial)
        self.keys, self.lacks = keys, {each.label: each.lack() for each in scorers().values() if each.lack()}
        choices = {
            "references": project.translations.values_list("pk", "name"),
            "tagger": [
                ("", "None: lemmas only"),
                (CONLLU, "From CoNLL-U files"),
                *((each, f"spaCy: {each}") for each in spacy_models()),
            ],
            "left_out": [(typed, self.sets[key][1]) for typed, key in keys.items()],
            "metrics": [(name, each.label) for name, each in scorers().items() if not each.lack()],
        }
        for name, own in choices.items():
            self.fields[name].choices = own  # type: ignore[attr-defined]
        if not spacy_models():
            self.lacks["spaCy"] = (
                'Install the extra, pip install ".[tags]", and a model: python -m spacy download NAME'
            )

    def _tagged(self) -> dict[str, Any]:
        from scoring.errors.conllu import read_conllu

        found = dict(self.chosen.tagged_sentences)
        for file in self.cleaned_data["conllu"]:
            with in_file(file.name):
                check_size(file.size)
                try:
                    found.update(read_conllu(split_lines(UNSTORABLE.sub("\ufffd", decode(file.read())))))
                except ValueError as error:
                    raise Refused(str(error)) from None
        return found

    def values(self) -> dict[str, Any]:
        values = {name: self.cleaned_data[name] for name in ("tagger", "scope", "metrics", "left_out")}
        if self.cleaned_data["conllu"]:
            values |= {"tagger": CONLLU, "tagged_sentences": self._tagged()}
        sides = {"pair": ("source_language", "target_language"), "target": ("target_language",)}.get(
            values["scope"], ()
        )
        wanted = [
            list(key)
            for typed, key in self.keys.items()
            if typed not in values["left_out"]
            and all(
                base_language(getattr(self.sets[key][0], side)) == base_language(getattr(self.project, side))
                for side in sides
            )
        ]
        return values | {
            "references": list(map(int, self.cleaned_data["references"])),
            "training_sets": wanted if values["scope"] else None,
        }
