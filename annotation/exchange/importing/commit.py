"""The one way in which files change a project."""

from collections import Counter
from dataclasses import dataclass, replace

from django.db import transaction

from annotation.exchange.formats.bundle import Bundle, in_file
from annotation.exchange.importing.documents import Placement
from annotation.exchange.importing.judgements import store_judgements, store_post_edits
from annotation.exchange.importing.ratings import store_ratings
from annotation.exchange.importing.texts import store_texts
from annotation.projects.errors import Refused
from annotation.projects.languages import base_language, language_name
from annotation.projects.models import Project
from annotation.projects.projects import lock
from annotation.projects.signals import data_changed
from annotation.projects.wording import counted, listed


@dataclass
class Summary:
    file_name: str
    holds: str
    # Counts by what was counted, in the singular.
    added: Counter[str]
    remarks: list[str]

    @property
    def changes(self) -> list[str]:
        return [counted(number, noun) for noun, number in self.added.items() if number]

    def lines(self) -> list[str]:
        outcome = f"New: {listed(self.changes, most=20)}." if self.changes else "Nothing is new."
        return [f"{self.file_name}: {self.holds}", *(f"  {line}" for line in [*self.remarks, outcome])]


def check_languages(project: Project, languages: tuple[str, str]) -> None:
    if list(map(base_language, languages)) != [
        *map(base_language, (project.source_language, project.target_language))
    ]:
        raise Refused(
            f"It is {' to '.join(map(language_name, languages))}, and the project is {project.language_pair}."
        )


@transaction.atomic
def import_bundle(project: Project, file_name: str, bundle: Bundle, *, dry_run: bool = False) -> Summary:
    """Adds all that the file holds, or nothing. A dry run is the same import, rolled back."""
    lock(project)
    bundle = replace(bundle, remarks=list(bundle.remarks))
    added = Counter[str](dict.fromkeys(["document", "segment", "translation", "translated segment"], 0))
    with in_file(file_name):
        if bundle.languages:
            check_languages(project, bundle.languages)
        placement = Placement(project, bundle, file_name, added)
        translations = store_texts(project, bundle, placement, added)
        for store in (store_ratings, store_judgements, store_post_edits):
            store(project, bundle, placement, translations, added)
    if dry_run:
        transaction.set_rollback(True)
    elif added.total():
        data_changed.send(Project, project=project)
    sizes = [
        counted(len(bundle.documents), "document"),
        counted(len(bundle.segments), "segment"),
        counted(len(bundle.translations), "translation"),
    ]
    if bundle.named_judgements:
        sizes = [counted(len(bundle.named_judgements), "judgement")]
    return Summary(file_name, f"{bundle.format_name}, with {listed(sizes)}.", added, bundle.remarks)
