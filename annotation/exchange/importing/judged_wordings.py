"""Which wording a file's judgement is of, where the text has been corrected."""

from typing import NamedTuple

from annotation.common.phrasing import counted
from annotation.common.sameness import is_same_text
from annotation.exchange.formats.choices import JudgedWording
from annotation.exchange.formats.questions import Answer, Question
from annotation.exchange.importing.context import ImportContext
from annotation.projects.texts.wordings import PRESENT, EarlierWording, Seen, TextKey


class JudgedText(NamedTuple):
    seen: Seen
    # Whether the file does not have a corrected wording, so that it may be of any.
    is_assumed: bool = False


UNCORRECTED = JudgedText(PRESENT)


def _ask() -> Question:
    return Question(
        "It marks errors in a text that has been corrected, and does not say in which wording.",
        [
            Answer(label="As first imported", option="wording", value=JudgedWording.FIRST),
            Answer(label="As it reads now", option="wording", value=JudgedWording.PRESENT),
        ],
    )


def assumed_wording(context: ImportContext, key: TextKey) -> EarlierWording | None:
    """For a file that does not have the text. None is the present wording."""
    return context.placement.history.first(key) if context.choices.wording == JudgedWording.FIRST else None


def judged_text(
    context: ImportContext, key: TextKey, source: str | None, text: str | None, *, marked: set[TextKey]
) -> JudgedText:
    """`source` and `text` are None unless the file has them. `marked` has those with error spans."""
    history = context.placement.history
    wordings = []
    is_assumed = False
    for side, in_file in ((TextKey(key.segment_id), source), (key, text)):
        if in_file is not None:
            wordings.append(history.reading_as(side, in_file))
            continue
        if history.first(side):
            is_assumed = True
            if side in marked and context.choices.wording is None:
                raise _ask()
        wordings.append(assumed_wording(context, side))
    return JudgedText(Seen.of(*wordings), is_assumed)


def stated_wording(context: ImportContext, key: TextKey, seen: str, present: str) -> EarlierWording | None:
    """For a file that says what was judged before a correction, which may have been made elsewhere."""
    if not seen:
        return assumed_wording(context, key)
    if is_same_text(seen, present):
        return None
    return context.placement.history.reading_as(key, seen) or EarlierWording(seen, is_outdated=False)


def remark_on_assumed(count: int) -> str:
    return (
        f"The file does not say which wording it judges, and {counted(count, 'score is', 'scores are')} for "
        "corrected texts. They are taken to be of the present wording, unless you say otherwise (--wording)."
    )
