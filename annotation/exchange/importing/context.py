"""What the steps of an import share."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats.bundle import Bundle
from annotation.exchange.formats.choices import Choices
from annotation.exchange.importing.placement import Placement
from annotation.projects.members.imported_raters import add_raters, known_raters, remember_names
from annotation.projects.models import Member, Project, TranslatedSegment, Translation
from annotation.projects.texts.stored_joins import ProjectJoins, history_of_runs
from annotation.projects.texts.wordings import WordingHistory
from annotation.rating.models import Assignment

# As in newstest2016.uedin-nmt.4361.cs-en: a test set, the system, its submission's number and the languages.
WMT_NAME = re.compile(
    r"(?:[^.]*test[^.]*\.)?(?:[a-z]{2}-[a-z]{2}\.)?(.+?)(?:\.\d{4}|\.0)?(?:\.[a-z]{2}-[a-z]{2})?"
)


def _system_in(name: str) -> str:
    """Without what WMT puts around a name. Google's files spell one reference ref, refA and ref-A."""
    system = WMT_NAME.fullmatch(name)
    return re.sub(r"^ref[-_.]?a?$", "ref", system[1] if system else name)


def _translations_meant(name: str, known: list[Translation], language: str) -> list[Translation]:
    """Those that fit the strictest of the ways in which a table may spell a translation's name."""
    wanted = name_key(name)
    # A table may name a system by its file, which has a folder or an ending that the translation lacks.
    stem = wanted.rpartition("/")[2].removesuffix(".txt").removesuffix(f".{language.lower()}")
    names = {translation: name_key(translation.name) for translation in known}
    return (
        [translation for translation in known if names[translation] == wanted]
        or [translation for translation in known if names[translation] == stem]
        or [translation for translation in known if names[translation].endswith(f".{wanted}")]
        or [translation for translation in known if _system_in(names[translation]) == _system_in(stem)]
    )


@dataclass
class ImportContext:
    """One bundle on its way into a project."""

    project: Project
    file_name: str
    bundle: Bundle
    choices: Choices
    placement: Placement
    # Counts by what was counted, in the singular.
    added: Counter[str]
    actor: str
    # The project's translation for each of the file's names.
    translations: dict[str, Translation] = field(default_factory=dict)
    # Of the members whose ratings or judgements the file has.
    rater_ids: set[int] = field(default_factory=set)
    # Where the file has a wording from before a correction.
    earlier_wordings: list[str] = field(default_factory=list)

    def translation_called(self, name: str) -> Translation:
        """The file's own translation of this name, or else the project's."""
        if name in self.translations:
            return self.translations[name]
        known = list(self.project.translations.all())
        matches = _translations_meant(name, known, self.project.target_language)
        if len(matches) != 1:
            raise Refused(
                f"The project has no translation {quoted(name)}, only {listed(known, 20) or 'none'}. "
                "Import the texts first."
            )
        self.translations[name] = matches[0]
        return matches[0]

    @cached_property
    def existing_texts(self) -> set[tuple[int, int]]:
        """The translation id and the segment id of every text. Only once the file's own are stored."""
        texts = TranslatedSegment.objects.filter(translation__project=self.project)
        return set(texts.values_list("translation", "segment"))

    @cached_property
    def joins(self) -> ProjectJoins:
        """Only once the file's own texts are stored."""
        return ProjectJoins(self.project)

    def history_for(self, assignment: Assignment) -> WordingHistory:
        """Of the texts as its rater saw them."""
        if assignment.joined and self.placement.history.corrections:
            return history_of_runs(assignment.document_id, assignment.joined)
        return self.placement.history

    def require_text(self, translation: Translation, segment_id: int) -> None:
        """A blank that someone has judged was an empty output, whatever the translation's kind."""
        if (translation.pk, segment_id) in self.existing_texts:
            return
        was_blank, _ = translation.blanks.filter(segment=segment_id).delete()
        if not was_blank:
            raise Refused(f"{translation.name} has no text for that segment.")
        translation.texts.create(segment_id=segment_id, text="")
        self.existing_texts.add((translation.pk, segment_id))
        self.added["empty output"] += 1

    def raters(self, as_in_file: list[Member]) -> dict[str, Member]:
        """The member for each of the file's names. Those who are new to the project are stored."""
        members = known_raters(self.project, [rater.name for rater in as_in_file])
        remember_names(members)
        if invited := [member.label for member in members.values() if member.roles]:
            self.bundle.remarks.append(f"Among its raters are this project's own {listed(invited)}.")
        new: dict[str, Member] = {}
        for rater in as_in_file:
            if rater.name not in members:
                members[rater.name] = new.setdefault(name_key(rater.name), rater)
        if new:
            add_raters(self.project, list(new.values()))
        self.added["rater"] += len(new)
        self.rater_ids.update(member.pk for member in members.values())
        return members
