"""Spans that WMT's raters marked, entered with the mouse, come out with the same offsets and penalties."""

import random

import pytest
from playwright.sync_api import expect

from tests.support import studies
from tests.support.browsing import field, press
from tests.support.marking import drag, grade_button, text_at
from tests.support.real_spans import esa_texts, mqm_texts


def is_awkward(marked, span):
    return {
        "in the source": span.side == "source",
        "no place": span.start is None,
        "a tenth": span.category == "Fluency/Punctuation",
        "after an emoji": max(marked.text[: span.start or 0], default="") > "\uffff",
        "overlapping": any(
            other.start is not None and other != span and other.start < (span.start or 0) < other.end
            for other in marked.spans
        ),
    }


def sample_of(texts, count):
    """Some at random, and one for each kind of awkward span. An import would trim a text's ends."""
    marked_texts = [
        marked
        for marked in texts
        if 0 < len(marked.spans) < 5 and len(marked.text) < 400 and marked.text == marked.text.strip()
    ]
    random.Random(1).shuffle(marked_texts)
    awkward = {
        kind: marked
        for marked in marked_texts[count:]
        for span in marked.spans
        for kind, holds in is_awkward(marked, span).items()
        if holds
    }
    return marked_texts[:count] + list(awkward.values())


def enter_span(page, position, span):
    if span.start is None:
        page.locator(".segment").nth(position - 1).get_by_role("button", name="Omission", exact=True).click()
    else:
        text = text_at(page, position, column=0 if span.side == "source" else 1)
        drag(text, span.start, span.end - 1, by_letter=True)
    grade_button(page, span.severity, span.category).click()


@pytest.mark.parametrize(("protocol", "read_texts"), [("esa", esa_texts), ("mqm", mqm_texts)])
def test_real_spans_export_as_they_were_marked(site, data, protocol, read_texts):
    texts = sample_of(read_texts(data), count=8)
    grid = site.grid(
        [["source", "A"], *([marked.source, marked.text] for marked in texts)], protocol=protocol
    )
    page = grid.page
    for position, marked in enumerate(texts, 1):
        for span in marked.spans:
            enter_span(page, position, span)
        if protocol == "esa":
            grid.type(f"{marked.score:g} ")
        else:
            expect(field(page, f"spans/{position}/1")).to_have_value(f"Penalty {marked.score:g}")
    grid.settled()
    press(page, "Control+Enter")
    page.get_by_role("button", name="Submit anyway").or_(page.get_by_text("is submitted.")).first.click()
    expect(page.get_by_text("is submitted. Thank you.")).to_be_visible()

    parts = ("segment", "side", "start", "end", "severity")
    exported = [
        (*(row[part] for part in parts), row["category"] or "")
        for row in studies.table(grid.project, "error-spans")
    ]
    meant = [(position, *span) for position, marked in enumerate(texts, 1) for span in marked.spans]
    assert sorted(exported, key=str) == sorted(meant, key=str)
    column = "score" if protocol == "esa" else "penalty"
    scores = [row[column] for row in studies.table(grid.project, "judgements")]
    assert scores == pytest.approx([marked.score for marked in texts])
