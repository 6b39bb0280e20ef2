from collections import Counter
from dataclasses import dataclass, field

from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats.bundle import Bundle
from annotation.exchange.formats.choices import Choices
from annotation.exchange.importing.placement import Placement
from annotation.projects.models import Project, Translation


@dataclass
class ImportContext:
    """One bundle on its way into a project."""

    project: Project
    bundle: Bundle
    choices: Choices
    placement: Placement
    # Counts by what was counted, in the singular.
    added: Counter[str]
    # The project's translation for each of the file's names.
    translations: dict[str, Translation] = field(default_factory=dict)

    def translation_called(self, name: str) -> Translation:
        """The file's own, or else the project's.

        WMT's files end in their system, as in newstest.cs-en.onlineB.
        """
        if name in self.translations:
            return self.translations[name]
        known = list(self.project.translations.all())
        found = [each for each in known if name_key(each.name) == name_key(name)] or [
            each for each in known if name_key(each.name).endswith(f".{name_key(name)}")
        ]
        if len(found) != 1:
            raise Refused(
                f"The project has no translation {quoted(name)}, only {listed(known, 20) or 'none'}. "
                "Import the texts first."
            )
        self.translations[name] = found[0]
        return found[0]
