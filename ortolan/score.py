"""`ortolan score`: metrics on plain files.

It does without Django, whose start would take longer than it does.
"""

import argparse
import json
import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from annotation.exchange.formats.bundle import in_file
from annotation.exchange.formats.decoding import check_size, decode, split_lines
from annotation.projects.errors import BadInput, Refused
from annotation.projects.limits import SEGMENT_CHARACTERS
from annotation.projects.wording import counted

HELP = "Score translations in plain files, a segment per line."
METRIC_NAMES = ("bleu", "chrf", "chrf++", "ter")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("ortolan score", description=HELP, allow_abbrev=False)
    files: dict[str, Any] = {"nargs": "+", "action": "extend", "required": True}
    parser.add_argument(
        "-r", "--references", metavar="REF", help="a blank line is a missing reference", **files
    )
    parser.add_argument(
        "-i", "--input", metavar="HYP", help="a file per system; - is standard input", **files
    )
    parser.add_argument(
        "-m",
        "--metrics",
        nargs="+",
        action="extend",
        type=str.lower,
        choices=METRIC_NAMES,
        help="default: bleu chrf",
    )
    parser.add_argument(
        "--target-lang", metavar="L", default="", help="needed for Chinese, Japanese and Korean"
    )
    parser.add_argument("--sentence", action="store_true", help="a score for each line")
    parser.add_argument("--format", choices=["text", "jsonl"], default="text")
    return parser


def _lines(name: str) -> list[str]:
    with in_file(name):
        if name != "-":
            check_size(Path(name).stat().st_size)
        lines = split_lines(decode(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()))
        if not lines:
            raise Refused("The file is empty.")
        for number, line in enumerate(lines, 1):
            if len(line) > SEGMENT_CHARACTERS:
                raise BadInput(
                    f"line {number}", f"It is longer than the limit of {SEGMENT_CHARACTERS:,} characters."
                )
        return lines


def _aligned(files: dict[str, list[str]]) -> None:
    """Blank lines at the end are dropped only where that makes the files agree."""
    shortest = min(files, key=lambda name: len(files[name]))
    size = len(files[shortest])
    for name, lines in files.items():
        if any(map(str.strip, lines[size:])):
            raise Refused(f"{name} has {counted(len(lines), 'line')}, but {shortest} has {size:,}.")
        del lines[size:]


def _language(typed: str) -> str:
    """Checked against the list of languages, which is slow to load, only where a slip would change the
    tokeniser.
    """
    if len(typed) <= 2 and typed.lower() not in ("jp", "cn"):
        return typed
    from annotation.projects.languages import clean_language

    return clean_language(typed)


def _results(options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    import numpy as np

    from scoring.metrics import Unavailable, metric
    from scoring.metrics.tokenising import is_mostly_unspaced

    files = {name: _lines(name) for name in dict.fromkeys([*options.references, *options.input])}
    _aligned(files)
    references, systems = [files[name] for name in options.references], list(dict.fromkeys(options.input))
    try:
        metrics = [
            metric(name, _language(options.target_lang))
            for name in dict.fromkeys(options.metrics or ["bleu", "chrf"])
        ]
    except Unavailable as reason:
        raise Refused(str(reason)) from None
    if (
        not options.target_lang
        and any(each.needs_words for each in metrics)
        and is_mostly_unspaced(references[0])
    ):
        raise Refused(
            "The text looks Chinese or Japanese, whose words need a tokeniser. Give --target-lang zh or ja."
        )
    counts = [sum(bool(text.strip()) for text in row) for row in zip(*references, strict=True)]
    if not any(counts):
        raise Refused("Every line of the references is blank.")
    if unscored := counts.count(0):
        print(f"{counted(unscored, 'line has', 'lines have')} no reference, and no score.", file=sys.stderr)
    usual = max(counts) if len(set(counts) - {0}) == 1 else None
    # All systems go in one batch, so that each reference is counted once.
    hypotheses, repeated = (
        [line for name in systems for line in files[name]],
        [each * len(systems) for each in references],
    )
    scores = {}
    for each in metrics:
        if options.sentence:
            scores[each] = each.sentence_scores(hypotheses, repeated).reshape(len(systems), -1).tolist()
        else:
            groups = np.repeat(np.arange(len(systems)), len(counts)).tolist()
            scores[each] = [[score] for score in each.document_scores(hypotheses, repeated, groups).values()]
    names = [Path(name).name for name in systems]
    for number, name in enumerate(names if len(set(names)) == len(names) else systems):
        for each in metrics:
            signature = each.signature(usual, is_sentence=options.sentence)
            for line, score in enumerate(scores[each][number], 1):
                place = {"line": line} if options.sentence else {}
                yield {
                    "system": name,
                    "metric": each.name,
                    **place,
                    "score": None if math.isnan(score) else score,
                    "signature": signature,
                }


def main(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    try:
        results = list(_results(options))
    except Refused as refusal:
        sys.exit(f"Error: {refusal}")
    for result in results:
        if options.format == "jsonl":
            print(json.dumps(result, ensure_ascii=False))
        else:
            score = "" if result["score"] is None else f"{result['score']:.2f}"
            print(*{**result, "score": score}.values(), sep="\t")
