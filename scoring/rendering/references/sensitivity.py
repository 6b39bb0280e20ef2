"""The section on the texts whose score depends most on the reference."""

from itertools import groupby

import numpy as np

from annotation.common.words import pieces_of
from scoring.rendering.sections import Findings, Row, Section
from scoring.reports.figures_in_words import written
from scoring.reports.references import conclusions
from scoring.reports.references.human import HumanSide
from scoring.reports.references.sensitivity import METRIC, SensitiveText, Sensitivity

SHOWN_SEGMENTS = 5
# Of more references, only this many of the highest and of the lowest are shown.
SHOWN_AT_EACH_END = 4


def _with_matches(text: str, other: str) -> list[tuple[str, bool]]:
    """The text in runs, marked where its words are in the other."""
    known = {piece.casefold() for piece in pieces_of(other) if piece[0].isalnum()}
    pieces = pieces_of(text)
    marks = [piece.casefold() in known for piece in pieces]
    for place in range(1, len(pieces) - 1):
        if pieces[place].isspace() and marks[place - 1] and marks[place + 1]:
            marks[place] = True
    runs = groupby(range(len(pieces)), marks.__getitem__)
    return [("".join(pieces[place] for place in places), is_marked) for is_marked, places in runs]


def _example(text: SensitiveText) -> Row:
    scores = text.scores
    if len(scores) > 2 * SHOWN_AT_EACH_END:
        scores = scores[:SHOWN_AT_EACH_END] + scores[-SHOWN_AT_EACH_END:]
    lines = [{"label": f"{text.translation}, scored", "figure": "", "runs": [(text.text, False)]}]
    for against in scores:
        runs = _with_matches(against.text, text.text)
        lines.append({"label": against.reference, "figure": written(against.score, 1), "runs": runs})
    return {"title": f"{text.document}, segment {text.position}", "source": text.source, "lines": lines}


def show_sensitivity(
    findings: Findings, section: Section, sensitivity: Sensitivity, human: HumanSide
) -> None:
    section.sentence = conclusions.on_sensitivity(sensitivity)
    if not sensitivity.texts:
        return
    for text in sensitivity.texts:
        findings.add(
            "sensitive-segments",
            judgement=human.name,
            document=text.document,
            segment=text.position,
            translation=text.translation,
            metric=METRIC,
            highest=text.scores[0].score,
            highest_reference=text.scores[0].reference,
            lowest=text.scores[-1].score,
            lowest_reference=text.scores[-1].reference,
            text=text.text,
        )
    counts, edges = np.histogram(sensitivity.spreads, np.arange(0, 101, 5))
    bars = [{"label": "", "values": counts.tolist()}]
    section.figure(
        "bars",
        "How far the choice of reference moves a text’s chrF",
        [{"title": "", "labels": [f"{edge:g}" for edge in edges[:-1]], "bars": bars}],
        axis="Texts",
        across="Highest minus lowest chrF, from",
    )
    section.examples = [_example(text) for text in sensitivity.texts[:SHOWN_SEGMENTS]]
    section.note = "Words that the scored text also has are marked."
