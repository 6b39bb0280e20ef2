"""The error analysis as a project's settings have it."""

from collections.abc import Collection
from functools import lru_cache

from annotation.common.errors import Refused
from annotation.projects.models import Project
from scoring.errors.analysis import Analyser
from scoring.errors.conllu import Conllu
from scoring.errors.sentences import Spacy
from scoring.metrics import Unavailable
from scoring.reports.preferences import CONLLU, preferences_of

# A worker keeps the last model, and with it what it has tagged.
_spacy = lru_cache(1)(Spacy)


def analyser_for(project: Project, texts: Collection[str]) -> Analyser:
    """It falls back on lemmas, and says so, if the chosen source cannot tag every text."""
    chosen = preferences_of(project)
    reason = ""
    try:
        if chosen.tagger == CONLLU:
            return Analyser(project.target_language, texts, Conllu(chosen.tagged_sentences))
        if chosen.tagger:
            return Analyser(project.target_language, texts, _spacy(chosen.tagger, project.target_language))
    except Unavailable as error:
        reason = f"{error} "
    try:
        analyser = Analyser(project.target_language, texts)
    except Unavailable as error:
        raise Refused(str(error)) from None
    analyser.description = reason + analyser.description
    return analyser
