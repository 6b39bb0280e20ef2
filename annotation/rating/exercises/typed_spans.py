"""Expected errors as a coordinator types them, one a line.

major: the wrong words          minor Fluency/Grammar: the (2)          major: (omission)          none
"""

import re
from collections.abc import Iterable

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import name_key
from annotation.rating.protocols.spans import Span
from annotation.rating.protocols.typology import Typology

NONE = "none"
OMISSION = "(omission)"
# The number says which occurrence of the words is meant.
NUMBERED = re.compile(r"(.+?)\s+\((\d{1,4})\)")


def _occurrences(words: str, text: str) -> list[tuple[int, int]]:
    """Any white space matches any other, since a line of the form can hold no line break."""
    pattern = r"\s+".join(map(re.escape, words.split()))
    return [match.span() for match in re.finditer(pattern, text)]


def _place(words: str, text: str) -> tuple[int, int]:
    places = _occurrences(words, text)
    numbered = NUMBERED.fullmatch(words)
    if numbered and not places:
        places = _occurrences(numbered[1], text)[int(numbered[2]) - 1 : int(numbered[2])]
    if not places:
        raise Refused(f"The text does not have {quoted(words)}.")
    if len(places) > 1:
        raise Refused(
            f"The text has {quoted(words)} {counted(len(places), 'time')}. Add which, as in {words} (2)."
        )
    return places[0]


def _span(line: str, text: str, typology: Typology) -> Span:
    grade, _, words = map(str.strip, line.partition(":"))
    severity = next(
        (name for name in typology.severities if f"{name_key(grade)} ".startswith(f"{name} ")), None
    )
    if severity is None or not words:
        raise Refused(
            f"Start {quoted(line)} with a severity and a colon. They are {listed(typology.severities)}."
        )
    typed_category = name_key(grade).removeprefix(severity).strip()
    category = next((name for name in typology.categories if name_key(name) == typed_category), "")
    if typed_category and not category:
        raise Refused(f"There is no category {quoted(typed_category)}.")
    if name_key(words) == OMISSION:
        return Span(severity=severity, category=category)
    start, end = _place(words, text)
    return Span(start=start, end=end, text=text[start:end], severity=severity, category=category)


def read_typed_spans(typed: str, text: str, typology: Typology) -> list[Span] | None:
    """None if nothing is expected, and empty if the text should be found faultless."""
    lines = [line.strip() for line in typed.splitlines() if line.strip()]
    if not lines:
        return None
    if list(map(name_key, lines)) == [NONE]:
        return []
    return [_span(line, text, typology) for line in lines]


def _as_line(span: Span, text: str) -> str:
    words = OMISSION
    if span.start is not None:
        words = " ".join(span.text.split())
        starts = [start for start, _ in _occurrences(words, text)]
        if len(starts) > 1:
            words += f" ({max(1, sum(start <= span.start for start in starts))})"
    return f"{span.severity} {span.category}".strip() + f": {words}"


def spans_as_typed(spans: Iterable[Span], text: str) -> str:
    return "\n".join(_as_line(span, text) for span in spans) or NONE
