"""Counts the actions that mark WMT's real error spans, beside Pearmut 1.1.6.

Every span is typed into the grid's state machine and checked. tests/browser/test_real_spans.py enters a
sample with the mouse, by the gestures that are counted here.

An action is a key, a click, or either end of a drag. Pearmut's count is read from its web/src/annotate.ts and
utils.ts: a click on each end of the span (one for an omission), a click on the severity, and in MQM two
drop-down lists of two clicks each (one list for Other). It cannot mark by keyboard.
"""

import json
import statistics
import subprocess
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from annotation.rating.protocols.typology import MINOR_AND_MAJOR, WMT_TYPOLOGY, Typology, read_typology
from benchmarks.support.measuring import report
from tests.static.test_javascript import FOLDER, NODE
from tests.support.real_spans import MarkedText, RealSpan, esa_texts, mqm_texts
from tests.support.services import DATA


@dataclass
class TypedSpan:
    span: RealSpan
    keys: int
    shifts: int
    words: int
    is_on_word_edges: bool
    is_right: bool

    @property
    def mouse_to_the_word(self) -> int:
        """A click or a drag, and one click that gives the whole grade."""
        return 3 if self.words > 1 else 2

    @property
    def mouse_to_the_letter(self) -> int:
        """Inside a word it takes Alt, and a drag for more than one letter."""
        if self.is_on_word_edges:
            return self.mouse_to_the_word
        return 4 if (self.span.end or 0) - (self.span.start or 0) > 1 else 3

    @property
    def in_pearmut(self) -> int:
        placing = 1 if self.span.start is None else 2
        lists = len(self.span.category.split("/")) if self.span.category else 0
        return placing + 1 + 2 * lists


def type_spans(texts: list[MarkedText], typology: Typology) -> list[TypedSpan]:
    """In reading order. Spans of white space alone have no word to name, and are left out."""
    rules = {
        "sides": ["translation", "source"] if typology.categories else ["translation"],
        "severities": typology.severities,
        "categories": typology.categories,
        "most_spans": 200,
    }
    pages = []
    spans = []
    for _, on_page in groupby(sorted(texts, key=attrgetter("page")), attrgetter("page")):
        page = []
        for marked in on_page:
            own = sorted(
                marked.spans, key=lambda span: (span.side == "source", span.start is None, span.start)
            )
            page.append(
                {"source": marked.source, "text": marked.text, "spans": [span._asdict() for span in own]}
            )
            spans += own
        pages.append(page)
    task = json.dumps({"rules": rules, "pages": pages})
    output = subprocess.check_output([NODE, FOLDER / "support" / "type-marks.js"], input=task, text=True)
    return [
        TypedSpan(span, **result) for span, result in zip(spans, json.loads(output), strict=True) if result
    ]


def compare(name: str, texts: list[MarkedText], typology: Typology, share_of_pearmut: float) -> None:
    typed = type_spans(texts, typology)
    print(f"{name}: {len(typed):,} of {sum(len(marked.spans) for marked in texts):,} spans")
    pearmut = statistics.mean(span.in_pearmut for span in typed)
    goal = round(share_of_pearmut * pearmut, 2)
    report("  Pearmut, mouse", pearmut, "")
    counts = {
        "mouse, to the word": [span.mouse_to_the_word for span in typed],
        "mouse, to the letter": [span.mouse_to_the_letter for span in typed],
        "keyboard, to the word": [span.keys for span in typed],
        "keyboard, to the word, with Shift as a key of its own": [span.keys + span.shifts for span in typed],
    }
    for way, actions in counts.items():
        report(f"  Ortolan, {way}", statistics.mean(actions), "", at_most=goal)
    inside_words = statistics.mean(not span.is_on_word_edges for span in typed)
    report("  Spans with an edge inside a word or in a space", 100 * inside_words, "%")
    report(
        "  Spans that came out otherwise than meant", sum(not span.is_right for span in typed), "", at_most=0
    )


def main() -> None:
    compare("MQM, TED talks", mqm_texts(DATA), read_typology(WMT_TYPOLOGY), 0.5)
    compare("ESA, WMT24", esa_texts(DATA), MINOR_AND_MAJOR, 1)


if __name__ == "__main__":
    main()
