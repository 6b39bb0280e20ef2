"""Error spans as a grid holds them: one field for each text, whose value is a JSON list."""

from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from annotation.common import limits
from annotation.common.cleaning import check_text
from annotation.common.errors import Refused
from annotation.common.phrasing import quoted
from annotation.common.words import pieces_of
from annotation.rating.protocols.typology import Typology

MOST_SPANS = 200
LONGEST_NOTE = 2000
LONGEST_FIELD = 10 * limits.SEGMENT_CHARACTERS

SpanSide = Literal["source", "translation"]
Offset = Annotated[int, Field(ge=0)]


class Span(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    side: SpanSide = "translation"
    # In code points, and the end is exclusive. An omission may have neither.
    start: Offset | None = None
    end: Offset | None = None
    # The words between them. They prove that the offsets are of the wording that is stored with them.
    text: str = ""
    # Both are empty until the rater has graded the error.
    severity: str = ""
    category: str = ""
    note: Annotated[str, Field(max_length=LONGEST_NOTE)] = ""
    # What the rater would write in place of the words.
    correction: str | None = None
    origin: Literal["rater", "suggested"] = "rater"


_SPANS: TypeAdapter[list[Span]] = TypeAdapter(Annotated[list[Span], Field(max_length=MOST_SPANS)])


def read_spans(value: str) -> list[Span]:
    try:
        return _SPANS.validate_json(value)
    except ValidationError as error:
        raise Refused(f"These are no error spans: {error.errors()[0]['msg']}.") from None


def spans_as_value(spans: Iterable[Span]) -> str:
    return _SPANS.dump_json(list(spans)).decode()


def is_in_place(span: Span, wording: str) -> bool:
    if span.start is None or span.end is None:
        return span.start is span.end and not span.text
    return span.start < span.end <= len(wording) and wording[span.start : span.end] == span.text


def check_spans(value: str, typology: Typology, wordings: Mapping[str, str]) -> None:
    """`wordings` has the sides that may be marked."""
    if len(value) > LONGEST_FIELD:
        raise Refused("The marks of one text are too long.")
    for span in read_spans(value):
        check_text(span.note)
        check_text(span.correction or "")
        if span.side not in wordings:
            raise Refused("Errors cannot be marked in the source here.")
        if not is_in_place(span, wordings[span.side]):
            raise Refused(f"The mark {quoted(span.text)} is not at that place in the text. Reload the page.")
        if span.severity and span.severity not in typology.severities:
            raise Refused(f"There is no severity {quoted(span.severity)}.")
        if span.category and span.category not in typology.categories:
            raise Refused(f"There is no category {quoted(span.category)}.")


def is_graded(span: Span, typology: Typology) -> bool:
    return bool(span.severity and (span.category or not typology.categories))


def _is_omission(span: Span) -> bool:
    return span.start is None or span.side == "source"


def is_found(error: Span, marked: Iterable[Span]) -> bool:
    """Whether any of the marks touches the error's words. Any omission finds one that has no position."""
    for span in marked:
        if error.start is None or span.start is None:
            if _is_omission(error) and _is_omission(span):
                return True
        elif span.side == error.side and span.start < (error.end or 0) and error.start < (span.end or 0):
            return True
    return False


def penalty_of(spans: Iterable[Span], typology: Typology) -> float:
    # Tenths do not add up exactly.
    return round(sum(typology.weight(span.severity, span.category) for span in spans), 6)


def spans_from_edit(text: str, post_edit: str) -> list[Span]:
    """An ungraded span for each run of changed words. Words that were only put in are an omission."""
    pieces = pieces_of(text)
    places = [place for place, piece in enumerate(pieces) if not piece.isspace()]
    offsets = [0, *accumulate(map(len, pieces))]
    new_pieces = pieces_of(post_edit)
    new_places = [place for place, piece in enumerate(new_pieces) if not piece.isspace()]
    old_words = [pieces[place] for place in places]
    new_words = [new_pieces[place] for place in new_places]
    spans = []
    for change, first, stop, new_first, new_stop in SequenceMatcher(
        None, old_words, new_words, False
    ).get_opcodes():
        if change == "equal":
            continue
        correction = ""
        if new_first < new_stop:
            correction = "".join(new_pieces[new_places[new_first] : new_places[new_stop - 1] + 1])
        if first == stop:
            spans.append(Span(correction=correction, origin="suggested"))
        else:
            start = offsets[places[first]]
            end = offsets[places[stop - 1] + 1]
            spans.append(
                Span(start=start, end=end, text=text[start:end], correction=correction, origin="suggested")
            )
    return spans[:MOST_SPANS]
