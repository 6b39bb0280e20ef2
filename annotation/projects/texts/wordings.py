"""The wordings that sources and texts had before they were corrected."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from annotation.common.sameness import is_same_text
from annotation.projects.models import Correction, Project


class TextKey(NamedTuple):
    segment_id: int
    # None for the source.
    translation_id: int | None = None


class EarlierWording(NamedTuple):
    text: str
    # Whether a coordinator has since asked for the text to be rated again.
    is_outdated: bool


class Seen(NamedTuple):
    """What a rater had before them, as `SeenWordings` stores it. None is the present wording."""

    source: str | None = None
    text: str | None = None
    is_outdated: bool = False

    @classmethod
    def of(cls, source: EarlierWording | None, text: EarlierWording | None) -> "Seen":
        return cls(
            source=source.text if source else None,
            text=text.text if text else None,
            is_outdated=any(wording.is_outdated for wording in (source, text) if wording),
        )


PRESENT = Seen()


def _before(corrections: list[Correction]) -> EarlierWording | None:
    """The wording before these corrections of one text, unless they have led back to it."""
    if not corrections or corrections[0].old == corrections[-1].new:
        return None
    return EarlierWording(corrections[0].old, any(correction.rate_again for correction in corrections))


class WordingHistory:
    def __init__(self, corrections: Iterable[Correction]) -> None:
        """`corrections` are in the order in which they were made, and go on to the latest."""
        self.corrections: dict[TextKey, list[Correction]] = defaultdict(list)
        for correction in corrections:
            self.corrections[TextKey(correction.segment_id, correction.translation_id)].append(correction)

    @classmethod
    def of(cls, project: Project) -> "WordingHistory":
        return cls(Correction.objects.filter(segment__document__project=project))

    def first(self, key: TextKey) -> EarlierWording | None:
        return _before(self.corrections.get(key, []))

    def reading_as(self, key: TextKey, text: str) -> EarlierWording | None:
        """The latest earlier wording that a file's text is. None if it is the present one, or unknown."""
        corrections = self.corrections.get(key)
        if not corrections or is_same_text(text, corrections[-1].new):
            return None
        for index in reversed(range(len(corrections))):
            if is_same_text(text, corrections[index].old):
                return _before(corrections[index:])
        return None

    def is_present(self, key: TextKey, text: str) -> bool:
        """Whether the text is what the latest correction made of it."""
        return key in self.corrections and is_same_text(text, self.corrections[key][-1].new)

    def seen(self, key: TextKey, source: str | None, text: str | None) -> Seen:
        """For a file that has this source and this text. None is what it does not say."""
        if not self.corrections:
            return PRESENT
        earlier_source = self.reading_as(TextKey(key.segment_id), source) if source else None
        earlier_text = None if text is None else self.reading_as(key, text)
        return Seen.of(earlier_source, earlier_text)
