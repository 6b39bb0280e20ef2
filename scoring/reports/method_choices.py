"""What can be chosen for the error analysis and the further metrics, and what a choice comes to."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from annotation.common.cleaning import UNSTORABLE
from annotation.common.errors import Refused
from annotation.common.languages import base_language
from annotation.exchange.formats.bundle import in_file
from annotation.exchange.formats.decoding import check_size, decode, split_lines
from annotation.exchange.formats.files import File
from annotation.projects.models import Project
from scoring.reports.preferences import CONLLU, DataSet, change_preferences, preferences_of, spacy_models

SCOPES = {
    "": "The judgement that it is compared with",
    "pair": "Every data set of this language pair",
    "target": "Every data set of this target language",
    "all": "Every data set",
}


@dataclass(frozen=True)
class MethodChoices:
    """The fields are named as in Preferences."""

    references: list[int]
    tagger: str
    metrics: list[str]
    scope: str
    left_out: list[str]


def choices_of(project: Project) -> MethodChoices:
    stored = preferences_of(project)
    return MethodChoices(stored.references, stored.tagger, stored.metrics, stored.scope, stored.left_out)


def taggers() -> dict[str, str]:
    """Each with its label."""
    own = {"": "None: lemmas only", CONLLU: "From CoNLL-U files"}
    return own | {model: f"spaCy: {model}" for model in spacy_models()}


def installed_metrics() -> dict[str, str]:
    """Each with its label."""
    # Here, since its package loads NumPy, which no other page needs.
    from scoring.metrics.scorers import scorers

    return {name: scorer.label for name, scorer in scorers().items() if not scorer.lack()}


def _tagged_sentences(project: Project, files: Iterable[tuple[int, File]]) -> dict[str, object]:
    # Here, so that the web process loads NumPy only when it must.
    from scoring.errors.conllu import read_conllu

    sentences = dict(preferences_of(project).tagged_sentences)
    for size, file in files:
        with in_file(file.name):
            check_size(size)
            text = UNSTORABLE.sub("\ufffd", decode(file.read()))
            try:
                sentences.update(read_conllu(split_lines(text)))
            except ValueError as error:
                raise Refused(str(error)) from None
    return sentences


def _is_in_scope(project: Project, other: Project, scope: str) -> bool:
    same_source = base_language(other.source_language) == base_language(project.source_language)
    same_target = base_language(other.target_language) == base_language(project.target_language)
    if scope == "pair":
        return same_source and same_target
    return same_target or scope == "all"


def _training_sets(
    project: Project, choices: MethodChoices, readable: Collection[DataSet]
) -> list[tuple[int, str]] | None:
    if not choices.scope:
        return None
    return [
        (data_set.project.pk, data_set.name)
        for data_set in readable
        if data_set.key not in choices.left_out and _is_in_scope(project, data_set.project, choices.scope)
    ]


def choose_methods(
    project: Project,
    choices: MethodChoices,
    readable: Collection[DataSet],
    actor: str,
    conllu_files: Sequence[tuple[int, File]] = (),
) -> None:
    """`readable` is what the actor may read. Each file comes with its size, and adds to earlier ones."""
    values = vars(choices) | {"training_sets": _training_sets(project, choices, readable)}
    if conllu_files:
        values["tagger"] = CONLLU
        values["tagged_sentences"] = _tagged_sentences(project, conllu_files)
    change_preferences(project, actor, **values)
