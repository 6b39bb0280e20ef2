"""The error spans that WMT's raters marked, read without the product's importers."""

import csv
import json
from dataclasses import dataclass, field
from typing import NamedTuple


class RealSpan(NamedTuple):
    side: str
    # In code points. Both are None for an omission.
    start: int | None
    end: int | None
    severity: str
    category: str = ""


@dataclass
class MarkedText:
    # One translation of one document, as its rater had it on a page.
    page: tuple[str, ...]
    source: str
    text: str
    spans: list[RealSpan] = field(default_factory=list)
    # The rater's score in ESA, and Google's published penalty in MQM.
    score: float = 0


def _untagged(text):
    return text.replace("<v>", "").replace("</v>", "")


def _mqm_span(row):
    grade = (row["severity"].lower(), row["category"])
    for side, tagged in (("translation", row["target"]), ("source", row["source"])):
        before, _, rest = tagged.partition("<v>")
        words = rest.partition("</v>")[0]
        if words:
            return RealSpan(side, len(before), len(before) + len(words), *grade)
    return RealSpan("translation", None, None, *grade)


def _published_penalties(folder):
    lines = (folder / "mqm_ted_ende.avg_seg_scores.tsv").read_text().splitlines()[1:]
    cells = (line.split() for line in lines)
    return {(system, segment): -float(score) for system, score, segment in cells if score != "None"}


def mqm_texts(data):
    penalties = _published_penalties(data / "mqm")
    texts = {}
    with (data / "mqm" / "mqm_ted_ende.tsv").open(newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            key = (row["system"].replace("ref", "ref-A"), row["seg_id"])
            page = (row["rater"], row["system"], row["doc"])
            unmarked = MarkedText(
                page, _untagged(row["source"]), _untagged(row["target"]), score=penalties[key]
            )
            marked = texts.setdefault(key, unmarked)
            if row["severity"] != "No-error":
                marked.spans.append(_mqm_span(row))
    return list(texts.values())


def _esa_span(text, span):
    if span["start_i"] == "missing":
        return RealSpan("translation", None, None, span["severity"])
    # Appraise counts UTF-16 units, and includes the end.
    offsets = [offset for offset, letter in enumerate(text) for _ in range(2 if letter > "\uffff" else 1)]
    return RealSpan("translation", offsets[span["start_i"]], offsets[span["end_i"]] + 1, span["severity"])


def esa_texts(data):
    """English to Czech. A span that its rater never graded is left out."""
    folder = data / "wmt24"
    files = {path.stem.removeprefix("en-cs."): path for path in (folder / "txt").rglob("*.txt")}
    lines = {name: path.read_text().split("\n") for name, path in files.items()}
    with (folder / "esa_wave2.csv").open(newline="") as file:
        rows = sorted(csv.reader(file), key=lambda cells: float(cells[11]))
    texts = {}
    for rater, system, item, kind, _, language, score, document, _, spans, *_ in rows:
        if (kind, language) == ("TGT", "ces") and "#" not in document and "tutorial" not in system:
            text = lines[system][int(item)]
            graded = [_esa_span(text, span) for span in json.loads(spans) if span["severity"] != "undecided"]
            page = (rater, system, document)
            texts[rater, system, item] = MarkedText(
                page, lines["en-cs"][int(item)], text, graded, float(score)
            )
    return list(texts.values())
